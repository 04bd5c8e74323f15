"""Group commit: whatever queued while the last batch was in flight goes in the next."""

from collections import deque
from contextlib import suppress

from gevent.event import AsyncResult, Event
from psycopg.errors import DeadlockDetected, LockNotAvailable, UniqueViolation
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError, OperationalError

from parlor.store.database import Database
from parlor.store.hints import MOST_BYTES
from parlor.store.swap import Swap, swap

Waiting = tuple[Swap, "AsyncResult[bool]"]

# Every row is found by its key. A plan made while the tables were small must not say otherwise.
_PLAN_ONCE = """
SET plan_cache_mode = force_generic_plan;
SET enable_seqscan = off; SET enable_hashjoin = off; SET enable_mergejoin = off
"""
# A notice needs its player's lock, which a frozen node may hold. Such a batch counts as lost, and
# in the end the one step that has to wait does so in a transaction of its own.
_WAIT_LITTLE = "SET lock_timeout = '200ms'"


class Writer:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._connection: Connection | None = None
        self._queue: deque[Waiting] = deque()
        self._work = Event()

    def write(self, step: Swap) -> bool:
        """Returns after the commit, or False if the swap was lost."""
        done: AsyncResult[bool] = AsyncResult()
        self._queue.append((step, done))
        self._work.set()
        return bool(done.get())

    def run(self) -> None:
        while self._work.wait():
            self._work.clear()
            while self._queue:
                self._commit(self._next_batch())

    def _next_batch(self) -> list[Waiting]:
        batch: dict[str, Waiting] = {}
        room = MOST_BYTES
        while self._queue and self._queue[0][0].id not in batch:
            step = self._queue[0][0]
            room -= len(step.hints) + 1
            if room < 0 and batch:
                break
            batch[step.id] = self._queue.popleft()
        return list(batch.values())

    def _commit(self, batch: list[Waiting]) -> None:
        try:
            written = self._swap([step for step, _ in batch])
        except Exception as error:
            cause = error.orig if isinstance(error, DBAPIError) else None
            raced = isinstance(cause, UniqueViolation | DeadlockDetected)
            if len(batch) > 1 and (raced or not isinstance(error, OperationalError)):
                for alone in batch:
                    self._commit([alone])
                return
            if not raced and not isinstance(cause, LockNotAvailable):
                for _, done in batch:
                    done.set_exception(error)
                return
            written = []
        for step, done in batch:
            done.set(step.id in written)

    def _swap(self, batch: list[Swap]) -> list[str]:
        reused = self._connection is not None
        if not self._connection:
            connection = self._database.engine.connect()
            connection.exec_driver_sql(f"{_PLAN_ONCE}; {_WAIT_LITTLE}")
            self._connection = connection
        try:
            return swap(self._connection, batch)
        except DBAPIError as error:
            if error.connection_invalidated:
                self._connection.close()
                self._connection = None
                with suppress(OperationalError):
                    if reused and len(written := self._swap(batch)) == len(batch):
                        # The old connection had died while idle. Had it written anything, these
                        # swaps would have been lost, and nobody could say whose step had won.
                        return written
            raise
