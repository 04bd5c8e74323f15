"""Loading a match for a caller and showing it, for every route that reads one."""

from functools import partial
from typing import Annotated

from flask import Request, Response
from msgspec import Meta
from msgspec.structs import replace

from parlor.api.http.addresses import caller_key
from parlor.api.http.auth import no_token
from parlor.api.http.conditions import is_unchanged
from parlor.api.http.responses import cache_headers, reply
from parlor.engine.repository import MatchRepository
from parlor.errors import Missing
from parlor.matches.lobby import no_such_seat
from parlor.matches.record import Match, Person, no_such_match
from parlor.matches.replay import require_replay
from parlor.runtime.node import Node
from parlor.schema import Shape

ERRORS = {
    409: ["match_not_finished", "still_secret", "edition_differs"],
    422: ["no_such_version", "no_such_seat"],
}


class PastView(Shape, frozen=True):
    version: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="Once it is finished: the match as it stood at this version."),
    ] = None
    seat: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        Meta(description="Once it is finished: the match as this seat saw it."),
    ] = None


def seat_if_visible(match: Match, caller: Person | None, game_id: str | None = None) -> int | None:
    """The caller's seat, if they may see the match at all."""
    if game_id:
        require_game(match, game_id)
    return match.admit(caller)


def require_game(match: Match, game_id: str) -> None:
    if match.game != game_id:
        raise no_such_match()


def load_for_caller(
    repository: MatchRepository, match_id: str, caller: Person | None, game_id: str | None = None
) -> tuple[Match, int | None]:
    """The match and the caller's seat. A private match gets the same answer as an unknown id."""
    try:
        match = repository.load(match_id)
        return match, seat_if_visible(match, caller, game_id)
    except Missing as missing:
        raise missing if caller else no_token() from None


def borrowed_seat(match: Match, seat: int) -> int:
    """Once a match is finished, whoever may see it may see it from any seat."""
    require_replay(match)
    if seat >= len(match.seats):
        raise no_such_seat(match)
    return seat


def match_response(
    node: Node, request: Request, caller: Person | None, match: Match, query: PastView
) -> Response:
    own_seat = match.admit(caller)
    seated = own_seat is not None
    seat = own_seat if query.seat is None else borrowed_seat(match, query.seat)
    if query.version:
        pace = partial(node.costly_work.job, caller_key(request, caller))
        match = node.history.at_version(match, query.version, pace)
    if is_unchanged(request, match, seat):
        response = Response(status=304)
    else:
        shown = node.renderer.render(match, seat)
        # A spectator may ask for a seat's view, but must not get its invite code.
        response = reply(shown if seated else replace(shown, invite_code=None))
    response.headers.extend(cache_headers(match, seat))
    return response
