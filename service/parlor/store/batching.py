"""Doing the same work for many requests at once, such as reading rows by key in one query."""

import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from itertools import islice
from typing import Generic, TypeVar

import gevent
from gevent.event import AsyncResult
from sqlalchemy import Executable
from sqlalchemy.orm import Session

from parlor.sdk.wire import pack
from parlor.store.database import OUTAGES, AnyRow, Database

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_Item = tuple[object, ...]

MOST_KEYS = 100
TIMED_OUT_SECONDS = 1
"""A batch that fails after this long also fails those behind it, who would wait as long again."""


class Batcher(Generic[K, V]):
    """The keys that are asked for while one batch runs all go in the next.

    A query costs the worker about as much as a whole move, however few rows it reads. Nobody shares
    a batch that began before they asked, so a read sees everything that had committed by then.
    """

    def __init__(self, run_many: Callable[[Sequence[K]], Mapping[K, V]]) -> None:
        self._run_many = run_many
        self._waiting: dict[K, AsyncResult[V | None]] = {}
        self._is_running = False

    def get(self, key: K) -> V | None:
        if key not in self._waiting:
            self._waiting[key] = AsyncResult()
        if not self._is_running:
            self._is_running = True
            gevent.spawn(self._run_until_done)
        return self._waiting[key].get()

    def _run_until_done(self) -> None:
        try:
            while self._waiting:
                keys = list(islice(self._waiting, MOST_KEYS))
                self._run({key: self._waiting.pop(key) for key in keys})
        finally:
            self._is_running = False

    def _run(self, batch: Mapping[K, "AsyncResult[V | None]"]) -> None:
        began = time.monotonic()
        try:
            found = self._run_many(list(batch))
        except OUTAGES as outage:
            failed = list(batch.values())
            if time.monotonic() > began + TIMED_OUT_SECONDS:
                failed += self._waiting.values()
                self._waiting.clear()
            for result in failed:
                result.set_exception(outage)
        except Exception as error:
            for key, result in batch.items():
                if len(batch) == 1:
                    result.set_exception(error)
                else:  # One key may be at fault, so each is tried alone.
                    self._run({key: result})
        else:
            for key, result in batch.items():
                result.set(found.get(key))


class BatchedQuery:
    """A statement that takes a JSON array, `wanted`, and gives one row for each of its items."""

    def __init__(self, database: Database, statement: Executable) -> None:
        self._database, self._statement = database, statement
        self._batches = Batcher(self.read_now)

    def read(self, item: _Item, session: Session | None) -> AnyRow:
        """Outside a transaction, it shares a query with other requests."""
        row = self.read_now([item], session)[item] if session else self._batches.get(item)
        assert row is not None
        return row

    def read_now(
        self, items: Sequence[_Item], session: Session | None = None
    ) -> dict[_Item, AnyRow]:
        wanted = {"wanted": pack(items).decode()}
        if session:
            rows = session.execute(self._statement, wanted).all()
        else:
            rows = self._database.run(self._statement, wanted)
        return dict(zip(items, rows, strict=True))
