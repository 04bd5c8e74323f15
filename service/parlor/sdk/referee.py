"""The rules that every game shares: clocks, timeouts, leaving, draws, the step cap, bots' pauses.

The service and the conformance kit both play through this, so the kit tests what is served.
"""

import dataclasses
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from msgspec.structs import replace

from parlor.sdk import clocks, lapses
from parlor.sdk.actions import Move
from parlor.sdk.bots import choose_move
from parlor.sdk.events import DrawOfferMade, DrawOfferWithdrawn, Event, Left, TimedOut
from parlor.sdk.game import AnyGame
from parlor.sdk.position import LATEST_DEADLINE, LeaveReason, Position, Terms
from parlor.sdk.position import AnyPosition as AnyPosition
from parlor.sdk.random import Random
from parlor.sdk.refusals import NotNow
from parlor.sdk.results import Sides, checked
from parlor.sdk.values import Bot, Level, Result, Step, Table, put

DRAW_OFFERS_PER_SEAT = 5
BOT_GRACE_SECONDS = 0.5
"""A bot whose pause ended this recently may not have been asked for its move yet. A person's move
does not make it pause again."""
STAND_IN_LEVEL: Level = "medium"
"""The level of the bot that takes a leaver's seat."""
STAND_IN_SECONDS_UNDER_A_BANK = 1


@dataclass(frozen=True)
class Finished(Event):
    """The match is over."""

    result: Result


Ruling = tuple[AnyPosition, Sequence[Event]]
"""The position after a step, and the step's events."""


