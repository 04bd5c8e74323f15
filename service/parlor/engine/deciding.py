"""Deciding which step a match takes next. Nothing here waits or writes."""

from collections.abc import Sequence

from msgspec.structs import replace

from parlor import timestamps
from parlor.engine.queues import DecidedStep, PendingStep
from parlor.engine.transactions import needs_transaction
from parlor.matches import timed_steps
from parlor.matches.catalogue import Catalogue
from parlor.matches.record import Match
from parlor.store.pubsub import MOST_MESSAGES


def decide_step(
    catalogue: Catalogue, match: Match, pending: PendingStep, now: float
) -> DecidedStep | None:
    """The step that was asked for, or in its place, that of a deadline which has passed."""
    now, game = max(now, match.at), catalogue.games.get(match.game)
    if game and not pending.timed and (overdue := timed_steps.overdue(match, game, now)):
        return DecidedStep(replace(pending, key=None), overdue)
    change = pending.decide(match, now)
    return DecidedStep(pending, change) if change else None


def decide_following(
    catalogue: Catalogue, first: DecidedStep, queued: Sequence[PendingStep]
) -> list[DecidedStep]:
    """The queued moves that can share a swap with `first`, each decided on the one before it.

    One that would be refused stays in the queue, because this state has not committed yet.
    """
    match, following, keys = first.change.match, [], [first.pending.key]
    now = timestamps.now()
    # A step may have a notice for every seat, and one swap's messages must fit in one NOTIFY.
    for pending in queued[: max(MOST_MESSAGES // len(match.seats) - 1, 0)]:
        if pending.key and pending.key in keys:
            continue
        keys.append(pending.key)
        try:
            step = None if pending.timed else decide_step(catalogue, match, pending, now)
        except BaseException:  # Whatever a game raises, its own request meets it again.
            continue
        if not step or step.pending is not pending or needs_transaction(step.change):
            break
        following.append(step)
        match = step.change.match
    return following
