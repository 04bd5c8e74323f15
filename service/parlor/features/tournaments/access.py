"""Who may see a tournament, and who may run it."""

from typing import Annotated, NamedTuple

from flask import Request
from sqlalchemy import ColumnElement, Select, and_, any_, func, or_, select
from sqlalchemy.orm import Session, aliased

from parlor.api.http.auth import Credential, no_token
from parlor.errors import Forbidden, Missing
from parlor.features.apps.auth import SCHEME, AppKeys, app_id_of, read_any_credential
from parlor.features.apps.schemas import App
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.features.tournaments.entries import find_entry
from parlor.features.tournaments.lifecycle import lock_tournament
from parlor.features.tournaments.models import EntryRow, TournamentRow
from parlor.features.tournaments.schemas import Tournament, show_entry, show_tournament
from parlor.ids import invite_code_from
from parlor.runtime.token_cache import Caller, TokenCache

Viewer = App | Caller | None
_Own = aliased(EntryRow)

NOT_FOUND = {404: {"tournament_not_found": "There is no such tournament that the caller may see."}}


def _organiser(request: Request, keys: AppKeys, tokens: TokenCache) -> App | Caller:
    caller = read_any_credential(request, keys, tokens)
    if not caller:
        raise no_token()
    return caller


Organiser = Annotated[
    App | Caller, Credential(_organiser, [{"token": []}, {"app_key": []}], SCHEME)
]
"""A player, or an app's backend."""


class Visit(NamedTuple):
    """A tournament, with someone who may see it and their entry."""

    viewer: Viewer
    tournament: TournamentRow
    entry: EntryRow | None

    @property
    def is_organiser(self) -> bool:
        """An app's backend counts as the organiser of all its players' tournaments."""
        if isinstance(self.viewer, Caller):
            return self.viewer.id == self.tournament.organiser_id
        return self.viewer is not None

    def require_organiser(self) -> None:
        if not self.is_organiser:
            raise Forbidden("not_organiser", "Only the tournament's organiser may do that.")

    def shown(self) -> Tournament:
        entry = show_entry(self.entry, self.viewer.name) if self.entry and self.viewer else None
        with_code = self.is_organiser or bool(entry and entry.status != "removed")
        return show_tournament(self.tournament, entry, with_code)


def visit(
    session: Session,
    viewer: Viewer,
    tournament_id: str,
    invite_code: str | None = None,
    lock: bool = False,
) -> Visit:
    """Anyone who may not see the tournament is told that there is none."""
    tournament = session.get(TournamentRow, tournament_id)
    if tournament and tournament.app_id == app_id_of(viewer):
        entry = find_entry(session, tournament_id, viewer.id) if viewer else None
        found = Visit(viewer, tournament, entry)
        has_code = invite_code_from(invite_code or "") == tournament.invite_code
        if tournament.visibility == "public" or found.is_organiser or entry or has_code:
            if lock:  # It reloads the row, and the entry may have changed while it waited.
                lock_tournament(session, tournament_id)
                if entry:
                    session.refresh(entry)
            return found
    raise no_such_tournament()


def no_such_tournament() -> Missing:
    return Missing("tournament_not_found", "There is no such tournament, or it is not open to you.")


def with_own_entry(player_id: str) -> Select[TournamentRow, EntryRow]:
    """Tournaments, each with this player's entry or None.

    The entry is joined by its number. Joined by its player, Postgres would read all of theirs.
    """
    number = select(_Own.number).where(
        _Own.tournament_id == TournamentRow.id, _Own.player_id == player_id
    )
    own = and_(
        EntryRow.tournament_id == TournamentRow.id,
        EntryRow.number == number.correlate(TournamentRow).scalar_subquery(),
    )
    return select(TournamentRow, EntryRow).outerjoin_from(TournamentRow, EntryRow, own)


def entered_or_organised(player_id: str, entered: Select[str]) -> list[ColumnElement[bool]]:
    """Two SQL conditions on tournaments. An array makes Postgres look each up by its key."""
    return [
        TournamentRow.id == any_(func.array(entered.correlate(None).scalar_subquery())),
        TournamentRow.organiser_id == player_id,
    ]


def entered_by(player_id: str) -> Select[str]:
    return select(EntryRow.tournament_id).filter_by(player_id=player_id)


_EXPORTED = ExportQuery(
    with_own_entry(PLAYER_ID).where(or_(*entered_or_organised(PLAYER_ID, entered_by(PLAYER_ID)))),
    TournamentRow.created_at,
    TournamentRow.id,
)


def export_tournaments(session: Session, caller: Caller) -> tuple[Tournament, ...]:
    return _EXPORTED.items(session, caller.id, lambda *row: Visit(caller, *row).shown())
