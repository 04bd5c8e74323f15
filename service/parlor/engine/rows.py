"""Turning decided steps into the rows that one swap writes."""

from collections.abc import Sequence

from parlor.engine.queues import DecidedStep
from parlor.matches.notices import notices_of
from parlor.matches.record import Match
from parlor.matches.timed_steps import has_clock, next_due
from parlor.sdk.wire import pack
from parlor.store.pubsub import INBOX, MATCH
from parlor.store.swap import NewMatchRow, StepColumns, Swap
from parlor.timestamps import to_datetime


def new_row(match: Match) -> NewMatchRow:
    created_at = to_datetime(match.created_at)
    return NewMatchRow(match.id, match.game, match.app_id, match.invite_code, created_at)


def swap_for(steps: Sequence[DecidedStep]) -> Swap:
    """For steps that follow one another in one match."""
    before, after = steps[0].change.before, steps[-1].change.match
    columns, entries, messages = [], [], []
    for step in steps:
        columns.append(last := _columns(step))
        messages.append(last.messages)
        entries.append(pack(step.change.entry))
    last.expected_version, last.expected_step_id = before.version, before.step_id
    last.step_id = after.step_id
    return Swap(after.id, columns, pack(after), entries, " ".join(messages))


def _columns(step: DecidedStep) -> StepColumns:
    pending, change, match = step.pending, step.change, step.change.match
    is_untimed = not has_clock(change.before) and not has_clock(match)
    # The scheduler keeps its lease on `wake_at` until it has taken all its steps.
    keeps_wake_at = pending.timed or (is_untimed and change.entry.cause.kind == "move")
    columns = StepColumns(
        id=match.id,
        version=match.version,
        status=match.status,
        visibility=match.visibility,
        to_act=match.position.to_act if match.position else (),
        wake_at=None if keeps_wake_at else next_due(match),
        last_event_id=match.last_event_id,
        messages=f"{MATCH}:{match.id}:{match.version}",
    )
    if notices := notices_of(change):
        columns.notices = notices
        for notice in notices:
            if (message := f" {INBOX}:{notice.player_id}") not in columns.messages:
                columns.messages += message
    if key := pending.key:
        columns.owner, columns.key, columns.fingerprint = key.owner, key.key, key.fingerprint
    return columns
