"""Queries that several features need."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, func, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from parlor.api.http.keyset import newest_first
from parlor.api.http.paging import PageQuery
from parlor.errors import Missing
from parlor.matches.record import Person
from parlor.matches.views import encoded
from parlor.store.database import Database
from parlor.store.expiry import unlocked_deletion
from parlor.store.models import Base, PlayerRow

Item = TypeVar("Item")

EXPORT_PAGE_ROWS = 250
PLAYER_NOT_FOUND = {404: {"player_not_found": "No player of the caller's app has that id or name."}}

_PLAYER = select(PlayerRow).filter_by(id=bindparam("id"), app_id=bindparam("app"))


def find_player(session: Session, app_id: str, player_id: str | None) -> PlayerRow:
    """Another app's player gets the same refusal as one who does not exist."""
    if player := session.scalar(_PLAYER, {"id": player_id, "app": app_id}):
        return player
    raise no_such_player()


def no_such_player() -> Missing:
    return Missing("player_not_found", "There is no such player.")


def person_of(player: PlayerRow) -> Person:
    return Person(player.id, player.name, player.app_id, player.program)


def each_value(
    column: InstrumentedAttribute[str], values: Iterable[str]
) -> list[ColumnElement[bool]]:
    """A list's filter, as the `any_of` of `newest_first`."""
    return [column == value for value in sorted(set(values))]


def export_rows(
    database: Database,
    rows: Select[*tuple[Any, ...]],
    show: Callable[..., Item | None],
    *order: InstrumentedAttribute[Any],
) -> tuple[Item, ...]:
    """Every row of the query as `show` gives it, in descending `order`, which must be unique.

    It reads a page at a time, so that a long history does not keep a connection or the worker
    from other requests. A row for which `show` returns None is left out.
    """
    items: list[Item] = []
    cursor = None
    while True:
        query = PageQuery(cursor=cursor, limit=EXPORT_PAGE_ROWS)
        with database.reading() as session:
            page = newest_first(session, query, rows, order, show)
        items += [encoded(item) for item in page.items if item is not None]
        if not (cursor := page.next):
            return tuple(items)


def delete_unlocked(session: Session, table: type[Base], *conditions: ColumnElement[bool]) -> bool:
    """Delete the matching rows that no other transaction has locked. True if none is left."""
    if not (found := session.scalar(select(func.count()).select_from(table).where(*conditions))):
        return True
    deleted = session.connection().execute(unlocked_deletion(table, *conditions))
    return deleted.rowcount >= found
