"""Committing batches of swaps, on a connection of their own."""

from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, TypeVar

import psycopg
from psycopg.errors import DeadlockDetected, LockNotAvailable, UniqueViolation
from sqlalchemy.exc import DBAPIError

from parlor.store.database import OUTAGES, Database
from parlor.store.pubsub import MOST_BYTES, Resender
from parlor.store.swap import SHARED_LOCK_TIMEOUT, Swap, swap_batch

# The swap finds every row by its key. Its plan is made once, perhaps while the tables are tiny,
# so the planner is kept from choosing scans that would be slow once they have grown.
_PLANNER_SETTINGS = """
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off
"""
# Writing a notice takes its player's lock, which a frozen node may hold. The batch then gives up
# and its swaps count as lost, until the one step that must wait does so in its own transaction.
# A statement timeout could fire between the commit and its messages, so the watchdog is the limit.
_TIMEOUT_SETTINGS = f"SET lock_timeout = '{SHARED_LOCK_TIMEOUT}'; SET statement_timeout = 0"


K = TypeVar("K")

SwapResult = bool | Exception
"""True once a swap has committed, or False if it was lost."""


class Writer:
    """Only one greenlet may use it."""

    def __init__(self, database: Database, resender: Resender) -> None:
        self._database = database
        self._resender = resender
        self._cursor: psycopg.RawCursor[Any] | None = None
        self._is_stale = False
        database.on_loss.append(self._mark_stale)

    def try_to_connect(self) -> None:
        with suppress(psycopg.Error):  # If it is refused, readiness knows before the first move.
            self._connect()

    def write(self, swaps: Mapping[K, Swap]) -> Iterator[dict[K, SwapResult]]:
        """Commit them in as few statements as can hold them, and give each statement's outcomes."""
        queue = deque(swaps.items())
        while queue:
            yield from self._commit(_next_batch(queue))

    def _mark_stale(self) -> None:
        """Another connection broke, so ours probably has too. The next batch opens a new one."""
        self._is_stale = True

    def _connect(self) -> psycopg.RawCursor[Any]:
        self._is_stale = False
        connection = self._database.connect()
        connection.execute(f"{_PLANNER_SETTINGS}; {_TIMEOUT_SETTINGS}")
        self._cursor = psycopg.RawCursor(connection)
        return self._cursor

    def _commit(self, batch: Mapping[K, Swap]) -> Iterator[dict[K, SwapResult]]:
        try:
            written = self._swap(list(batch.values()))
        except Exception as cause:
            error = cause
            if isinstance(cause, psycopg.Error):  # Callers handle SQLAlchemy's error classes.
                error = DBAPIError.instance(None, None, cause, psycopg.Error)
            raced = isinstance(cause, UniqueViolation | DeadlockDetected)
            if len(batch) > 1 and (raced or not isinstance(error, OUTAGES)):
                for key, swap in batch.items():  # One swap may be at fault, so each is tried alone.
                    yield from self._commit({key: swap})
                return
            if not raced and not isinstance(cause, LockNotAvailable):
                yield dict.fromkeys(batch, error)
                return
            written = set()
        yield {key: swap.match_id in written for key, swap in batch.items()}

    def _swap(self, batch: list[Swap]) -> set[str]:
        if self._cursor and self._is_stale:
            self._cursor.connection.close()
            self._cursor = None
        was_connected = self._cursor is not None
        cursor = self._cursor or self._connect()
        try:
            self._database.prepare_if_safe(cursor.connection)
            return swap_batch(cursor, batch)
        except psycopg.Error as error:
            self._database.statement_failed(error)
            self._resender.resend(swap.messages for swap in batch)
            if cursor.connection.broken:
                cursor.connection.close()
                self._cursor = None
                self._database.connection_lost()
                # The connection may have broken while it was idle. If a second try writes every
                # swap, the first wrote none. After any other outcome we cannot tell, and raise.
                with suppress(Exception):
                    if was_connected and len(written := self._swap(batch)) == len(batch):
                        return written
            raise


def _next_batch(queue: deque[tuple[K, Swap]]) -> dict[K, Swap]:
    """It ends before a second swap of one match, or when its messages fill one NOTIFY."""
    batch: dict[str, tuple[K, Swap]] = {}
    bytes_left = MOST_BYTES
    while queue and (swap := queue[0][1]).match_id not in batch:
        bytes_left -= len(swap.messages) + 1
        if bytes_left < 0 and batch:
            break
        batch[swap.match_id] = queue.popleft()
    return dict(batch.values())
