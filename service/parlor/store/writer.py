"""Group commit: the swaps that queued while one batch was being written make up the next."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import gevent
import psycopg
from msgspec import Struct
from psycopg.errors import DeadlockDetected, LockNotAvailable, UniqueViolation
from sqlalchemy.exc import DBAPIError

from parlor.store.database import OUTAGES, Database
from parlor.store.pubsub import MOST_BYTES, Resender
from parlor.store.swap import SHARED_LOCK_TIMEOUT, Swap, swap_batch
from parlor.wakeup import Wakeup

GOOD_BATCH_SIZE = 32
"""With this many swaps queued, the writer stops letting more requests join the batch."""
BUSY_SWAPS = 4
MOST_PAUSES = 4
PAUSE_SECONDS = 0.001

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


class QueuedSwap(Struct):
    swap: Swap
    done: Wakeup
    outcome: bool | Exception = False

    def finish(self, outcome: bool | Exception) -> None:
        self.outcome = outcome
        self.done.set()


class Writer:
    def __init__(self, database: Database, resender: Resender) -> None:
        self._database = database
        self._resender = resender
        self._cursor: psycopg.RawCursor[Any] | None = None
        self._queue: deque[QueuedSwap] = deque()
        self._work = Wakeup()
        self._is_stale = False
        self._in_flight = 0
        """How many swaps the last batch had, together with those that queued behind it."""
        self.on_batch: list[Callable[[], object]] = []
        """Each is called just before a batch is sent, and must not block."""
        database.on_loss.append(self._mark_stale)

    def write(self, swap: Swap) -> bool:
        """Return True once the swap has committed, or False if it was lost."""
        queued = QueuedSwap(swap, Wakeup())
        self._queue.append(queued)
        self._work.set()
        queued.done.wait()
        if isinstance(queued.outcome, Exception):
            raise queued.outcome
        return queued.outcome

    def run(self) -> None:
        with suppress(psycopg.Error):  # If it is refused, readiness knows before the first move.
            self._connect()
        while True:
            while self._queue:
                self._gather()
                for callback in self.on_batch:
                    callback()
                self._commit(batch := self._next_batch())
                self._in_flight = len(batch) + len(self._queue)
            self._work.wait()

    def _mark_stale(self) -> None:
        """Another connection broke, so ours probably has too. The next batch opens a new one."""
        self._is_stale = True

    def _connect(self) -> psycopg.RawCursor[Any]:
        self._is_stale = False
        connection = self._database.connect()
        connection.execute(f"{_PLANNER_SETTINGS}; {_TIMEOUT_SETTINGS}")
        self._cursor = psycopg.RawCursor(connection)
        return self._cursor

    def _gather(self) -> None:
        """Larger batches are cheaper: a statement costs about as much as four of its steps.

        A busy worker waits a moment for over half of the swaps that it lately had in flight. It
        then judges one half while the other commits. One that had only a few does not wait.
        """
        self._let_arrived_requests_queue()
        for _ in range(MOST_PAUSES if self._in_flight >= BUSY_SWAPS else 0):
            if len(self._queue) > min(self._in_flight / 2, GOOD_BATCH_SIZE):
                break
            gevent.sleep(PAUSE_SECONDS)
            self._let_arrived_requests_queue()

    def _let_arrived_requests_queue(self) -> None:
        size = 0
        while size < len(self._queue) < GOOD_BATCH_SIZE:
            size = len(self._queue)
            # A timer that is already due fires after one poll of the sockets. `gevent.idle` would
            # wait until no query's answer is pending, which under a load of reads is never.
            gevent.sleep(1e-9)
            gevent.sleep(0)

    def _next_batch(self) -> list[QueuedSwap]:
        """It ends before a second swap of one match, or when its messages fill one NOTIFY."""
        batch: dict[str, QueuedSwap] = {}
        bytes_left = MOST_BYTES
        while self._queue and (swap := self._queue[0].swap).match_id not in batch:
            bytes_left -= len(swap.messages) + 1
            if bytes_left < 0 and batch:
                break
            batch[swap.match_id] = self._queue.popleft()
        return list(batch.values())

    def _commit(self, batch: list[QueuedSwap]) -> None:
        try:
            written = self._swap([queued.swap for queued in batch])
        except Exception as cause:
            error = cause
            if isinstance(cause, psycopg.Error):  # Callers handle SQLAlchemy's error classes.
                error = DBAPIError.instance(None, None, cause, psycopg.Error)
            raced = isinstance(cause, UniqueViolation | DeadlockDetected)
            if len(batch) > 1 and (raced or not isinstance(error, OUTAGES)):
                for queued in batch:  # One swap may be at fault, so each is tried alone.
                    self._commit([queued])
                return
            if not raced and not isinstance(cause, LockNotAvailable):
                for queued in batch:
                    queued.finish(error)
                return
            written = set()
        for queued in batch:
            queued.finish(queued.swap.match_id in written)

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
