"""The write path. Every change to a match is a step, and every step is taken here.

`MatchService.change` reads from top to bottom in the order that a move goes through it:

1. Wait for the match's turn in this worker (`queues.py`).
2. Decide the step, with a pure function of the match and the time (`deciding.py`).
3. Write it with a compare-and-swap on the match's row (`group_commit.py`, or `transactions.py` if
   features have rows to write with it). If another step won, reload and go to 2.
4. After the commit, tell this worker's streams (`feeds.py`), and return. Other workers hear of it
   through Postgres's NOTIFY.
"""

from collections.abc import Callable, Sequence
from functools import partial

from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.deciding import decide_step
from parlor.engine.feeds import Feeds
from parlor.engine.group_commit import GroupCommit
from parlor.engine.members import record_steps_after_end
from parlor.engine.prerender import Prerenderer
from parlor.engine.queues import Decide, DecidedStep, MatchQueues, PendingStep
from parlor.engine.repository import MatchRepository
from parlor.engine.rows import swap_for
from parlor.engine.snapshot import Snapshot
from parlor.engine.transactions import StepTransactions, needs_transaction
from parlor.errors import Unavailable
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk import Refusal
from parlor.store.database import Database, after_commit
from parlor.store.idempotency import Key
from parlor.store.swap import swap_in_transaction
from parlor.store.writer import Writer

OPTIMISTIC_TRIES = 2
LOCKED_TRIES = 20
"""With the row locked no swap is lost, but each overdue deadline uses up a try."""
SWAPS_PER_STATEMENT = 100


