"""Gathering all that is stored about a player into one document."""

from collections.abc import Callable
from datetime import datetime
from functools import cache
from typing import Any, get_type_hints

from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.engine.repository import MatchRepository
from parlor.features.interface import Installed
from parlor.features.queries import PLAYER_ID, ExportQuery, find_player
from parlor.matches.views import MatchSummary, summarise
from parlor.runtime.services import Services
from parlor.runtime.token_cache import Caller
from parlor.schema import Shape, shape_of
from parlor.store.database import Database
from parlor.store.models import MatchRow, MemberRow


class Exporter:
    def __init__(self, database: Database, installed: Installed, services: Services) -> None:
        self._database, self._installed, self._services = database, installed, services

    def export(self, caller: Caller) -> Shape:
        with self._database.reading() as session:
            player = find_player(session, caller.app_id, caller.id)
            members = {
                name: self._services.bind(function)(session, caller)
                for name, function in _export_functions(self._installed).items()
            }
        record = {"id": player.id, "name": player.name, "created_at": player.created_at}
        return export_shape(self._installed)(**record, **members)


@cache
def export_shape(installed: Installed) -> type[Shape]:
    """The `Export` schema: the player's record, and a member for each feature's export function."""
    members: dict[str, Any] = {"id": str, "name": str, "created_at": datetime}
    for name, function in _export_functions(installed).items():
        members[name] = get_type_hints(function)["return"]
    return shape_of("Export", "Your data. Each finished match's moves are in its replay.", members)


def _export_functions(installed: Installed) -> dict[str, Callable[..., Any]]:
    return {name: each for feature in installed.features for name, each in feature.exports.items()}


_MATCHES = ExportQuery(
    select(MatchRow.record).join(MemberRow).filter_by(player_id=PLAYER_ID),
    MemberRow.created_at,
    MemberRow.match_id,
)


def export_matches(
    session: Session, caller: Caller, repository: MatchRepository
) -> tuple[MatchSummary, ...]:
    """A match whose record can't be read is left out, so that it doesn't fail the export."""

    def show(record: str) -> MatchSummary | None:
        match = repository.readable(record)
        return summarise(match, match.seat_of(caller)) if match else None

    return _MATCHES.items(session, caller.id, show)
