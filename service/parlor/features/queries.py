"""Queries that several features need."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from sqlalchemy import ColumnElement, Select, bindparam, select, tuple_
from sqlalchemy.orm import InstrumentedAttribute, Session

from parlor.errors import Missing
from parlor.matches.record import Person
from parlor.matches.views import encoded
from parlor.store.database import AnyRow
from parlor.store.models import PlayerRow

Item = TypeVar("Item")

PLAYER_ID: Any = bindparam("player")
"""It stands for a player's id in a statement that is built once, at import."""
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


class ExportQuery:
    """The rows of `PLAYER_ID`, in descending `order`, which must be unique.

    It reads a page at a time, so that a long history does not keep a connection or the worker
    from other requests.
    """

    def __init__(self, rows: Select[*tuple[Any, ...]], *order: InstrumentedAttribute[Any]) -> None:
        self._order, self._key_start = order, -len(order)
        ordered = rows.order_by(*(column.desc() for column in order))
        self._first_page = ordered.add_columns(*order).limit(EXPORT_PAGE_ROWS)

    def items(
        self, session: Session, player_id: str, show: Callable[..., Item | None]
    ) -> tuple[Item, ...]:
        """`show` is given each row's columns. A row for which it returns None is left out."""
        pages = self.pages(session, player_id)
        shown = (show(*row[: self._key_start]) for page in pages for row in page)
        return tuple(encoded(item) for item in shown if item is not None)

    def pages(self, session: Session, player_id: str) -> Iterator[Sequence[AnyRow]]:
        """Each row ends with the columns of `order`."""
        page = self._first_page
        while rows := session.execute(page, {"player": player_id}).all():
            yield rows
            if len(rows) < EXPORT_PAGE_ROWS:
                return
            session.close()  # It takes a connection again for its next statement.
            page = self._first_page.where(tuple_(*self._order) < rows[-1][self._key_start :])
