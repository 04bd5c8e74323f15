"""Making, finding, entering and running tournaments."""

from collections.abc import Iterator
from typing import get_args

from sqlalchemy import ColumnElement, and_, func, select
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.auth import Player, no_token
from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import PAGING, newest_first, one_page
from parlor.api.routes.games import game_named
from parlor.api.routes.lobbies import CODES
from parlor.errors import Missing, TooManyRequests
from parlor.features.accounts.players import NAME_NOT_ALLOWED
from parlor.features.apps.auth import Reader, app_id_of
from parlor.features.apps.schemas import App
from parlor.features.queries import each_value
from parlor.features.tournaments import entries, lifecycle, terms
from parlor.features.tournaments.access import (
    NOT_FOUND,
    Organiser,
    Visit,
    entered_by,
    entered_or_organised,
    visit,
    with_own_entry,
)
from parlor.features.tournaments.models import EntryRow, TournamentRow
from parlor.features.tournaments.schemas import (
    Entering,
    NewTournament,
    Tournament,
    TournamentCode,
    TournamentFilters,
)
from parlor.features.tournaments.wakeups import wake_director
from parlor.features.word_filter.service import require_clean_name
from parlor.ids import invite_code_from
from parlor.matches.catalogue import Catalogue
from parlor.matches.record import Status
from parlor.runtime.limits import Throttle
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.sdk import NotNow
from parlor.settings import Settings
from parlor.store.database import Database
from parlor.store.models import PUBLIC

routes = Routes("Tournaments", "Swiss and arena tournaments. A `matched` notice tells of a seat.")

NEW_TOURNAMENTS = Throttle("new tournaments", burst=30, seconds=60)
ENTRIES = Throttle("tournament entries", burst=30, seconds=20)
MOST_OPEN_FOR_A_PLAYER = 10
MOST_OPEN_FOR_AN_APP = 500

TOO_MANY = {429: {"too_many_tournaments": "The caller organises, or is in, too many at once."}}
OVER = {"tournament_over": "The tournament has finished or been cancelled."}
ORGANISING = {
    **NOT_FOUND,
    403: {"not_organiser": "The caller is neither its organiser nor its app's backend."},
    409: {**OVER, "tournament_started": "The tournament has started."},
}


@routes.operation(
    "POST",
    "/v1/tournaments",
    status=201,
    errors={404: ["game_not_found"], 422: {**terms.ERRORS, **NAME_NOT_ALLOWED}, **TOO_MANY},
    throttles=[(NEW_TOURNAMENTS, "caller")],
    example={
        "name": "Friday club night",
        "format": "swiss",
        "rounds": 4,
        "clock": {"turn_seconds": 30},
    },
)
def create_tournament(
    catalogue: Catalogue,
    settings: Settings,
    session: Session,
    caller: Organiser,
    body: NewTournament,
) -> Tournament:
    """Make a tournament.

    An organiser who wants to play enters it like anyone else.
    """
    require_clean_name(session, app_id_of(caller), body.name)
    now = timestamps.to_datetime(timestamps.now())
    tournament = terms.new_tournament(game_named(catalogue, body.game), body, settings, now)
    tournament.app_id = app_id_of(caller)
    tournament.by_backend = isinstance(caller, App)
    tournament.organiser_id = None if tournament.by_backend else caller.id
    if settings.rate_limits == "on":
        _require_room(session, tournament)
    session.add(tournament)
    session.flush()
    wake_director(session, tournament.id, tournament.starts_at or tournament.expires_at)
    return Visit(caller, tournament, None).shown()


def _require_room(session: Session, new: TournamentRow) -> None:
    most = MOST_OPEN_FOR_AN_APP if new.by_backend else MOST_OPEN_FOR_A_PLAYER
    theirs = select(func.count()).select_from(TournamentRow).where(entries.IS_OPEN)
    theirs = theirs.filter_by(
        app_id=new.app_id, organiser_id=new.organiser_id, by_backend=new.by_backend
    )
    if session.scalars(theirs).one() >= most:
        detail = f"You may organise {most} tournaments at once."
        raise TooManyRequests("too_many_tournaments", detail, retry_after=60)


