"""What players are told of outside a match, in their inbox."""

from msgspec import Struct

from parlor.matches.log import Change


class Notice(Struct, frozen=True):
    """`data` goes to webhooks too, so it holds nothing secret."""

    player_id: str
    app_id: str
    type: str
    data: dict[str, object]


def notices_of(change: Change) -> list[Notice]:
    """`your_turn` for each person whom the match has begun to wait on; `finished` for all."""
    before, match = change.before, change.match
    if not match.position or before.status == "finished":
        return []
    data: dict[str, object] = {"match_id": match.id, "game": match.game, "version": match.version}
    people = match.people
    if match.status == "finished":
        return [Notice(player, match.app_id, "finished", data) for player in people.values()]
    waited_on = before.position.to_act if before.position else ()
    return [
        Notice(people[seat], match.app_id, "your_turn", data)
        for seat in match.position.to_act
        if seat not in waited_on and seat in people and seat not in match.left
    ]
