"""Plugins that misbehave, and a later edition of one."""

import os
from asyncio import CancelledError
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import count

from parlor.sdk import Result, Step, action
from tests.toy import Lay, State, Toy, View

SECRET = "the hidden cards"


def breakdown(state):
    raise KeyError(f"{SECRET}: {state}")


class Unloadable(Toy):
    id = title = "unloadable"

    def __init__(self):
        raise SystemExit("It needs a licence.")


class BadAction(Toy):
    id = title = "bad-action"

    @action(Lay(card=7))
    def lay(self, state, seat, move, table):
        """Lay any card but 98 or 99."""
        if move.card == 98:
            raise CancelledError  # It is not an `Exception`.
        return breakdown(state) if move.card == 99 else super().lay(state, seat, move, table)


class BadView(Toy):
    """Nobody can be shown the table while just one card lies on it."""

    id = title = "bad-view"

    def view(self, state, seat):
        return breakdown(state) if sum(map(len, state.laid)) == 1 else super().view(state, seat)


class BadTimeout(Toy):
    id = title = "bad-timeout"

    def timeout(self, state, seat, table):
        breakdown(state)


class BadBot(Toy):
    id = title = "bad-bot"

    def bot(self, view, me):
        breakdown(view)


class EndlessAction(Toy):
    id = title = "endless-action"

    @action(Lay(card=7))
    def lay(self, state, seat, move, table):
        """Lay any card but 99."""
        while move.card == 99:
            with suppress(Exception):
                sum(range(1000))
        return super().lay(state, seat, move, table)


class EndlessBot(Toy):
    """Its bot never returns while the table is bare."""

    id = title = "endless-bot"

    def bot(self, view, me):
        while not any(view.laid):
            pass
        return super().bot(view, me)


class CrashingBot(Toy):
    id = title = "crashing-bot"

    def bot(self, view, me):
        return super().bot(view, me) if any(view.laid) else os._exit(1)


class Mistyped(Toy):
    """Laying 98 leaves a state that breaks its annotations, and 99 a result that is no result."""

    id = title = "mistyped"

    @action(Lay(card=7))
    def lay(self, state, seat, move, table):
        """Lay a card."""
        if move.card < 98:
            return super().lay(state, seat, move, table)
        return Step(replace(state, turn=0.5) if move.card == 98 else replace(state, deck=()))

    def result(self, state):
        if not state.deck and not any(state.laid):
            return Result((0,), ("won", "lost"), "words")
        return None if state.deck else Result((0, 1), (0.5, 0.5), "draw")


class BadDeadline(Toy):
    """After the first card its deadline is in milliseconds, or with three seats, infinite."""

    id = title = "bad-deadline"

    def deadline(self, state):
        if any(state.laid):
            return 1.8e12 if len(state.hands) == 2 else float("inf")
        return None


class BadTerms(Toy):
    """With three seats it names its teams. It says whether it is rated with a number."""

    id = title = "bad-terms"

    def teams(self, seats, options):
        return ("red", "blue", "red") if seats == 3 else None

    def is_rated(self, options):
        return 1


class Hopeless(BadBot, BadTimeout):
    id = title = "hopeless"


@dataclass(frozen=True, kw_only=True)
class CountingState(State):
    seats: int


class ToyTwo(Toy):
    """Its state has a field that version 1 did not store."""

    rules_version = 2
    state_type = CountingState

    def setup(self, options, table):
        return Step(CountingState(**vars(super().setup(options, table).state), seats=table.seats))

    def upgrade(self, stored, rules_version):
        assert rules_version == 1
        return {**stored, "seats": len(stored["hands"])}

    def to_act(self, state):
        return [state.turn % state.seats]


@dataclass(frozen=True)
class BulkyView(View):
    ballast: str = "x" * 300_000


class Bulky(Toy):
    id = title = "bulky"
    view_type = BulkyView

    def view(self, state, seat):
        return BulkyView(**vars(super().view(state, seat)))


@dataclass(frozen=True)
class NumberedView(View):
    number: int


class Numbered(Toy):
    """Each public view says how many the worker had rendered before it."""

    id = title = "numbered"
    view_type = NumberedView
    rendered = count()

    def view(self, state, seat):
        number = next(self.rendered) if seat is None else -1
        return NumberedView(**vars(super().view(state, seat)), number=number)
