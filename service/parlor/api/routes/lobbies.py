"""Taking and leaving seats, and what a host may do before play starts."""

from collections.abc import Callable
from functools import partial
from typing import Annotated, Any

from flask import Request
from msgspec import Meta, Raw
from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.api.http.auth import Anyone, Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.conditions import require_current
from parlor.api.http.options import AnyOptions, options_of
from parlor.engine.queues import Decide
from parlor.engine.snapshot import Snapshot
from parlor.errors import Missing
from parlor.ids import invite_code_from
from parlor.matches import lobby
from parlor.matches.log import Change
from parlor.matches.record import NO_APP, Match, Person, Visibility
from parlor.matches.views import MatchSummary, summarise
from parlor.runtime.limits import Throttle
from parlor.runtime.node import Node
from parlor.schema import Id, Shape
from parlor.sdk import Level
from parlor.sdk.game import AnyGame
from parlor.sdk.position import Clock
from parlor.sdk.wire import publish
from parlor.store.idempotency import Key
from parlor.store.models import MatchRow

routes = Routes("Lobbies", "A match waits until its seats are full. Until then its host runs it.")

changing = partial(routes.operation, headers=["If-Match"])

CODES = [
    (Throttle("invite codes", burst=20, seconds=6), "caller"),
    (Throttle("invite codes from this address", burst=200, seconds=1), "address"),
]
JOINING = {
    409: [
        "match_full",
        "already_seated",
        "match_over",
        "kept_apart",
        "removed_by_host",
        "seat_taken",
    ],
    422: ["no_such_seat"],
    429: ["too_many_matches"],
}
HOSTING = {403: ["not_host"], 409: ["match_started", "match_over"]}

InviteCode = Annotated[Id, Meta(description="Letter case, spaces and hyphens don't matter.")]
SeatChoice = Annotated[
    Annotated[int, Meta(ge=0)] | None, Meta(description="By default, the first that is free.")
]


class Seating(Shape, frozen=True):
    """A private match needs its invite code."""

    invite_code: InviteCode | None = None
    seat: SeatChoice = None


class Joining(Shape, frozen=True):
    """An invite code, as it was typed."""

    invite_code: InviteCode
    seat: SeatChoice = None


class Previewing(Shape, frozen=True):
    """An invite code, as it was typed."""

    invite_code: InviteCode


class NewBot(Shape, frozen=True):
    """A bot to seat."""

    bot_level: Level = "medium"
    seat: SeatChoice = None


class Amendment(Shape, frozen=True):
    """Each field that is given replaces the match's own."""

    seats: Annotated[int, Meta(ge=1, le=100)] | None = None
    options: AnyOptions = None
    clock: Clock | None = None
    visibility: Visibility | None = None
    rated: bool | None = None


@changing("POST", "/v1/matches/<match_id>/seats", status=201, errors=JOINING, example={})
def take_seat(
    node: Node, request: Request, caller: Player, match_id: str, body: Seating, key: Key | None
) -> Snapshot:
    """Take a seat.

    The last seat starts the match.
    """
    return node.matches.change(match_id, _joining(node, request, caller, body), key)


def _joining(node: Node, request: Request, caller: Person, body: Seating | Joining) -> Decide:
    code = invite_code_from(body.invite_code or "")

    def join(match: Match, now: float) -> Change:
        if code != match.invite_code or match.app_id != caller.app_id:
            match.admit(caller)
        require_current(request, match, match.seat_of(caller))
        return lobby.join(match, node.catalogue[match.game], caller, now, body.seat)

    return join


@changing(
    "POST",
    "/v1/join",
    status=201,
    errors={**JOINING, 404: ["invite_code_not_found"]},
    throttles=CODES,
    example={"invite_code": "K7QMX4TD"},
)
def join_by_code(
    node: Node, request: Request, session: Session, caller: Player, body: Joining
) -> Snapshot:
    """Take a seat by invite code alone."""
    match_id = _match_with_code(session, body.invite_code, caller.app_id)
    return node.matches.change_in(session, match_id, _joining(node, request, caller, body))


@routes.operation(
    "POST",
    "/v1/join/preview",
    errors={404: ["invite_code_not_found"], 409: ["match_started", "match_over"]},
    throttles=CODES,
    example={"invite_code": "K7QMX4TD"},
)
def preview_lobby(node: Node, session: Session, caller: Anyone, body: Previewing) -> MatchSummary:
    """See the game, the players and the terms behind an invite code, before you sit.

    From then on the host can't change the options, the clock or `rated`. A code opens only a
    lobby: once a private match has started, this answers 409.
    """
    match_id = _match_with_code(session, body.invite_code, caller.app_id if caller else NO_APP)
    match = node.matches.change_in(session, match_id, lobby.note_terms_shown).match
    seat = match.seat_of(caller)
    if seat is None and match.visibility == "private":
        lobby.require_waiting(match)
    return summarise(match, seat)


