"""A game at a table with no server and a simulated clock."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec.structs import replace

from parlor.sdk import values
from parlor.sdk.actions import Move
from parlor.sdk.clocks import run_clocks
from parlor.sdk.events import Event
from parlor.sdk.game import AnyGame
from parlor.sdk.position import REFEREE_VERSION, Clock, LeaveReason, Terms
from parlor.sdk.referee import AnyPosition, Referee, Ruling
from parlor.sdk.refusals import Refusal
from parlor.sdk.values import Level, Result

OPENING_TIME = 1_000_000_000.0


class Scene:
    """Each method that takes a step returns that step's events."""

    def __init__(
        self,
        game: AnyGame,
        seats: int | None = None,
        options: object = None,
        *,
        seed: int = 0,
        clock: Clock | None = None,
        bots: Sequence[Level | None] | None = None,
        referee_version: int = REFEREE_VERSION,
    ) -> None:
        self.game = game
        self.seats = seats or len(bots or ()) or game.default_seats
        options = options or game.options_type()
        game.check(self.seats, options)
        clock = clock or Clock(turn_seconds=60)
        terms = Terms(f"{seed:064x}", self.seats, options, clock, referee_version)
        self.referee = Referee(game, terms)
        self.now = OPENING_TIME
        self.position, self.opening = self.referee.start(bots or [None] * self.seats, self.now)

    @property
    def state(self) -> Any:
        return self.position.state

    @property
    def result(self) -> Result | None:
        return self.position.result

    def arrange(self, **changes: object) -> "Scene":
        """Set fields of the state, to lay the pieces out for a scene."""
        state = values.replace(self.state, **changes)
        to_act = tuple(self.game.to_act(state))
        at = self.position
        if self.referee.terms.referee_version > 1:
            at = run_clocks(at, self.referee.terms.clock, to_act, self.now, (), None)
        self.position = replace(
            at,
            state=state,
            to_act=to_act,
            game_deadline=self.game.deadline(state),
        )
        return self

    def view(self, seat: int | None = None) -> Any:
        return self.game.view(self.state, seat)

    def actions(self, seat: int) -> list[str]:
        return [] if self.result else list(self.game.actions(self.state, seat))

    def moves(self, seat: int) -> list[Move]:
        return list(self.game.moves(self.state, seat)) if self.actions(seat) else []

    def take(self, rule: Callable[[AnyPosition], Ruling]) -> Sequence[Event]:
        assert not self.result, "The match is over."
        self.position, events = rule(self.position)
        return events

    def play(self, seat: int, move: Move) -> Sequence[Event]:
        return self.take(lambda at: self.referee.move(at, seat, move, self.now))

    def refusal(self, seat: int, move: Move) -> Refusal:
        """Make a move that must be refused."""
        try:
            self.play(seat, move)
        except Refusal as refusal:
            return refusal
        raise AssertionError(f"{move} was accepted from seat {seat}.")

    def wait(self) -> Sequence[Event]:
        """Let the next deadline pass: the game's own, or the turn's."""
        deadline = self.position.deadline
        assert deadline is not None, "No deadline is set."
        self.now = max(self.now, deadline)
        return self.take(lambda at: self.referee.expire(at, self.now))

    def leave(self, seat: int, reason: LeaveReason = "resigned") -> Sequence[Event]:
        return self.take(lambda at: self.referee.leave(at, seat, self.now, reason))
