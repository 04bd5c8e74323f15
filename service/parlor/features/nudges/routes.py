from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.engine.match_service import MatchService
from parlor.errors import TooManyRequests
from parlor.features.blocks.service import blocked_pairs
from parlor.features.inbox.service import notify
from parlor.features.nudges.models import NudgeRow
from parlor.features.nudges.service import awaited_players, seconds_until_allowed
from parlor.matches import play
from parlor.sdk import NotNow
from parlor.settings import Settings
from parlor.store.players import lock_players

routes = Routes("Nudges", "A reminder from one player to another that it is their turn.")


@routes.operation(
    "POST",
    "/v1/matches/<match_id>/nudge",
    errors={
        403: ["not_seated"],
        409: {
            "match_not_started": "The match is still waiting for players.",
            "match_over": "The match has finished, or was cancelled.",
            "seat_left": "The caller has left the match, which is still being played.",
            "nobody_to_nudge": "The match is waiting only for the caller, or for bots.",
        },
        429: {"nudged_recently": "Everyone whom the match waits for was nudged too recently."},
    },
)
def nudge(
    matches: MatchService, settings: Settings, session: Session, caller: Player, match_id: str
) -> None:
    """Nudge the players whom a match is waiting for.

    Each gets a `nudged` notice. A player is nudged at most once in 6 hours in one match, and at
    most 3 times a day by one person. Across a block nothing is sent, and the answer is the same.
    """
    match = matches.lock(session, match_id)
    play.require_still_playing(match, match.player_seat(caller))
    play.position_of(match)
    awaited = sorted(awaited_players(match) - {caller.id})
    if not awaited:
        raise NotNow("nobody_to_nudge", "The match is not waiting for any other player.")
    lock_players(session, [caller.id, *awaited])
    now = timestamps.to_datetime(timestamps.now())
    is_limited = settings.rate_limits == "on"
    waits = {
        each: seconds_until_allowed(session, match_id, caller.id, each, now) if is_limited else 0
        for each in awaited
    }
    if shortest := min(waits.values()):
        raise TooManyRequests("nudged_recently", "They were nudged not long ago.", shortest)
    blocked = blocked_pairs(session, [caller.id, *awaited])
    for player_id in (each for each in awaited if not waits[each]):
        session.add(
            NudgeRow(player_id=player_id, match_id=match_id, sender_id=caller.id, created_at=now)
        )
        if {caller.id, player_id} not in blocked:
            notify(session, match, player_id, "nudged", by=caller.id, version=match.version)