def _match_with_code(session: Session, typed: str, app_id: str) -> str:
    coded = select(MatchRow.id).filter_by(invite_code=invite_code_from(typed), app_id=app_id)
    if match_id := session.scalar(coded.order_by(MatchRow.created_at.desc()).limit(1)):
        return match_id
    raise Missing("invite_code_not_found", "No match has that invite code.")


@changing(
    "DELETE",
    "/v1/matches/<match_id>/seats/me",
    errors={403: ["not_seated"], 409: ["match_over", "seat_left"]},
)
def leave_match(node: Node, request: Request, caller: Player, match_id: str) -> None:
    """Leave a lobby, or resign.

    Whoever resigns loses, and a bot plays their seat so that the others can finish. The host of a
    bot-only match calls it off this way.
    """

    def leave(match: Match, now: float) -> Change:
        require_current(request, match, match.admit(caller))
        if match.bots_only and match.is_open and match.host_id == caller.id:
            return lobby.cancel(match, "host", now)
        seat = match.player_seat(caller)
        return lobby.leave(match, node.catalogue[match.game], seat, now)

    node.matches.change(match_id, leave)


@changing(
    "PATCH",
    "/v1/matches/<match_id>",
    errors={
        **HOSTING,
        409: [*HOSTING[409], "seats_taken", "clock_agreed", "terms_agreed"],
        422: ["wrong_seat_count"],
    },
    example={"visibility": "public"},
)
def update_match(
    node: Node, request: Request, session: Session, caller: Player, match_id: str, body: Amendment
) -> Snapshot:
    """Change a lobby's settings.

    The options, the clock and `rated` are fixed once anyone else may have seen them: when another
    person sits, the lobby is public, or its invite code is previewed.
    """

    def amend(match: Match, game: AnyGame, now: float) -> Change:
        fields: dict[str, Any] = {"clock": body.clock, "visibility": body.visibility}
        fields["wants_rating"] = body.rated
        if body.options is not None:
            fields["options"] = Raw(publish(options_of(game, body.options)))
        given = {name: value for name, value in fields.items() if value is not None}
        return lobby.amend(match, game, now, body.seats, **given)

    return _as_host(node, request, session, caller, match_id, amend)


@changing("DELETE", "/v1/matches/<match_id>", errors=HOSTING)
def cancel_match(
    node: Node, request: Request, session: Session, caller: Player, match_id: str
) -> None:
    """Call off a lobby."""

    def cancel(match: Match, game: AnyGame, now: float) -> Change:
        return lobby.cancel(match, "host", now)

    _as_host(node, request, session, caller, match_id, cancel)


@changing(
    "POST",
    "/v1/matches/<match_id>/bots",
    status=201,
    errors={**HOSTING, 409: [*HOSTING[409], "seat_taken"], 422: ["no_such_seat"]},
    example={"bot_level": "hard"},
)
def add_bot(
    node: Node, request: Request, session: Session, caller: Player, match_id: str, body: NewBot
) -> Snapshot:
    """Seat a bot."""

    def seat(match: Match, game: AnyGame, now: float) -> Change:
        return lobby.add_bot(match, game, body.bot_level, now, body.seat)

    return _as_host(node, request, session, caller, match_id, seat)


@changing("POST", "/v1/matches/<match_id>/start", errors={**HOSTING, 422: ["wrong_seat_count"]})
def start_early(
    node: Node, request: Request, session: Session, caller: Player, match_id: str
) -> Snapshot:
    """Start with those who are seated.

    They close up, so seat numbers may change.
    """

    def start(match: Match, game: AnyGame, now: float) -> Change:
        return lobby.amend(match, game, now, sum(who is not None for who in match.seats))

    return _as_host(node, request, session, caller, match_id, start)


@changing("DELETE", "/v1/matches/<match_id>/seats/<seat>", errors={**HOSTING, 404: ["seat_empty"]})
def remove_player(
    node: Node, request: Request, session: Session, caller: Player, match_id: str, seat: str
) -> None:
    """Remove a player or a bot from a lobby.

    They can't come back, and the invite code changes.
    """

    def remove(match: Match, game: AnyGame, now: float) -> Change:
        if seat not in [str(n) for n, who in enumerate(match.seats) if who]:
            raise Missing("seat_empty", "Nobody is in that seat.")
        return lobby.vacate(match, int(seat), "removed", now)

    _as_host(node, request, session, caller, match_id, remove)


def _as_host(
    node: Node,
    request: Request,
    session: Session,
    host: Person,
    match_id: str,
    decide: Callable[[Match, AnyGame, float], Change],
) -> Snapshot:
    def hosted(match: Match, now: float) -> Change:
        lobby.require_host(match, host)
        require_current(request, match, match.seat_of(host))
        return decide(match, node.catalogue[match.game], now)

    return node.matches.change_in(session, match_id, hosted)
