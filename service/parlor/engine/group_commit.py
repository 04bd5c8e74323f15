"""Group commit: the steps that queued while one batch was being written make up the next.

A batch's moves are decided in one loop, and encoded in another. A processor runs the same few
functions quicker over many moves in a row than between the rest of each request's work.
"""

from collections.abc import Callable, Mapping, Sequence
from contextvars import Context, copy_context

import gevent
from msgspec import Struct

from parlor import timestamps
from parlor.engine.deciding import decide_following, decide_step
from parlor.engine.prerender import Prerenderer
from parlor.engine.queues import DecidedStep, MatchQueues, PendingStep
from parlor.engine.rows import swap_for
from parlor.engine.snapshot import Snapshot
from parlor.engine.transactions import StepTransactions, needs_transaction
from parlor.errors import Unavailable
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.store.swap import Swap
from parlor.store.writer import SwapResult, Writer
from parlor.wakeup import Wakeup

GOOD_BATCH_SIZE = 32
"""With this many steps queued, no more requests are let in before the batch is written."""
LARGEST_BATCH = 128
BUSY_STEPS = 4
AWAITED_SHARE = 0.8
MOST_AWAITED_STEPS = 10
"""Waiting for more would save less CPU than it leaves idle."""
LONGEST_WAIT_SECONDS = 0.002
MOST_FOLLOWING_MOVES = 8


class _QueuedStep(Struct, eq=False):
    match: Match
    pending: PendingStep
    queued_at: float
    """A move is judged at this time, so that its wait for the batch is not counted against it."""
    context: Context
    """The request's, so that a game's failure is logged with the request's id."""
    done: Wakeup
    step: DecidedStep | None = None
    was_judged: bool = False
    """The batch has tried to decide it, and does not try again if that gave no step."""
    following: Sequence[DecidedStep] = ()
    """Moves that were waiting for the same match. They share the swap, so all commit or none."""
    snapshot: Snapshot | None = None
    outcome: SwapResult | None = None


