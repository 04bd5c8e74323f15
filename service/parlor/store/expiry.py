"""Deleting short-lived rows once they have expired."""

import time
from datetime import timedelta
from typing import Any

import gevent
from sqlalchemy import ColumnElement, Delete, any_, delete, func, literal_column, select

from parlor.store.database import Database
from parlor.store.models import Base, KeyRow, NoticeRow, ThrottleRow, TokenRow

ROUND_SECONDS = 300
BATCH_SIZE = 2000

_ROW_ID: Any = literal_column("ctid")
# As a subquery, it is worked out once and not for each row.
_NOW_IN_SECONDS = select(func.date_part("epoch", func.now())).scalar_subquery()

ExpiryRule = tuple[type[Base], ColumnElement[bool]]


def older_than(column: Any, days: float) -> ColumnElement[bool]:
    condition: ColumnElement[bool] = column < func.now() - timedelta(days=days)
    return condition


def unlocked_deletion(
    table: type[Base], *conditions: ColumnElement[bool], most: int | None = None
) -> Delete:
    """A statement that deletes the matching rows, except those that another transaction holds."""
    rows = select(_ROW_ID).select_from(table).where(*conditions).limit(most)
    unlocked = rows.with_for_update(skip_locked=True).scalar_subquery()
    return delete(table).where(any_(func.array(unlocked)) == _ROW_ID)


class ExpirySweeper:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.rules: list[ExpiryRule] = [
            (KeyRow, older_than(KeyRow.created_at, days=1)),
            (NoticeRow, older_than(NoticeRow.created_at, days=30)),
            (TokenRow, TokenRow.expires_at < func.now()),
            (ThrottleRow, ThrottleRow.clear_at < _NOW_IN_SECONDS),
        ]
        """Each is a table, and the condition under which one of its rows has expired."""

    def run(self) -> None:
        while True:
            gevent.sleep(ROUND_SECONDS - time.time() % ROUND_SECONDS)
            self.sweep()

    def sweep(self) -> None:
        """Small batches skip locked rows, so workers share the job and block no request."""
        for table, expired in self.rules:
            statement = unlocked_deletion(table, expired, most=BATCH_SIZE).returning(_ROW_ID)
            while len(self._database.run(statement)) == BATCH_SIZE:
                gevent.sleep(0.05)
