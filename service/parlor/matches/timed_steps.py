"""The steps that no request asks for: deadlines, bots' moves, reminders and expiry."""

import logging
import math

from parlor.errors import GameFailed
from parlor.matches import bots, lobby, play
from parlor.matches.bots import BotDecision
from parlor.matches.events import Expiring, StepFailed, TurnExpiring
from parlor.matches.log import Cause, Change, side_step, step
from parlor.matches.plugin_calls import plugin_errors
from parlor.matches.record import Match
from parlor.sdk import Event, Refusal
from parlor.sdk.clocks import seat_deadline
from parlor.sdk.game import AnyGame
from parlor.sdk.position import DAY

log = logging.getLogger(__name__)

FIRST_RETRY_SECONDS = 5
"""After a plugin fails at a timed step. The wait doubles with each further failure."""
REMINDER_SHARE = 1 / 4
"""Players are reminded of a time limit when this share of it is left, and at most a day ahead."""
SHORTEST_REMINDED_TURN_SECONDS = 60


def next_due(match: Match, bots_asked_at: float = -math.inf) -> float | None:
    """When the match next needs a timed step. Bots that were ready by `bots_asked_at` passed."""
    if (due := match.expires_at) is None:
        return None
    if reminder := _next_reminder(match, due):
        due = min(due, reminder[0])
    if (position := match.position) and (position.deadline or any(position.bots_ready)):
        times = [ready for ready in position.bots_ready if ready and ready > bots_asked_at]
        if deadline := position.deadline:
            times.append(deadline)
        if times:
            due = min(due, max(min(times), _retry_at(match)))
    return due


def has_clock(match: Match) -> bool:
    """Whether it has a deadline or a bot. While it has neither, a move only delays its expiry."""
    position = match.position
    return bool(position and (position.deadline or any(position.bots)))


def has_bots_due(match: Match, now: float) -> bool:
    return bool(match.position and match.position.bots_due(now)) and now >= _retry_at(match)


def next_step(
    match: Match, game: AnyGame, decision: BotDecision | None, now: float
) -> Change | None:
    """The step that is due, if any. Bots come before a deadline that passed after they were ready.

    The bots have been asked beforehand, in another process. If the match has since changed so that
    their `decision` no longer holds, there is no step, and the caller asks them again.
    """
    if has_bots_due(match, now):
        if not decision:
            return None
        try:
            if change := bots.step_for(match, game, decision, now):
                return change
        except Refusal as refusal:
            return _record_failure(match, refusal, now)
        if not bots.all_passed(match, decision, now):
            return None
    return overdue(match, game, now) or _remind(match, now)


def overdue(match: Match, game: AnyGame, now: float) -> Change | None:
    """The step for a deadline or an expiry that has passed. It comes before any request's step."""
    if (expires_at := match.expires_at) is None:
        return None
    if match.status == "waiting":
        return lobby.cancel(match, "abandoned", now) if now >= expires_at else None
    position = play.position_of(match)
    deadline = position.deadline
    if deadline is not None and now >= deadline and now >= _retry_at(match):
        try:
            with plugin_errors(game, match.id, "deadline"):
                ruling = play.referee_of(match, game).expire(position, now)
                return play.step_for_ruling(match, game, now, Cause("deadline"), ruling)
        except Refusal as refusal:
            return _record_failure(match, refusal, now)
    return _abandon(match, game, now) if now >= expires_at else None


def _abandon(match: Match, game: AnyGame, now: float) -> Change:
    try:
        with plugin_errors(game, match.id, "abandon"):
            ruling = play.referee_of(match, game).abandon(play.position_of(match), now)
            return play.step_for_ruling(match, game, now, Cause("abandon"), ruling)
    except GameFailed:
        return lobby.cancel(match, "abandoned", now)


def _next_reminder(match: Match, expires_at: float | None) -> tuple[float, float] | None:
    """When to remind the players, and the time limit to remind them of."""
    position = match.position
    if not position or position.deadline is None:
        start, limit = match.active_at, expires_at
    elif position.waiting_since and position.turn_ends:
        start, limit = min(position.waiting_since), position.turn_ends
        if limit - start < SHORTEST_REMINDED_TURN_SECONDS:
            return None
    else:
        return None
    if limit is None or limit == match.reminded_of:
        return None
    return limit - min((limit - start) * REMINDER_SHARE, DAY), limit


def _remind(match: Match, now: float) -> Change | None:
    reminder = _next_reminder(match, match.expires_at)
    if not reminder or now < reminder[0]:
        return None
    limit, position = reminder[1], match.position
    events: list[Event] = [Expiring()]
    if position and limit == position.turn_ends:
        late = [s for s in position.to_act if seat_deadline(position, match.clock, s) == limit]
        events = [TurnExpiring(seat=seat) for seat in late]
    return side_step(match, now, Cause("reminder"), events, reminded_of=limit)


def _record_failure(match: Match, refusal: Refusal, now: float) -> Change:
    """The count is stored in the match, so that every node backs off. People may still move."""
    log.error("A timed step failed in %s match %s: %s", match.game, match.id, refusal.code)
    return step(match, now, Cause("failure"), [StepFailed()], failures=match.failures + 1)


def _retry_at(match: Match) -> float:
    return match.at + FIRST_RETRY_SECONDS * 2.0 ** (match.failures - 1) if match.failures else 0
