"""Keyset pagination: each page is one index scan, so a late page costs no more than the first."""

from collections.abc import Callable, Sequence
from types import GenericAlias
from typing import Annotated, Any, TypeVar

from msgspec import Meta
from sqlalchemy import BigInteger, ColumnElement, Integer, Select, any_, func, tuple_, union_all
from sqlalchemy.orm import InstrumentedAttribute, Session

from parlor.api.http.derived_schemas import LARGEST
from parlor.api.http.paging import PageQuery
from parlor.schema import Page

Item = TypeVar("Item")
Rows = TypeVar("Rows", bound=Select[*tuple[Any, ...]])

Serial = Annotated[int, Meta(ge=0, le=2**53)]
PAGING = {422: ["invalid_cursor"]}


def newest_first(
    session: Session,
    query: PageQuery,
    rows: Select[*tuple[Any, ...]],
    order: Sequence[InstrumentedAttribute[Any]],
    item: Callable[..., Item],
    any_of: Sequence[ColumnElement[bool]] = (),
    all_of: Sequence[ColumnElement[bool]] = (),
) -> Page[Item]:
    """`order` must be unique. `item` is given each row's columns.

    With `any_of`, a row must meet one of those conditions, and the last of `order` must be unique
    among `rows`. A page of those keys is found for each condition, because with OR or IN, Postgres
    can't read an index in order and stop. The rows are then read by their keys. Put the list's
    other filters in `all_of`, which that last read leaves out: Postgres might use their index.
    """
    page = one_page(query, rows.where(*all_of), order)
    if len(any_of) > 1:
        keys = page.with_only_columns(order[-1]).correlate(None)
        pages = union_all(*(keys.where(condition) for condition in any_of))
        chosen = rows.where(order[-1] == any_(func.array(pages.scalar_subquery())))
        page = _first_rows(query, chosen, order)
    else:
        page = page.where(*any_of)
    found = session.execute(page.add_columns(*order)).all()
    key_start = -len(order)
    return query.page(found, lambda row: item(*row[:key_start]), lambda row: row[key_start:])


def one_page(query: PageQuery, rows: Rows, order: Sequence[InstrumentedAttribute[Any]]) -> Rows:
    """The statement for the page that the query asks for, and one row more."""
    if place := query.place(GenericAlias(tuple, tuple(map(_cursor_type, order)))):
        rows = rows.where(tuple_(*order) < place)
    return _first_rows(query, rows, order)


def _first_rows(query: PageQuery, rows: Rows, order: Sequence[InstrumentedAttribute[Any]]) -> Rows:
    return rows.order_by(*(column.desc() for column in order)).limit(query.limit + 1)


def _cursor_type(column: InstrumentedAttribute[Any]) -> object:
    """A cursor's number is cast to its column's type, which fails if it does not fit."""
    if isinstance(column.type, BigInteger):
        return Serial
    if isinstance(column.type, Integer):
        return Annotated[int, Meta(ge=0, le=LARGEST)]
    return column.type.python_type
