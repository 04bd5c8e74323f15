"""Requests that take much CPU: look-ups, lists of moves, replays and long reads of a log.

In each worker a caller gets one such piece of work at a time, and pays for its CPU from a budget.
So many connections gain a caller nothing, and others' moves get in between.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import TypeVar
from weakref import WeakValueDictionary

import gevent
from gevent.lock import Semaphore

from parlor.engine.game_processes import GameProcesses
from parlor.matches.catalogue import Catalogue
from parlor.runtime.limits import SEARCH_CPU, RateLimiter

T = TypeVar("T")


class CostlyWork:
    """`who` is a player's or an app's id, or the address of a caller with no token."""

    def __init__(self, catalogue: Catalogue, limits: RateLimiter) -> None:
        self._limits = limits
        self._processes = GameProcesses(catalogue, size=2)
        self._turns: WeakValueDictionary[str, Semaphore] = WeakValueDictionary()

    def in_child(self, who: str, function: Callable[..., T], game_id: str, *arguments: object) -> T:
        """Run game code outside the worker. `GameProcesses.call` says how it is called."""
        with self._turn_of(who):
            self._require_budget(who)
            charge = partial(self._limits.charge, SEARCH_CPU, who)
            return self._processes.call(charge, function, game_id, *arguments)

    @contextmanager
    def in_worker(self, who: str) -> Iterator[None]:
        """For a few milliseconds of a longer job. It waits for the budget instead of refusing.

        The charge is the worker's CPU time meanwhile. On a busy worker that includes other
        requests' work while this one waits for Postgres, so costly reads slow down sooner there.
        """
        with self._turn_of(who):
            # Even with no debt it sleeps a moment, which lets the worker read its sockets.
            gevent.sleep(self._limits.charge(SEARCH_CPU, who, 0) or 0.0001)
            began = time.thread_time()
            try:
                yield
            finally:
                self._limits.charge(SEARCH_CPU, who, time.thread_time() - began)

    def job(self, who: str, parts: Iterator[T]) -> Iterator[T]:
        """Refuses at once if the budget is used up. Otherwise makes each part under `in_worker`."""
        self._require_budget(who)

        def paced() -> Iterator[T]:
            while True:
                with self.in_worker(who):
                    part = next(parts, None)
                if part is None:
                    return
                yield part  # Outside the caller's turn, because their connection may be slow.

        return paced()

    def _require_budget(self, who: str) -> None:
        self._limits.spend(SEARCH_CPU, who, 0)

    def _turn_of(self, who: str) -> Semaphore:
        return self._turns.setdefault(who, Semaphore())