@routes.operation("GET", "/v1/tournaments", errors=PAGING)
def list_tournaments(
    database: Database, caller: Reader, query: TournamentFilters
) -> Page[Tournament]:
    """List tournaments.

    Yours and the public ones, newest first. An app's backend sees all of its own app's.
    """
    if query.mine and not caller:
        raise no_token()
    rows = with_own_entry(caller.id if caller else "")
    filters = [TournamentRow.app_id == app_id_of(caller), *_filters(query)]
    order, listed = (TournamentRow.created_at, TournamentRow.id), _listed_for(caller, query)
    with database.reading() as session:
        return newest_first(
            session, query, rows, order, lambda *row: Visit(caller, *row).shown(), listed, filters
        )


def _games(query: TournamentFilters) -> set[str]:
    return {game.lower() for game in query.game}


def _filters(query: TournamentFilters) -> Iterator[ColumnElement[bool]]:
    if query.game:
        yield TournamentRow.game.in_(_games(query))
    if query.status:
        yield TournamentRow.status.in_(set(query.status))


def _own(player_id: str, query: TournamentFilters) -> list[ColumnElement[bool]]:
    """The player's entries are read in order, only until a page of them has met the filters."""
    entered = entered_by(player_id)
    if query.game:
        entered = entered.where(EntryRow.game.in_(_games(query)))
    if query.status:
        entered = entered.join(TournamentRow).where(TournamentRow.status.in_(set(query.status)))
    order = (EntryRow.tournament_created_at, EntryRow.tournament_id)
    return entered_or_organised(player_id, one_page(query, entered, order))


def _listed_for(caller: App | Caller | None, query: TournamentFilters) -> list[ColumnElement[bool]]:
    """A tournament is listed if it meets any of these conditions, each of which has an index."""
    if isinstance(caller, App):
        statuses = each_value(TournamentRow.status, query.status)
        # The first half is there for the index on `organiser_id`.
        made = TournamentRow.organiser_id.is_(None) & TournamentRow.by_backend
        return [made] if query.mine else statuses
    own = _own(caller.id, query) if caller else []
    statuses = each_value(TournamentRow.status, query.status or get_args(Status))
    return own if query.mine else [*own, *(and_(PUBLIC, status) for status in statuses)]


@routes.operation(
    "POST",
    "/v1/tournaments/preview",
    errors={404: ["invite_code_not_found"]},
    throttles=CODES,
    example={"invite_code": "K7QMX4TD"},
)
def preview_tournament(session: Session, caller: Reader, body: TournamentCode) -> Tournament:
    """Find a tournament by its invite code, and see its terms before you enter."""
    code = invite_code_from(body.invite_code)
    coded = select(TournamentRow.id).filter_by(invite_code=code, app_id=app_id_of(caller))
    if tournament_id := session.scalar(coded.order_by(TournamentRow.created_at.desc()).limit(1)):
        return visit(session, caller, tournament_id, code).shown()
    raise Missing("invite_code_not_found", "No tournament has that invite code.")


@routes.operation("GET", "/v1/tournaments/<tournament_id>", errors=NOT_FOUND)
def get_tournament(database: Database, caller: Reader, tournament_id: str) -> Tournament:
    """Read a tournament, with your own place in it."""
    with database.reading() as session:
        return visit(session, caller, tournament_id).shown()


@routes.operation(
    "POST",
    "/v1/tournaments/<tournament_id>/start",
    errors={
        **ORGANISING,
        409: {
            **ORGANISING[409],
            "start_is_scheduled": "It has a `starts_at`, which its entrants are relying on.",
            "too_few_entrants": "It has fewer than two entrants.",
        },
    },
)
def start_tournament(session: Session, caller: Organiser, tournament_id: str) -> Tournament:
    """Start a tournament that has no `starts_at`.

    Its first matches open a moment after the answer.
    """
    found = visit(session, caller, tournament_id, lock=True)
    found.require_organiser()
    _require_waiting(found.tournament)
    if found.tournament.starts_at:
        raise NotNow("start_is_scheduled", "This tournament starts by itself, at its set time.")
    if found.tournament.entrants < 2:
        raise NotNow("too_few_entrants", "A tournament needs at least two entrants.")
    _change_status(session, found.tournament, "playing")
    return found.shown()


