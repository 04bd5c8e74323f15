"""The rules that every game shares: turn clocks, timeouts, leaving, the step cap, bots' pauses.

The service and the conformance kit both play through this, so the kit proves what is served.
"""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace

from parlor.sdk.actions import Move
from parlor.sdk.events import Event, Left, TimedOut
from parlor.sdk.game import AnyGame
from parlor.sdk.position import Position, Terms
from parlor.sdk.random import Random
from parlor.sdk.values import Bot, Level, Result, Step, Table, put

TIMEOUTS_TO_LEAVE = 3
LATE_LOOK_SECONDS = 0.5
"""A bot whose pause has just ended may not have been asked yet, so a person's move keeps it."""
STAND_IN: Level = "medium"

AnyPosition = Position[Any]


@dataclass(frozen=True)
class Finished(Event):
    """The match is over."""

    result: Result


Ruling = tuple[AnyPosition, Sequence[Event]]


@dataclass(slots=True)
class Referee:
    game: AnyGame
    terms: Terms

    def start(self, bots: Sequence[Level | None], now: float) -> Ruling:
        seats = self.terms.seats
        blank = Position(
            None, 0, 0, (), None, None, (0,) * seats, (), tuple(bots), (None,) * seats, None
        )
        table = self._table(blank, now)
        return self._settle(blank, self.game.setup(self.terms.options, table), table)

    def move(self, at: AnyPosition, seat: int, move: Move, now: float) -> Ruling:
        table = self._table(at, now)
        step = self.game.apply(at.state, seat, move, table)
        if at.timeouts[seat]:
            at = replace(at, timeouts=put(at.timeouts, seat, 0))
        played = step.counted and seat in at.to_act
        return self._settle(at, step, table, played, by_person=not at.bots[seat])

    def force(self, at: AnyPosition, seat: int, now: float) -> Ruling:
        """Move for a bot that found no move on its turn."""
        table = self._table(at, now)
        return self._settle(at, self.game.timeout(at.state, seat, table), table, played=True)

    def expire(self, at: AnyPosition, now: float) -> Ruling:
        """Apply the deadline. The next one runs from `now`, so an outage costs one turn at most."""
        table = self._table(at, now)
        if at.deadline == at.game_deadline:
            return self._settle(at, self.game.on_deadline(at.state, table), table)
        state, absent = at.state, []
        events: list[Event] = []
        for seat in at.to_act:
            if (
                not at.bots[seat]
                and seat in self.game.to_act(state)
                and not self.game.result(state)
            ):
                step = self.game.timeout(state, seat, table)
                state = step.state
                events += [TimedOut(seat=seat), *step.events]
                absent.append(seat)
        return self._settle(at, Step(state, events, absent=absent), table, played=True)

    def leave(self, at: AnyPosition, seat: int, now: float) -> Ruling:
        table = self._table(at, now)
        at, step = self._unseat(at, Step(at.state, counted=False), [seat], "resigned", table)
        return self._settle(at, step, table)

    def abandon(self, at: AnyPosition) -> Ruling:
        """End a match that nobody is playing. The people whom it waited on lose."""
        absent = tuple(seat for seat in at.to_act if not at.bots[seat])
        at = replace(at, left=at.left + absent)
        standing = dataclasses.replace(self.game.standing(at.state), reason="abandoned")
        events = [Left("abandoned", seat=seat) for seat in absent]
        return self._finish(at, standing, events)

    def bot_move(self, at: AnyPosition, seat: int) -> Move | None:
        return self.game.bot(self.game.view(at.state, seat), self._bot(at, seat, "bot"))

    def bots_in_order(self, at: AnyPosition, now: float) -> Sequence[int]:
        """The bots that are due, quickest first, with ties by lot."""
        lots = Random(self.terms.seed, f"order/{at.steps}").shuffled(at.bots_due(now))
        return sorted(lots, key=lambda seat: at.bots_ready[seat] or 0)

    def _table(self, at: AnyPosition, now: float) -> Table:
        wait = self.terms.clock.call_seconds
        random = Random(self.terms.seed, at.steps)
        return Table(
            self.terms.seats, now, random, self.game.call_seconds if wait is None else wait
        )

    def _bot(self, at: AnyPosition, seat: int, purpose: str) -> Bot[Any]:
        random = Random(self.terms.seed, f"{purpose}/{at.steps}/{seat}")
        return Bot(seat, at.bots[seat] or STAND_IN, self.terms.options, random)

    def _settle(
        self,
        at: AnyPosition,
        step: Step[Any],
        table: Table,
        played: bool = False,
        by_person: bool = False,
    ) -> Ruling:
        """Work out the position after a step. `played`: a seat that was waited on has played."""
        if step.absent:
            at, step = self._count_timeouts(at, step, table)
        game, state = self.game, step.state
        counted = at.counted + step.counted
        if result := game.result(state) or self._forced_result(at, state, counted):
            return self._finish(replace(at, state=state, counted=counted), result, step.events)
        to_act = tuple(game.to_act(state))
        new_turn = to_act != at.to_act
        turn_ends, limit = at.turn_ends, self.terms.clock.turn_seconds
        if limit is None or all(at.bots[seat] for seat in to_act):
            turn_ends = None
        elif played or new_turn:
            turn_ends = table.now + limit
        ready = at.bots_ready
        if any(at.bots):
            running_at = math.inf if new_turn else table.now - by_person * LATE_LOOK_SECONDS
            ready = self._pauses(at, state, table.now, running_at)
        after = Position(
            state=state,
            steps=at.steps + 1,
            counted=counted,
            to_act=to_act,
            turn_ends=turn_ends,
            game_deadline=game.deadline(state),
            timeouts=at.timeouts,
            left=at.left,
            bots=at.bots,
            bots_ready=ready,
            result=None,
        )
        return after, step.events

    def _pauses(
        self, at: AnyPosition, state: Any, now: float, running_at: float
    ) -> tuple[float | None, ...]:
        """A pause under way runs on through others' moves, or a busy table would starve a bot."""

        def ready(seat: int, pending: float | None) -> float | None:
            if not at.bots[seat] or not self.game.actions(state, seat):
                return None
            if pending is not None and pending > running_at:
                return pending
            usual = self.terms.clock.bot_seconds
            return now + (usual and usual * self.game.bot_pause(self._bot(at, seat, "pause")))

        return tuple(ready(seat, pending) for seat, pending in enumerate(at.bots_ready))

    def _count_timeouts(
        self, at: AnyPosition, step: Step[Any], table: Table
    ) -> tuple[AnyPosition, Step[Any]]:
        people = [seat for seat in step.absent if not at.bots[seat]]
        timeouts = tuple(count + (seat in people) for seat, count in enumerate(at.timeouts))
        if self.game.result(step.state):
            return at, step
        gone = [seat for seat in people if timeouts[seat] >= TIMEOUTS_TO_LEAVE]
        return self._unseat(replace(at, timeouts=timeouts), step, gone, "timed_out", table)

    def _unseat(
        self, at: AnyPosition, step: Step[Any], seats: Iterable[int], reason: str, table: Table
    ) -> tuple[AnyPosition, Step[Any]]:
        for seat in seats:
            tidied = self.game.leave(step.state, seat, table)
            events = [*step.events, Left(reason, seat=seat), *tidied.events]
            step = Step(tidied.state, events, step.counted)
            at = replace(at, left=(*at.left, seat), bots=put(at.bots, seat, STAND_IN))
        return at, step

    def _forced_result(self, at: AnyPosition, state: Any, counted: int) -> Result | None:
        if at.left and (len(at.left) >= self.terms.seats - 1 or all(at.bots)):
            standing = self.game.standing(state)
            return Result(standing.winners or at.left, standing.scores, "resigned")
        return self.game.standing(state) if counted >= self.game.step_cap else None

    def _finish(self, at: AnyPosition, result: Result, events: Sequence[Event]) -> Ruling:
        """A leaver never wins: if only leavers would, the best of the others do."""
        winners = [seat for seat in result.winners if seat not in at.left]
        if result.winners and not winners:
            stayed = {s: score for s, score in enumerate(result.scores) if s not in at.left}
            winners = [seat for seat, score in stayed.items() if score == max(stayed.values())]
        result = dataclasses.replace(result, winners=tuple(winners))
        over = replace(
            at,
            steps=at.steps + 1,
            to_act=(),
            turn_ends=None,
            game_deadline=None,
            bots_ready=(None,) * self.terms.seats,
            result=result,
        )
        return over, [*events, Finished(result)]
