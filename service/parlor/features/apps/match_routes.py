"""Routes by which a backend seats its players. It sees a match as a spectator does."""

from dataclasses import replace

from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.blueprint import Routes
from parlor.api.http.options import options_of
from parlor.api.routes.games import game_named
from parlor.api.routes.lobbies import JOINING
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.features.apps.auth import Backend
from parlor.features.apps.schemas import App, AppSeating, NewAppMatch
from parlor.features.apps.service import find_app_player
from parlor.features.inbox.service import notify_matched, open_and_notify
from parlor.features.queries import (
    person_of,
)
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match, no_such_match
from parlor.sdk import Illegal
from parlor.settings import Settings

routes = Routes("App matches", "For a backend that pairs players itself, as in a tournament.")


@routes.operation(
    "POST",
    "/v1/app/matches",
    status=201,
    errors={
        403: ["sandbox_only"],
        404: ["game_not_found", "player_not_found"],
        409: ["kept_apart"],
        422: {
            "wrong_seat_count": "The game can't be played with that many seats.",
            "too_many_bots": "There are more bots than seats.",
            "too_many_players": "The players and bots together outnumber the seats.",
            "repeated_player": "`player_ids` holds an id twice.",
        },
        429: ["too_many_matches"],
    },
    example={"player_ids": ["5f1c0a9e3b7d4c2a8e6f0b1d"], "bots": 1},
)
def create_app_match(
    catalogue: Catalogue,
    matches: MatchService,
    settings: Settings,
    session: Session,
    caller: Backend,
    body: NewAppMatch,
) -> Snapshot:
    """Seat players in a new match.

    Each gets a `matched` notice.
    """
    game = game_named(catalogue, body.game)
    if len(set(body.player_ids)) < len(body.player_ids):
        raise Illegal("repeated_player", "A player can take only one seat.")
    people = [person_of(find_app_player(session, caller, each)[0]) for each in body.player_ids]
    plan = body.plan(options_of(game, body.options))
    needed = len(people) + plan.bots
    seats = plan.seats or max(needed, game.min_seats)
    if needed > seats:
        raise Illegal("too_many_players", f"The players and bots need more than {seats} seats.")
    change = lobby.create(game, replace(plan, seats=seats), people, settings, timestamps.now())
    return open_and_notify(session, matches, change)


@routes.operation("GET", "/v1/app/matches/<match_id>")
def get_app_match(repository: MatchRepository, caller: Backend, match_id: str) -> Snapshot:
    """Read one of your app's matches, private or not."""
    return Snapshot(require_own(repository.load(match_id), caller))


@routes.operation(
    "POST",
    "/v1/app/matches/<match_id>/seats",
    status=201,
    errors={**JOINING, 404: ["player_not_found"]},
    example={"player_id": "5f1c0a9e3b7d4c2a8e6f0b1d"},
)
def seat_app_player(
    matches: MatchService,
    catalogue: Catalogue,
    session: Session,
    caller: Backend,
    match_id: str,
    body: AppSeating,
) -> Snapshot:
    """Seat a player in a lobby.

    They get a `matched` notice.
    """
    player = person_of(find_app_player(session, caller, body.player_id)[0])

    def join(match: Match, now: float) -> Change:
        return lobby.join(require_own(match, caller), catalogue[match.game], player, now)

    snapshot = matches.change_in(session, match_id, join)
    notify_matched(session, caller.id, {player.id: snapshot.match})
    return snapshot


def require_own(match: Match, app: App) -> Match:
    if match.app_id != app.id:
        raise no_such_match()
    return match