@routes.operation("DELETE", "/v1/tournaments/<tournament_id>", errors=ORGANISING)
def cancel_tournament(session: Session, caller: Organiser, tournament_id: str) -> None:
    """Cancel a tournament.

    Once it has started, only the app's backend may. Matches in progress are played out.
    """
    found = visit(session, caller, tournament_id, lock=True)
    found.require_organiser()
    if found.tournament.status != "cancelled":
        _require_may_intervene(caller, found.tournament)
        _change_status(session, found.tournament, "cancelled")


@routes.operation(
    "POST",
    "/v1/tournaments/<tournament_id>/entries",
    status=201,
    errors={
        **NOT_FOUND,
        409: {
            "entries_closed": "Its last round has been paired, or its time is up.",
            "tournament_full": "It has `max_entrants` entrants.",
            "removed_from_tournament": "The caller was removed, and may not come back.",
        },
        **TOO_MANY,
    },
    throttles=[(ENTRIES, "caller")],
    example={"invite_code": "K7QMX4TD"},
)
def enter_tournament(
    settings: Settings, session: Session, caller: Player, tournament_id: str, body: Entering
) -> Tournament:
    """Enter a tournament.

    You may enter late, or come back after withdrawing, and are then paired at the next chance.
    """
    tournament = visit(session, caller, tournament_id, body.invite_code, lock=True).tournament
    return Visit(
        caller, tournament, entries.enter(session, tournament, caller.id, settings)
    ).shown()


NOT_ENTERED = {404: {**NOT_FOUND[404], "entry_not_found": "The player has not entered it."}}


@routes.operation(
    "DELETE", "/v1/tournaments/<tournament_id>/entries/me", errors={**NOT_ENTERED, 409: OVER}
)
def withdraw_from_tournament(session: Session, caller: Player, tournament_id: str) -> None:
    """Withdraw from a tournament.

    You keep your points, and resign any match of it that you are playing.
    """
    _, tournament, entry = visit(session, caller, tournament_id, lock=True)
    _require_open(tournament)
    entries.leave(session, tournament, _require_entry(entry), "withdrawn")


@routes.operation(
    "DELETE",
    "/v1/tournaments/<tournament_id>/entries/<player_id>",
    errors={**ORGANISING, **NOT_ENTERED},
)
def remove_tournament_entrant(
    session: Session, caller: Organiser, tournament_id: str, player_id: str
) -> None:
    """Remove an entrant for good.

    Once the tournament has started, only the app's backend may. They lose any match of it that
    they are playing, and rank last.
    """
    found = visit(session, caller, tournament_id, lock=True)
    found.require_organiser()
    _require_may_intervene(caller, found.tournament)
    entry = _require_entry(entries.find_entry(session, tournament_id, player_id))
    entries.leave(session, found.tournament, entry, "removed")


def _change_status(session: Session, tournament: TournamentRow, status: str) -> None:
    lifecycle.set_status(session, tournament, status)
    lifecycle.publish_new_version(session, tournament)
    wake_director(session, tournament.id)


def _require_entry(entry: EntryRow | None) -> EntryRow:
    if not entry:
        raise Missing("entry_not_found", "That player has not entered this tournament.")
    return entry


def _require_open(tournament: TournamentRow) -> None:
    if tournament.ended_at:
        raise NotNow("tournament_over", "The tournament is over.")


def _require_waiting(tournament: TournamentRow) -> None:
    _require_open(tournament)
    if tournament.status != "waiting":
        raise NotNow("tournament_started", "The tournament has started.")


def _require_may_intervene(caller: App | Caller, tournament: TournamentRow) -> None:
    """A player who organises may be playing too, and must not be able to remove a rival, or to
    call off a tournament that is going badly."""
    if isinstance(caller, App):
        _require_open(tournament)
    else:
        _require_waiting(tournament)
