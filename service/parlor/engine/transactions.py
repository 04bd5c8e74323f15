"""Writing steps that commit together with rows of other tables.

A step that changes a match's status, people, terms or result has effects: functions of the features
that run in its transaction. A transaction costs the worker as much as several moves, so steps that
arrive while one is open share the next.
"""

from collections.abc import Callable, Sequence
from functools import partial

from cachetools import TTLCache
from psycopg.errors import DeadlockDetected, LockNotAvailable
from sqlalchemy.exc import DBAPIError, IntegrityError
from sqlalchemy.orm import Session

from parlor.engine.members import record_steps_after_end
from parlor.engine.queues import DecidedStep
from parlor.engine.rows import new_row, swap_for
from parlor.engine.snapshot import Snapshot
from parlor.matches.log import Change
from parlor.sdk import Refusal
from parlor.store.batching import Batcher
from parlor.store.database import Database, after_commit
from parlor.store.pubsub import MOST_MESSAGES
from parlor.store.swap import swap_in_transaction

Effect = Callable[[Session, Sequence[Change]], object]

REFUSED_SECONDS = 60


class _SwapLost(Exception):
    """It rolls the transaction back, because other swaps or a new match's row may be written."""


class StepTransactions:
    def __init__(self, database: Database, on_commit: Callable[[Change, Snapshot], object]) -> None:
        self._database, self._on_commit = database, on_commit
        self._shared = Batcher(self._write_together)
        self._lately_refused: TTLCache[str, None] = TTLCache(maxsize=10_000, ttl=REFUSED_SECONDS)
        """Players whose steps go alone, or repeating a refused one would spoil every batch."""
        self.effects: list[Effect] = []
        """Each is given the steps of a transaction that `has_effects`, and may refuse them."""

    def write(self, step: DecidedStep) -> Snapshot | None:
        """Return after the commit. None if the swap was lost."""
        players = step.change.match.player_ids
        may_share = not any(player in self._lately_refused for player in players)
        if may_share and (snapshot := self._shared.get(step)):
            return snapshot
        try:
            return self._commit([step], is_shared=False)[step]
        except Refusal:
            self._lately_refused.update(dict.fromkeys(players))
            raise
        except (_SwapLost, IntegrityError):  # The second if its idempotency key was used meanwhile.
            return None

    def write_in(
        self, session: Session, steps: Sequence[DecidedStep], is_shared: bool = False
    ) -> list[Snapshot] | None:
        """In the caller's transaction. None if any swap was lost. No two may share a player."""
        changes = [step.change for step in steps]
        with_effects = list(filter(has_effects, changes))
        # Notices and effects each lock some of the players. Taken one by one, in whatever order,
        # those locks could deadlock, so all are taken first.
        players = {each for change in with_effects for each in change.match.player_ids}
        swaps = [swap_for([step]) for step in steps]
        rows = [new_row(change.match) for change in changes if not change.before.version]
        if not swap_in_transaction(session.connection(), swaps, players, rows, is_shared):
            return None
        if ended := [change.match.id for change in changes if not change.before.is_open]:
            record_steps_after_end(session, ended)
        for effect in self.effects if with_effects else ():
            effect(session, with_effects)
        snapshots = [Snapshot(change.match, change.entry) for change in changes]
        for change, snapshot in zip(changes, snapshots, strict=True):
            after_commit(session, partial(self._on_commit, change, snapshot))
        return snapshots

    def _write_together(self, waiting: Sequence[DecidedStep]) -> dict[DecidedStep, Snapshot]:
        """Any step that is missing from the result then tries a transaction of its own.

        So one step's refusal, or its long wait for a lock, does not become the others'.
        """
        try:
            return self._commit(_independent(waiting), is_shared=True)
        except (_SwapLost, Refusal, IntegrityError):
            return {}
        except DBAPIError as error:
            if isinstance(error.orig, LockNotAvailable | DeadlockDetected):
                return {}
            raise

    def _commit(self, steps: Sequence[DecidedStep], is_shared: bool) -> dict[DecidedStep, Snapshot]:
        with self._database.transaction() as session:
            if not (snapshots := self.write_in(session, steps, is_shared)):
                raise _SwapLost
        return dict(zip(steps, snapshots, strict=True))


def needs_transaction(change: Change) -> bool:
    """A step after a match's end has no effects, but its members' rows record its time."""
    return not change.before.is_open or has_effects(change)


def has_effects(change: Change) -> bool:
    """Whether the step changes the match's status, people, terms or result."""
    before, after = change.before, change.match
    return (
        before.status != after.status
        or before.seats is not after.seats
        or before.host_id != after.host_id
        or before.left != after.left
        or change.entry.cause.kind in ("amend", "void")
    )


def _independent(steps: Sequence[DecidedStep]) -> list[DecidedStep]:
    """Those that share no player with an earlier one, as far as their messages fit one NOTIFY."""
    chosen: list[DecidedStep] = []
    taken: set[str] = set()
    for step in steps:
        players = step.change.before.player_ids | step.change.match.player_ids
        if taken.isdisjoint(players) and len(chosen) + len(taken) + len(players) < MOST_MESSAGES:
            chosen.append(step)
            taken |= players
    return chosen
