"""Turns, the secret note of a fault, the wait, and the call."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from parlor.sdk import (
    Bot,
    Event,
    Exchange,
    Game,
    Illegal,
    Move,
    NotNow,
    Refusal,
    Result,
    Step,
    Table,
    action,
    refuses,
)
from parlor_cards.calls import already_called, stale_call, wait_for_calls, waiting_for_calls
from parlor_cards.faults.attention import ATTENTION
from parlor_cards.faults.shapes import (
    EXPLANATIONS,
    CallFault,
    Fault,
    FaultCalled,
    FaultOptions,
    FaultState,
    FaultView,
    TurnPassed,
)

Options = TypeVar("Options", bound=FaultOptions)
State = TypeVar("State", bound=FaultState)
View = TypeVar("View", bound=FaultView)


class FaultGame(Game[Options, State, View]):
    """A game supplies its cards and its faults. Each of its handlers ends in `conclude`."""

    call_seconds = 2.0

    @abstractmethod
    def plays(self, state: State, seat: int) -> list[str]:
        """The actions open to the seat whose turn it is."""

    @abstractmethod
    def possible(self, state: State, seat: int) -> Iterable[tuple[Move, Fault | None]]:
        """Each move that the cards allow, and its fault. The order must not depend on faults."""

    @abstractmethod
    def forced(self, state: State, seat: int) -> Move:
        """A compulsory move if there is one, or else the least committal."""

    @abstractmethod
    def outcome(self, state: State) -> Result | None:
        """The result as the cards lie, were no call to come."""

    @abstractmethod
    def penalise(self, state: State, offender: int, caller: int) -> Step[State]:
        """The printed penalty."""

    @abstractmethod
    def give(self, state: State, giver: int, to: int) -> Step[State]:
        """Hand over one penalty card, if the giver has any."""

    @abstractmethod
    def shuffle_unseen(self, state: State, seat: int | None, exchange: Exchange) -> State:
        """`disguise`, for the cards."""

    @abstractmethod
    def shows_fault(self, seat: int, record: Sequence[Any]) -> bool:
        """Whether an onlooker can be sure, from these moves of the seat's, that it faulted."""

    @abstractmethod
    def bot_play(self, view: View, me: Bot[Options], careless: bool) -> Move:
        """A careless move is any that the cards allow."""

    def opponents(self, state: State, seat: int) -> tuple[int, ...]:
        return tuple(other for other in range(state.turn.seats) if other != seat)

    def begin_turn(self, state: State, seat: int, table: Table) -> Step[State]:
        return Step(state)

    def conclude(
        self, step: Step[State], seen: object, fault: Fault | None, table: Table, *, last: bool
    ) -> Step[State]:
        """Put a move on record and note its fault. `last`: it ends the turn."""
        state, turn, record = step.state, step.state.turn, step.state.record
        if fault and not turn.faults_called:
            raise Illegal("fault", EXPLANATIONS[fault], fault=fault)
        if turn.phase == "over":
            turn, record = turn.following(self.opponents(state, turn.next_seat)), ()
        if fault and not turn.fault:
            turn = replace(turn, fault=fault)
        state = replace(state, turn=turn, record=(*record, seen))
        if not (last or self.outcome(state)):
            return Step(state, step.events)
        if turn.faults_called and (wait_ends := wait_for_calls(table)):
            waiting = replace(turn, phase="waiting", wait_ends=wait_ends)
            return Step(replace(state, turn=waiting), step.events)
        return self._pass_turn(state, step.events, table)

    @action(CallFault(turn=12))
    @refuses(not_now=["stale_call", "already_called", "not_an_opponent", "no_calls"])
    def call_fault(self, state: State, seat: int, move: CallFault, table: Table) -> Step[State]:
        """Call a fault on the latest turn.

        Each opponent may call once, until the next player moves. A right call brings the penalty
        and ends the turn; a false one costs the caller a card from the accused. Refused at no
        cost with `stale_call`, `already_called`, or `no_calls` when faults are refused.
        """
        turn = state.turn
        if move.turn != turn.number:
            raise stale_call()
        state = replace(state, turn=turn.called_by(seat))
        called = FaultCalled(turn.number, turn.seat, bool(turn.fault), turn.fault, seat=seat)
        if turn.fault:
            step = self.penalise(state, turn.seat, seat)
            if turn.phase != "over":
                step = self._pass_turn(step.state, step.events, table)
        else:
            step = self.give(state, turn.seat, seat)
        return Step(step.state, [called, *step.events], counted=False)

    def _pass_turn(self, state: State, events: Sequence[Event], table: Table) -> Step[State]:
        state = replace(state, turn=replace(state.turn, phase="over", wait_ends=None))
        if self.outcome(state):
            return Step(state, events)
        seat = state.turn.next_seat
        begun = self.begin_turn(state, seat, table)
        return Step(begun.state, [*events, TurnPassed(seat=seat), *begun.events])

    def to_act(self, state: State) -> list[int]:
        mover = state.turn.mover
        return [] if mover is None else [mover]

    def actions(self, state: State, seat: int) -> list[str]:
        plays = self.plays(state, seat) if seat == state.turn.mover else []
        return [*plays, "call-fault"] if seat in state.turn.may_call else plays

    def moves(self, state: State, seat: int) -> Iterator[Move]:
        turn = state.turn
        if seat == turn.mover:
            for move, fault in self.possible(state, seat):
                if turn.faults_called or not fault:
                    yield move
        if seat in turn.may_call:
            yield CallFault(turn.number)

    def closed(self, state: State, seat: int, move: Move) -> Refusal:
        turn = state.turn
        if not isinstance(move, CallFault):
            waiting = turn.phase == "waiting"
            return waiting_for_calls() if waiting else super().closed(state, seat, move)
        if not turn.faults_called:
            return NotNow("no_calls", "Faults are refused in this match, so nobody calls them.")
        if move.turn == turn.number and seat in turn.called:
            return already_called()
        if move.turn == turn.number and seat not in self.opponents(state, turn.seat):
            return NotNow("not_an_opponent", "Only an opponent may call a fault.")
        return stale_call()

    def deadline(self, state: State) -> float | None:
        return state.turn.wait_ends

    def on_deadline(self, state: State, table: Table) -> Step[State]:
        return replace(self._pass_turn(state, (), table), counted=False)

    def timeout(self, state: State, seat: int, table: Table) -> Step[State]:
        events: list[Event] = []
        while state.turn.mover == seat:
            step = self.apply(state, seat, self.forced(state, seat), table)
            state = step.state
            events += step.events
        return Step(state, events)

    def result(self, state: State) -> Result | None:
        return None if state.turn.phase == "waiting" else self.outcome(state)

    def disguise(self, state: State, seat: int | None, exchange: Exchange) -> State:
        flipped = replace(state.turn, fault=None if state.turn.fault else "missed_play")
        return self.shuffle_unseen(replace(state, turn=flipped), seat, exchange)

    def bot(self, view: View, me: Bot[Options]) -> Move | None:
        attention, turn = ATTENTION[me.level], view.turn
        if (
            me.seat in turn.may_call
            and self.shows_fault(turn.seat, attention.remembered(view.record))
            and me.random.chance(attention.catches)
        ):
            return CallFault(turn.number)
        if me.seat != turn.mover:
            return None
        careless = me.options.faults == "called" and me.random.chance(attention.slips)
        return self.bot_play(view, me, careless)