class GroupCommit:
    """Its callers must have the match's turn."""

    def __init__(
        self,
        catalogue: Catalogue,
        queues: MatchQueues,
        writer: Writer,
        transactions: StepTransactions,
        prerenderer: Prerenderer,
        on_commit: Callable[[Change, Snapshot], object],
    ) -> None:
        self._catalogue, self._match_queues, self._writer = catalogue, queues, writer
        self._transactions, self._prerenderer = transactions, prerenderer
        self._on_commit = on_commit
        self._queue: list[_QueuedStep] = []
        self._work = Wakeup()
        self._in_flight = 0
        """How many swaps the last batch had, together with those that queued behind it."""

    def write(
        self, match: Match, pending: PendingStep, step: DecidedStep | None = None
    ) -> Snapshot | None:
        """Return after the commit. None if the swap was lost.

        Without a `step`, the batch decides it. If it is then refused, or must come after a
        deadline's step, nothing is written, and the result is None too.
        """
        queued = _QueuedStep(match, pending, timestamps.now(), copy_context(), Wakeup(), step)
        self._queue.append(queued)
        self._work.set()
        try:
            queued.done.wait()
        except BaseException:  # It was killed, and is about to lose the match's turn.
            if queued in self._queue:
                self._queue.remove(queued)
            self._fail_following(queued, _cut_short())
            raise
        if isinstance(queued.outcome, Exception):
            raise queued.outcome
        if queued.outcome:
            return queued.snapshot
        if queued.step and needs_transaction(queued.step.change):  # As a winning move does.
            return self._transactions.write(queued.step)
        return None

    def run(self) -> None:
        self._writer.try_to_connect()
        while True:
            while self._queue:
                self._gather()
                self._write_batch()
            self._work.wait()

    def _write_batch(self) -> None:
        batch, self._queue = self._queue[:LARGEST_BATCH], self._queue[LARGEST_BATCH:]
        try:
            self._decide(batch)
            swaps = self._encode(batch)
            self._prerenderer.start()
            for outcomes in self._writer.write(swaps):
                self._finish(outcomes)
        except BaseException:
            self._finish({queued: _cut_short() for queued in batch if queued.outcome is None})
            raise
        self._in_flight = len(swaps) + len(self._queue)

    def _gather(self) -> None:
        """Larger batches are cheaper: a statement costs about as much as four of its steps.

        A busy worker waits a moment for most of the steps that it lately had in flight, and
        meanwhile decides those that it has. One that had only a few does not wait.
        """
        self._let_arrived_requests_queue()
        awaited = min(self._in_flight * AWAITED_SHARE, MOST_AWAITED_STEPS)
        if self._in_flight >= BUSY_STEPS and len(self._queue) <= awaited:
            with gevent.Timeout(LONGEST_WAIT_SECONDS, False):
                while len(self._queue) <= awaited:
                    self._decide(self._queue)
                    self._work.wait()
            self._let_arrived_requests_queue()

    def _let_arrived_requests_queue(self) -> None:
        size = 0
        while size < len(self._queue) < GOOD_BATCH_SIZE:
            size = len(self._queue)
            # A timer that is already due fires after one poll of the sockets. `gevent.idle` would
            # wait until no query's answer is pending, which under a load of reads is never.
            gevent.sleep(1e-9)
            # The requests that the poll found run in the loop's next turn, but perhaps after this
            # greenlet does. So it waits for two turns.
            gevent.sleep(0)
            gevent.sleep(0)

    def _decide(self, batch: Sequence[_QueuedStep]) -> None:
        for queued in batch:
            if queued.step or queued.was_judged:
                continue
            queued.was_judged = True
            try:
                step = queued.context.run(
                    decide_step, self._catalogue, queued.match, queued.pending, queued.queued_at
                )
            except BaseException:  # Whatever a game raises, it must not end this loop.
                continue  # Its request meets the same error when it decides the step again.
            if step and step.pending is queued.pending:
                queued.step = step

    def _encode(self, batch: Sequence[_QueuedStep]) -> dict[_QueuedStep, Swap]:
        swaps = {}
        for queued in batch:
            if not (step := queued.step) or needs_transaction(step.change):
                self._finish({queued: False})
                continue
            change = step.change
            can_batch = change.entry.cause.kind == "move" and not step.pending.timed
            waiting = can_batch and self._match_queues.waiting(
                change.match.id, MOST_FOLLOWING_MOVES
            )
            if waiting:
                queued.following = queued.context.run(
                    decide_following, self._catalogue, step, waiting
                )
            try:
                queued.snapshot = Snapshot(change.match, change.entry)
                swaps[queued] = swap_for([step, *queued.following])
            except Exception as error:
                self._finish({queued: error})
                continue
            if can_batch and not queued.following:
                self._prerenderer.add(change, queued.snapshot)
        return swaps

    def _finish(self, outcomes: Mapping[_QueuedStep, SwapResult]) -> None:
        """If a swap was lost, the following moves stay in the match's queue.

        The requests wake once this loop waits. They are set before any stream is, so that all the
        replies leave first, and the next requests are on their way while the frames are written.
        """
        for queued in outcomes:
            queued.done.set()
        for queued, outcome in outcomes.items():
            try:
                if outcome is True:
                    self._committed(queued)
            except Exception as error:
                outcome = error
            if isinstance(outcome, Exception):
                self._fail_following(queued, outcome)
            queued.outcome = outcome

    def _committed(self, queued: _QueuedStep) -> None:
        assert queued.step and queued.snapshot
        queued.snapshot = self._prerenderer.unless_stale(queued.snapshot)
        self._on_commit(queued.step.change, queued.snapshot)
        for step in queued.following:
            snapshot = Snapshot(step.change.match, step.change.entry)
            self._match_queues.resolve(queued.match.id, step.pending, snapshot)
            self._on_commit(step.change, snapshot)

    def _fail_following(self, queued: _QueuedStep, error: Exception) -> None:
        """They may have committed, so they must not be decided again."""
        for step in queued.following:
            self._match_queues.resolve(queued.match.id, step.pending, error)
        queued.following = ()


def _cut_short() -> Unavailable:
    return Unavailable("match_busy", "The move was cut short. Try again.")