@dataclass(slots=True)
class Referee:
    game: AnyGame
    terms: Terms
    sides: Sides = field(init=False)
    _is_version_1: bool = field(init=False)
    _call_seconds: float = field(init=False)

    def __post_init__(self) -> None:
        seats, chosen = self.terms.seats, self.terms.clock.call_seconds
        self._is_version_1 = self.terms.referee_version == 1
        self._call_seconds = self.game.call_seconds if chosen is None else chosen
        if self._is_version_1:
            self.sides = Sides(tuple(range(seats)))
        else:
            self.sides = Sides.of(self.game, seats, self.terms.options)

    def start(self, bots: Sequence[Level | None], now: float) -> Ruling:
        seats, bank = self.terms.seats, self.terms.clock.bank_seconds
        before_the_deal = Position(
            state=None,
            steps=0,
            counted=0,
            to_act=(),
            turn_ends=None,
            game_deadline=None,
            timeouts=(0,) * seats,
            left=(),
            bots=tuple(bots),
            bots_ready=(None,) * seats,
            result=None,
            banks=() if bank is None or self._is_version_1 else (float(bank),) * seats,
        )
        table = self._table(before_the_deal, now)
        return self._advance(before_the_deal, self.game.setup(self.terms.options, table), table)

    def move(self, at: AnyPosition, seat: int, move: Move, now: float) -> Ruling:
        table = self._table(at, now)
        step = self.game.apply(at.state, seat, move, table)
        if at.timeouts[seat]:
            at = replace(at, timeouts=put(at.timeouts, seat, 0))
        person = None if at.bots[seat] else seat
        if person is not None and seat not in at.acted:
            at = replace(at, acted=tuple(sorted((*at.acted, seat))))
        played = [seat] if step.counted and seat in at.to_act else []
        return self._advance(at, step, table, played, person)

    def force(self, at: AnyPosition, seat: int, now: float) -> Ruling:
        """Move for a bot that found no move on its turn."""
        table = self._table(at, now)
        return self._advance(at, self.game.timeout(at.state, seat, table), table, [seat])

    def expire(self, at: AnyPosition, now: float) -> Ruling:
        """Apply the earliest deadline. A turn that starts here is timed from `now`, so a server
        that was down does not time out one turn after another."""
        table, clock = self._table(at, now), self.terms.clock
        if at.deadline == at.game_deadline:
            return self._advance(at, self.game.on_deadline(at.state, table), table)
        late = [s for s in at.to_act if clocks.seat_deadline(at, clock, s) == at.turn_ends]
        if out_of_time := [seat for seat in late if clocks.bank_runs_out(at, clock, seat)]:
            return self._leave(at, out_of_time, "timed_out", table)
        state, absent = at.state, []
        events: list[Event] = []
        for seat in late:
            if seat in self.game.to_act(state) and not self.game.result(state):
                step = self.game.timeout(state, seat, table)
                state = step.state
                events += [TimedOut(seat=seat), *step.events]
                absent.append(seat)
        return self._advance(at, Step(state, events, absent=absent), table, late)

    def leave(
        self, at: AnyPosition, seat: int, now: float, reason: LeaveReason = "resigned"
    ) -> Ruling:
        return self._leave(at, [seat], reason, self._table(at, now))

    def abandon(self, at: AnyPosition, now: float) -> Ruling:
        """End a match that nobody is playing. The people whom it waited on lose, as do their
        partners: otherwise a team that was ahead could win by never moving again."""
        absent = tuple(seat for seat in at.to_act if not at.bots[seat])
        table = self._table(at, now)
        events: list[Event] = []
        for seat in absent:
            step = Step(at.state) if self._is_version_1 else self.game.leave(at.state, seat, table)
            events += [Left("abandoned", seat=seat), *step.events]
            left, left_by = (*at.left, seat), (*at.left_by, "timed_out")
            at = replace(at, state=step.state, left=left, left_by=left_by)
        standing = self._standing(at.state)
        if self._is_version_1:
            leaders = standing.winners
        else:
            leaders = () if self.sides.is_cooperative else standing.winners or absent
        result = Result(leaders, standing.scores, "abandoned")
        return self._finish(at, result, events, also_losing=self.sides.with_partners(absent))

    def offer_draw(self, at: AnyPosition, seat: int) -> Ruling:
        """An offer stands until it is withdrawn or somebody leaves. It affects no clock.

        When every person has offered, all who stayed share the win. If those people are all on one
        side, no opponent has agreed to anything, so the match ends with no winner.
        """
        made = at.draw_offers_made or (0,) * self.terms.seats
        if seat in at.draw_offers:
            raise NotNow("draw_already_offered", "You have already offered a draw.")
        offers = tuple(sorted((*at.draw_offers, seat)))
        events = [DrawOfferMade(seat=seat)]
        if set(offers) >= set(at.people):
            everyone = tuple(range(self.terms.seats)) if self.sides.count(offers) > 1 else ()
            result = Result(everyone, self._standing(at.state).scores, "agreed")
            return self._finish(at, result, events)
        if made[seat] >= DRAW_OFFERS_PER_SEAT:
            detail = f"You may offer a draw {DRAW_OFFERS_PER_SEAT} times in a match."
            raise NotNow("too_many_draw_offers", detail)
        made = put(made, seat, made[seat] + 1)
        return replace(at, draw_offers=offers, draw_offers_made=made), events

    def withdraw_draw(self, at: AnyPosition, seat: int) -> Ruling:
        if seat not in at.draw_offers:
            raise NotNow("no_draw_offer", "You have no offer of a draw to withdraw.")
        offers = tuple(other for other in at.draw_offers if other != seat)
        return replace(at, draw_offers=offers), [DrawOfferWithdrawn(seat=seat)]

    def bot_move(self, at: AnyPosition, seat: int) -> Move | None:
        me = self._bot(at, seat, "bot")
        return choose_move(self.game, at.state, me, self.sides, self._call_seconds)

    def bots_in_order(self, at: AnyPosition, now: float) -> Sequence[int]:
        """The bots that are due, quickest first, with ties by lot."""
        lots = Random(self.terms.seed, f"order/{at.steps}").shuffled(at.bots_due(now))
        return sorted(lots, key=lambda seat: at.bots_ready[seat] or 0)

    def _table(self, at: AnyPosition, now: float) -> Table:
        return Table(self.terms.seats, now, Random(self.terms.seed, at.steps), self._call_seconds)

    def _bot(self, at: AnyPosition, seat: int, purpose: str) -> Bot[Any]:
        random = Random(self.terms.seed, f"{purpose}/{at.steps}/{seat}")
        return Bot(seat, at.bots[seat] or STAND_IN_LEVEL, self.terms.options, random)

    def _advance(
        self,
        at: AnyPosition,
        step: Step[Any],
        table: Table,
        played: Sequence[int] = (),
        person: int | None = None,
    ) -> Ruling:
        """Work out the position after a step of the game.

        `played` are the seats that were waited on and whose play this was. `person` is the seat
        that moved, if a person made the move.
        """
        if step.absent:
            at, step = self._count_timeouts(at, step, table)
        game, state, clock = self.game, step.state, self.terms.clock
        counted = at.counted + step.counted
        if result := game.result(state):
            result = checked(result, game, "result", self.terms.seats)
        else:
            result = self._forced_result(at, state, counted)
        waited_on, to_act = at.to_act, () if result else tuple(game.to_act(state))
        if self._is_version_1:
            at = clocks.run_table_clock(at, clock, to_act, table.now, played)
        else:
            finished_turn = None
            if person is not None and step.counted and self._ends_turn(person, waited_on, to_act):
                at, finished_turn = lapses.record_turn(at, person, timed_out=False), person
            at = clocks.run_clocks(at, clock, to_act, table.now, played, finished_turn)
        if result:
            return self._finish(replace(at, state=state, counted=counted), result, step.events)
        ready = at.bots_ready
        if any(at.bots):
            grace = 0 if person is None else BOT_GRACE_SECONDS
            keep_after = table.now - grace if to_act == waited_on else math.inf
            ready = self._bots_ready(at, state, table.now, keep_after)
        after = replace(
            at,
            state=state,
            steps=at.steps + 1,
            counted=counted,
            game_deadline=self._game_deadline(state),
            bots_ready=ready,
        )
        return after, step.events

    def _game_deadline(self, state: Any) -> float | None:
        deadline = self.game.deadline(state)
        if deadline is None:
            return None
        if type(deadline) in (int, float) and 0 <= deadline <= LATEST_DEADLINE:
            return deadline
        raise ValueError(
            f"{type(self.game).__name__}.deadline gave {deadline!r}. "
            "Return a time in seconds, such as `table.now + 30`, or None for no deadline."
        )

    def _ends_turn(self, seat: int, waited_on: tuple[int, ...], to_act: tuple[int, ...]) -> bool:
        """A move ends a turn unless it was made out of turn, or the others must go on waiting for
        this seat alone. Where nobody is waited on, or there is one seat, each move is a turn."""
        if waited_on and seat not in waited_on:
            return False
        return self.terms.seats == 1 or not waited_on == to_act == (seat,)

    def _bots_ready(
        self, at: AnyPosition, state: Any, now: float, keep_after: float
    ) -> tuple[float | None, ...]:
        """When each bot is next asked. A pause that ends after `keep_after` is kept: if every move
        restarted the pauses, a bot at a busy table would never get to move."""

        def ready(seat: int, pending: float | None) -> float | None:
            if not at.bots[seat] or not self.game.actions(state, seat):
                return None
            if pending is not None and pending > keep_after:
                return pending
            usual = self._usual_pause(at, seat)
            return now + (usual and usual * self.game.bot_pause(self._bot(at, seat, "pause")))

        return tuple(ready(seat, pending) for seat, pending in enumerate(at.bots_ready))

    def _usual_pause(self, at: AnyPosition, seat: int) -> float:
        """A leaver's bot keeps to the people's pace. Otherwise a host could set a pause of an hour,
        which means nothing while no bot is seated, and stall a timed match by resigning."""
        clock = self.terms.clock
        if seat not in at.left or self._is_version_1:
            return clock.bot_seconds
        under_a_bank = STAND_IN_SECONDS_UNDER_A_BANK if clock.bank_seconds else math.inf
        return min(clock.bot_seconds, clock.turn_seconds or math.inf, under_a_bank)

    def _count_timeouts(
        self, at: AnyPosition, step: Step[Any], table: Table
    ) -> tuple[AnyPosition, Step[Any]]:
        if self.game.result(step.state):
            return at, step
        people = [seat for seat in dict.fromkeys(step.absent) if not at.bots[seat]]
        for seat in people:
            at = replace(at, timeouts=put(at.timeouts, seat, at.timeouts[seat] + 1))
            if not self._is_version_1:
                at = lapses.record_turn(at, seat, timed_out=True)
        leaving = [seat for seat in people if lapses.has_lapsed_too_often(at, seat)]
        return self._give_to_bots(at, step, leaving, "timed_out", table)

    def _leave(
        self, at: AnyPosition, seats: Iterable[int], reason: LeaveReason, table: Table
    ) -> Ruling:
        at, step = self._give_to_bots(at, Step(at.state, counted=False), seats, reason, table)
        return self._advance(at, step, table)

    def _give_to_bots(
        self,
        at: AnyPosition,
        step: Step[Any],
        seats: Iterable[int],
        reason: LeaveReason,
        table: Table,
    ) -> tuple[AnyPosition, Step[Any]]:
        for seat in seats:
            tidied = self.game.leave(step.state, seat, table)
            events = [*step.events, Left(reason, seat=seat), *tidied.events]
            step = Step(tidied.state, events, step.counted)
            at = replace(
                clocks.stop_bank(at, self.terms.clock, seat, table.now),
                left=(*at.left, seat),
                left_by=(*at.left_by, reason),
                bots=put(at.bots, seat, STAND_IN_LEVEL),
                draw_offers=(),
            )
        return at, step

    def _forced_result(self, at: AnyPosition, state: Any, counted: int) -> Result | None:
        """The result if no person is left, one side has outlasted the others, or the step cap is
        reached. A co-operative game goes on while one person stays, and is lost when none does."""
        if at.left:
            stayed = [seat for seat in range(self.terms.seats) if seat not in at.left]
            cooperative = self.sides.is_cooperative
            if not at.people or (self.sides.count(stayed) == 1 and not cooperative):
                standing = self._standing(state)
                reason = "resigned" if self._is_version_1 else at.left_by[-1]
                leaders = () if cooperative else standing.winners or at.left
                return Result(leaders, standing.scores, reason)
        return self._standing(state) if counted >= self.game.step_cap else None

    def _standing(self, state: Any) -> Result:
        return checked(self.game.standing(state), self.game, "standing", self.terms.seats)

    def _finish(
        self,
        at: AnyPosition,
        result: Result,
        events: Sequence[Event],
        also_losing: Sequence[int] = (),
    ) -> Ruling:
        """End the match. A leaver never wins."""
        winners = self.sides.winners(result, losers={*at.left, *also_losing})
        result = dataclasses.replace(result, winners=winners)
        over = replace(
            at,
            steps=at.steps + 1,
            to_act=(),
            turn_ends=None,
            game_deadline=None,
            bots_ready=(None,) * self.terms.seats,
            result=result,
            waiting_since=(),
            draw_offers=(),
        )
        return over, [*events, Finished(result)]