class MatchService:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        repository: MatchRepository,
        feeds: Feeds,
        writer: Writer,
        prerenderer: Prerenderer,
    ) -> None:
        self._database = database
        self._catalogue = catalogue
        self._repository = repository
        self._queues = MatchQueues()
        self._feeds = feeds
        self._transactions = StepTransactions(database, self._committed)
        self.group_commit = GroupCommit(
            catalogue, self._queues, writer, self._transactions, prerenderer, self._committed
        )
        self.effects = self._transactions.effects
        self.watchers: list[Callable[[Change], object]] = []
        """Each is called after every step that this worker commits, and must not block."""

    def change(
        self,
        match_id: str,
        decide: Decide,
        key: Key | None = None,
        timed: bool = False,
        is_move: bool = False,
    ) -> Snapshot:
        """Take a step, and return after its commit.

        `timed` takes the step without first applying a deadline that has passed, and leaves the
        match's `wake_at` as it is. The scheduler sets it, because it does both itself. So does a
        change of name, which must not run a game's rules.
        `is_move` is for a player's move in a game, which seldom needs a transaction.
        """
        pending = PendingStep(decide, key, timed, is_move)
        if written_by_another := self._queues.wait_for_turn(match_id, pending):
            return written_by_another
        try:
            cached = self._feeds.cached(match_id)
            if cached and (snapshot := self._attempt_cached(cached, pending)):
                return snapshot
            for _ in range(OPTIMISTIC_TRIES):
                current = self._repository.load_with_key(match_id, key, None)
                if snapshot := self._attempt(current, pending, None):
                    return snapshot
            # At a busy table, a worker that has to reload would always lose, so it locks the row.
            with self._database.transaction() as session:
                return self._change_locked(session, match_id, pending)
        except Refusal:
            raise
        except BaseException:
            self._feeds.mark_stale(match_id)  # The step may have committed all the same.
            raise
        finally:
            self._queues.end_turn(match_id)

    def _attempt_cached(self, match: Match, pending: PendingStep) -> Snapshot | None:
        """A step may be accepted against cached state, because the write checks the version.

        Before refusing one, the caller must reload.
        """
        try:
            # A move is left for its batch to decide, which is cheaper, unless others are waiting
            # for this match. If it were then refused, they would have waited for nothing.
            if pending.is_move and not self._queues.waiting(match.id, 1):
                return self.group_commit.write(match, pending)
            snapshot = self._attempt(Snapshot(match), pending, None)
        except Refusal:
            return None
        return snapshot if snapshot and snapshot.entry else None

    def _attempt(
        self, current: Snapshot, pending: PendingStep, session: Session | None
    ) -> Snapshot | None:
        """Decide and write. None means that the caller must reload the match and try again."""
        if current.repeated:
            return current
        step = decide_step(self._catalogue, current.match, pending, timestamps.now())
        if not step:
            return current
        snapshot, was_overdue_deadline = self._write(step, session), step.pending is not pending
        return None if was_overdue_deadline else snapshot

    def _write(self, step: DecidedStep, session: Session | None) -> Snapshot | None:
        """None if the swap was lost."""
        if session:
            snapshots = self._transactions.write_in(session, [step])
            return snapshots[0] if snapshots else None
        if needs_transaction(step.change):
            return self._transactions.write(step)
        return self.group_commit.write(step.change.before, step.pending, step)

    def _committed(self, change: Change, snapshot: Snapshot) -> None:
        self._feeds.publish(change.before, snapshot)
        for watcher in self.watchers:
            watcher(change)

    def create(self, decide: Callable[[], Change], key: Key | None) -> Snapshot:
        """Write a new match, and return after its commit. A repeated key gets the first match."""
        if key and (earlier := self._repository.created_with(key)):
            return earlier
        if snapshot := self._transactions.write(DecidedStep(PendingStep(_no_step, key), decide())):
            return snapshot
        # Nobody else can see the new row, so only a rival with the same key can beat the swap.
        if key and (earlier := self._repository.created_with(key)):
            return earlier
        raise Unavailable("match_busy", "The match could not be created. Try again.")

    # The rest is for a caller who has rows of its own to write in the same transaction.

    def open(self, session: Session, change: Change) -> Snapshot:
        """Write a new match in the caller's transaction."""
        return self.open_all(session, [change])[0]

    def open_all(self, session: Session, changes: Sequence[Change]) -> list[Snapshot]:
        """Write new matches together. With over 200 seats, their messages won't fit a NOTIFY."""
        steps = [DecidedStep(PendingStep(_no_step), change) for change in changes]
        snapshots = self._transactions.write_in(session, steps)
        assert snapshots is not None  # Nobody else can see the new rows.
        return snapshots

    def change_in(self, session: Session, match_id: str, decide: Decide) -> Snapshot:
        """Take a step in the caller's transaction, which then holds the match's row lock."""
        return self._change_locked(session, match_id, PendingStep(decide))

    def lock(self, session: Session, match_id: str) -> Match:
        """The current match, which nobody else can change until the caller commits."""
        return self.change_in(session, match_id, _no_step).match

    def change_ended(self, session: Session, match_ids: Sequence[str], decide: Decide) -> list[str]:
        """Take a step in each of many finished or cancelled matches, without effects.

        Returns the ids of the matches whose records can't be read.
        """
        matches, unreadable = self._repository.lock_many(session, match_ids)
        decided = [decide(match, max(timestamps.now(), match.at)) for match in matches]
        changes = [change for change in decided if change]
        swaps = [swap_for([DecidedStep(PendingStep(decide), change)]) for change in changes]
        for start in range(0, len(swaps), SWAPS_PER_STATEMENT):
            swap_in_transaction(session.connection(), swaps[start : start + SWAPS_PER_STATEMENT])
        for change in changes:
            snapshot = Snapshot(change.match, change.entry)
            after_commit(session, partial(self._committed, change, snapshot))
        record_steps_after_end(session, [change.match.id for change in changes])
        return unreadable

    def _change_locked(self, session: Session, match_id: str, pending: PendingStep) -> Snapshot:
        current = Snapshot(self._repository.lock(session, match_id))
        for tries in range(LOCKED_TRIES):
            if tries or pending.key:  # Only a statement begun after the wait sees a rival's key.
                current = self._repository.load_with_key(match_id, pending.key, session)
            if snapshot := self._attempt(current, pending, session):
                return snapshot
        raise Unavailable("match_busy", "The match is busy. Try again.")


def _no_step(match: Match, now: float) -> None:
    return None
