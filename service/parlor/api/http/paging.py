"""Paging by cursor.

A cursor is the sort key of the previous page's last row. It is not signed, because a forged one can
only choose another place in a list that the caller may read anyway.
"""

import base64
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Annotated, Any, TypeVar

import msgspec
from flask import Request
from msgspec import Meta
from msgspec.structs import astuple

from parlor.api.http.addresses import caller_key
from parlor.matches.record import Person
from parlor.runtime.costly_work import CostlyWork
from parlor.schema import Page, Shape
from parlor.sdk import Illegal
from parlor.sdk.wire import pack

Row = TypeVar("Row")
Item = TypeVar("Item")

USUAL_LIMIT = 20
USUAL_FILTER_VALUES = 4


class PageQuery(Shape, frozen=True, kw_only=True):
    cursor: Annotated[str | None, Meta(description="The last page's `next`.")] = None
    limit: Annotated[int, Meta(ge=1, le=100)] = USUAL_LIMIT

    @property
    def is_costly(self) -> bool:
        """Whether it asks for more rows or filter values than usual."""
        values = sum(len(each) for each in astuple(self) if isinstance(each, tuple))
        return self.limit > USUAL_LIMIT or values > USUAL_FILTER_VALUES

    def place(self, kind: Any) -> Any:
        """The sort key of the last page's last row, as a `kind`, or None on the first page."""
        if not self.cursor:
            return None
        try:
            data = base64.urlsafe_b64decode(f"{self.cursor}==")
            if b"\\u0000" not in data:  # Postgres can't compare text that holds a NUL.
                return msgspec.json.decode(data, type=kind)
        except (ValueError, msgspec.DecodeError, RecursionError):
            pass
        raise Illegal("invalid_cursor", "That page of the list can't be found.")

    def page(
        self, rows: Sequence[Row], item: Callable[[Row], Item], key: Callable[[Row], object]
    ) -> Page[Item]:
        """Fetch `limit + 1` rows: the extra one shows that another page follows."""
        shown = rows[: self.limit]
        next_cursor = None
        if len(rows) > self.limit:
            next_cursor = base64.urlsafe_b64encode(pack(key(shown[-1]))).decode().rstrip("=")
        return Page(tuple(map(item, shown)), next_cursor)


def page_budget(
    costly_work: CostlyWork, request: Request, caller: object, query: PageQuery
) -> AbstractContextManager[None]:
    """Charges the reading of a costly page to its caller, unless that is an app's backend.

    `Operation` puts it around the whole route. A route that takes `wait` must instead put it around
    its own reads, so that the caller's other requests are not held up while it waits.
    """
    if query.is_costly and isinstance(caller, Person | None):
        return costly_work.in_worker(caller_key(request, caller))
    return nullcontext()
