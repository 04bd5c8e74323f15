"""Within a worker, the steps for one match wait in a queue, so that their swaps don't collide."""

from collections.abc import Callable
from itertools import islice

from gevent.event import Event
from msgspec import Struct

from parlor.engine.snapshot import Snapshot
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.store.idempotency import Key

Decide = Callable[[Match, float], Change | None]
"""Gives the step to take in a match at a time, or None for no step, or raises a `Refusal`.

It is called again if the match turns out to have moved on, so it must have no side effects. It may
run in another greenlet, with other requests' steps behind it, so it must not wait for anything.
"""


class PendingStep(Struct, eq=False):
    """A step that has been asked for, but not yet decided."""

    decide: Decide
    key: Key | None = None
    timed: bool = False
    is_move: bool = False
    outcome: Snapshot | Exception | None = None
    """Set if the step ahead of it in the queue wrote it too, so that it needs no turn."""


class DecidedStep(Struct, eq=False):
    pending: PendingStep
    change: Change


class MatchQueues:
    """First come, first served. A match has an entry only while some step has its turn."""

    def __init__(self) -> None:
        self._waiting: dict[str, dict[PendingStep, Event]] = {}

    def wait_for_turn(self, match_id: str, pending: PendingStep) -> Snapshot | None:
        """None when the caller has the turn, and must `end_turn`. Otherwise the step's outcome."""
        if match_id not in self._waiting:
            self._waiting[match_id] = {}
            return None
        waiting = self._waiting[match_id]
        wakeup = waiting[pending] = Event()
        try:
            wakeup.wait()
        except BaseException:
            # It was killed while waiting. If it had just been given the turn, it passes it on.
            if not waiting.pop(pending, None) and not pending.outcome:
                self.end_turn(match_id)
            raise
        if isinstance(pending.outcome, Exception):
            raise pending.outcome
        return pending.outcome

    def end_turn(self, match_id: str) -> None:
        if waiting := self._waiting[match_id]:
            waiting.pop(next(iter(waiting))).set()
        else:
            del self._waiting[match_id]

    def waiting(self, match_id: str, most: int) -> list[PendingStep]:
        """The next steps in the queue. Only whoever has the turn may call this, or `resolve`."""
        waiting = self._waiting[match_id]
        return list(islice(waiting, most)) if waiting else []

    def resolve(self, match_id: str, pending: PendingStep, outcome: Snapshot | Exception) -> None:
        if wakeup := self._waiting[match_id].pop(pending, None):
            pending.outcome = outcome
            wakeup.set()
