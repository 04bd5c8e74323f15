"""The inbox notices that a match's steps give rise to."""

from collections.abc import Iterable

from msgspec import Struct

from parlor.matches.events import Expiring, TurnExpiring
from parlor.matches.log import Change
from parlor.matches.record import Match

NOTICE_TYPES = ("started", "your_turn", "turn_expiring", "expiring", "finished", "cancelled")


class NewNotice(Struct, frozen=True):
    """`data` goes to webhooks too, so it holds nothing secret."""

    player_id: str
    app_id: str
    type: str
    data: dict[str, object]


def notices_of(change: Change) -> list[NewNotice]:
    before, match = change.before, change.match
    if not match.is_open:
        return _notices(match, match.status, match.people) if before.is_open else []
    if change.entry.cause.kind == "reminder":
        events = change.entry.events
        if events[0].type == Expiring.type:
            return _notices(match, Expiring.type, match.people)
        return _notices(match, TurnExpiring.type, [each.seat for each in events])
    if not match.position:
        return []
    notices = []
    # Someone who creates a match against bots doesn't need telling that it has started.
    if not before.position and (before.version or len(match.people) > 1):
        notices += _notices(match, "started", match.people)
    waited_on = before.position.to_act if before.position else ()
    if match.position.to_act != waited_on:
        notices += _notices(match, "your_turn", set(match.position.to_act).difference(waited_on))
    return notices


def _notices(match: Match, kind: str, seats: Iterable[int | None]) -> list[NewNotice]:
    """For the people in these seats. One who has left is told only how the match ends."""
    data: dict[str, object] = {"match_id": match.id, "game": match.game, "version": match.version}
    left, notices = match.left if match.is_open else (), []
    for seat in seats:
        if seat is not None and seat not in left and (who := match.seats[seat]) and who.player_id:
            notices.append(NewNotice(who.player_id, match.app_id, kind, data))
    return notices
