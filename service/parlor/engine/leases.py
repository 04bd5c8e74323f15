"""Background work that all workers share, by leasing rows.

A worker claims a due row by moving its due time into the future, in a statement that commits at
once. If the worker then dies or fails, the row comes due again and another worker claims it. So a
job may run twice, and must be written to have its effect once.
"""

import logging
import time
from collections.abc import Callable, Sequence
from typing import Any, Generic, TypeVar

from gevent.event import Event
from gevent.pool import Pool
from sqlalchemy import ColumnExpressionArgument, Update, any_, bindparam, func, select, update
from sqlalchemy.orm import InstrumentedAttribute

from parlor.sdk import Refusal
from parlor.store.database import OUTAGES

log = logging.getLogger(__name__)

Job = TypeVar("Job")


def lease_statement(
    key: InstrumentedAttribute[Any],
    due_at: InstrumentedAttribute[Any],
    until: object,
    *conditions: ColumnExpressionArgument[bool],
) -> Update:
    """Leases up to `:most` due rows, longest overdue first. The caller adds `returning`."""
    due = select(key).where(due_at <= func.now(), *conditions).order_by(due_at)
    chosen = due.limit(bindparam("most")).with_for_update(skip_locked=True, key_share=True)
    claimed = key == any_(func.array(chosen.scalar_subquery()))
    return update(key.class_).where(claimed).values({due_at: until})


class LeaseLoop(Generic[Job]):
    """Claims due jobs and runs each in a greenlet, `concurrency` at a time."""

    def __init__(
        self,
        name: str,
        claim: Callable[[int], Sequence[Job]],
        handle: Callable[[Job], object],
        *,
        concurrency: int,
        poll_seconds: float,
    ) -> None:
        """`claim` leases at most as many jobs as it is asked for. `name` is for the log."""
        self._name, self._claim, self._handle = name, claim, handle
        self._concurrency, self._poll_seconds = concurrency, poll_seconds
        self._next_poll = 0.0
        self._rescheduled = Event()

    def run(self) -> None:
        pool = Pool(self._concurrency)
        while True:
            while (wait := self._next_poll - time.monotonic()) > 0:
                self._rescheduled.clear()
                self._rescheduled.wait(wait)
            pool.wait_available()
            self._next_poll = time.monotonic() + self._poll_seconds
            free = pool.free_count()
            jobs = self._claim(free)
            if len(jobs) == free:  # More may be due.
                self.poll_in(0)
            for job in jobs:
                pool.spawn(run_job, self._name, self._handle, job)

    def poll_in(self, seconds: float = 0) -> None:
        """Poll no later than this, because a job is known to come due then."""
        if (at := time.monotonic() + seconds) < self._next_poll:
            self._next_poll = at
            self._rescheduled.set()


def run_job(name: str, handle: Callable[[Job], object], job: Job) -> None:
    """A failure is only logged, because the job comes due again when its lease ends."""
    try:
        handle(job)
    except (*OUTAGES, Refusal) as error:
        log.warning("%s will try again: %s", name, getattr(error, "orig", error))
    except Exception:
        log.exception("%s failed, and will try again", name)
