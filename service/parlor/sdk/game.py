"""The game contract."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from functools import cached_property
from importlib.resources import files
from typing import Any, ClassVar, Generic, Protocol, Self, TypeVar

from parlor.sdk.actions import Action, Move, actions_of
from parlor.sdk.events import Event
from parlor.sdk.refusals import NotNow, Refusal
from parlor.sdk.values import Bot, Result, Step, Table

Options = TypeVar("Options")
State = TypeVar("State")
View = TypeVar("View")
Piece = TypeVar("Piece")


class Exchange(Protocol):
    """Swaps pieces at random among piles, and gives the piles back at the same sizes."""

    def __call__(self, *piles: Iterable[Piece]) -> list[tuple[Piece, ...]]: ...


class Game(ABC, Generic[Options, State, View]):
    """A game's rules, as pure functions: no I/O, no clock, no chance but `table.random`.

    Options, moves and events are frozen dataclasses. So are the state and the view, or else frozen
    `Struct`s. The state is secret, and every option has a default. Actions are marked `@action`.
    """

    id: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str]
    rules: ClassVar[str]
    """What players read, in Markdown."""
    api_notes: ClassVar[str] = ""
    """What the developers of clients read, in Markdown: JSON, field names and status codes."""
    rules_version: int = 1
    """Raise it when a verdict or the state's shape changes."""
    earlier_rules: ClassVar[tuple[int, ...]] = ()
    """The older versions that this class can still play, by branching on `self.rules_version`.
    A match that began under one of them finishes under it."""
    min_seats: ClassVar[int]
    max_seats: ClassVar[int]
    usual_seats: ClassVar[int | None] = None
    """The default, where it is not `min_seats`."""
    options_type: type[Options]
    state_type: type[State]
    view_type: type[View]
    events: ClassVar[tuple[type[Event], ...]]
    endings: ClassVar[tuple[str, ...]] = ()
    """Every `reason` that `result` can give. The kit reports those that it never reached."""
    has_secrets: ClassVar[bool] = True
    """False declares that everyone may know the whole state, so the built-in bot may search it."""
    ending_shows_secrets: ClassVar[bool] = True
    """False declares that the last step's view and events tell no answer and turn up nothing that
    play did not. A daily puzzle then shows them at once, and not only when its day is over."""
    search_work: ClassVar[int] = 50_000
    """How much the built-in hard bot searches for one move. Lower it if the rules are slow."""
    step_cap: ClassVar[int] = 10_000
    """After this many counted steps the match ends by `standing`."""
    call_seconds: ClassVar[float] = 0
    """In a game that waits for calls, the default for `table.call_seconds`."""

    @abstractmethod
    def setup(self, options: Options, table: Table) -> Step[State]:
        """Deal. Keep in the state whichever options the rules need later."""

    @abstractmethod
    def view(self, state: State, seat: int | None) -> View:
        """All that a seat, or a spectator, may see."""

    @abstractmethod
    def to_act(self, state: State) -> Sequence[int]:
        """The seats that the match waits on. Others may have actions too."""

    @abstractmethod
    def actions(self, state: State, seat: int) -> Sequence[str]:
        """The names of the actions open to a seat. No other reaches its handler. Keep it cheap."""

    @abstractmethod
    def moves(self, state: State, seat: int) -> Iterable[Move]:
        """Moves that would be accepted. Yield lazily: the list is capped."""

    @abstractmethod
    def result(self, state: State) -> Result | None:
        """The result, once there is one."""

    @abstractmethod
    def standing(self, state: State) -> Result:
        """The result if the game were blocked now."""

    def pieces(self, state: State) -> Iterable[Hashable]:
        """Every piece, wherever it lies. The kit checks that none appears or vanishes."""
        return ()

    def disguise(self, state: State, seat: int | None, exchange: Exchange) -> State:
        """The state with all that a viewer can't see exchanged. The kit checks secrecy with it."""
        return state

    def check(self, seats: int, options: Options) -> None:
        """Raise `Illegal` if the options don't suit each other or the number of seats."""
        return

    def teams(self, seats: int, options: Options) -> tuple[int, ...] | None:
        """Each seat's team, numbered from 0, or None if everyone plays alone.

        A co-operative game puts every seat in team 0.
        """
        return None

    def is_rated(self, options: Options) -> bool:
        """Whether a match with these options may count for ratings."""
        return options == self.options_type()

    def closed(self, state: State, seat: int, move: Move) -> Refusal:
        """Why the move's action is not open to the seat."""
        waiting_on = self.to_act(state)
        if waiting_on and seat not in waiting_on:
            return NotNow("not_your_turn", "It is not your turn.")
        return NotNow("action_closed", f"You can't {self.action_for(move).name} now.")

    def timeout(self, state: State, seat: int, table: Table) -> Step[State]:
        """Finish the turn of a seat whose time ran out. By default, make its first listed move."""
        return self.apply(state, seat, next(iter(self.moves(state, seat))), table)

    def deadline(self, state: State) -> float | None:
        """When `on_deadline` is due, for a game with a clock of its own. Everyone sees it."""
        return None

    def on_deadline(self, state: State, table: Table) -> Step[State]:
        return Step(state)

    def leave(self, state: State, seat: int, table: Table) -> Step[State]:
        """Called when a person leaves, before any result. The referee gives the seat to a bot."""
        return Step(state)

    def bot(self, view: View, me: Bot[Options]) -> Move | None:
        """Asked whenever the seat has an action. None passes, or on its turn means `timeout`.

        A game that does not define it gets the built-in bot, which searches if the game has
        `imagine` or no secrets, and otherwise plays at random.
        """
        return None

    def imagine(self, view: View, me: Bot[Options]) -> State:
        """A state that would give `me.seat` this view, with all that is hidden dealt afresh from
        `me.random`. The built-in bot searches many such states."""
        raise NotImplementedError

    def bot_pause(self, me: Bot[Options]) -> float:
        """How long a bot takes to react, in units of the match's `bot_seconds`."""
        return me.random.between(0.5, 1.5)

    def headline(self, view: View, names: Sequence[str], you: int | None) -> str | None:
        """One line on how the match stands, for a list of matches: "You 4 words, Bo 3"."""
        return None

    def narrate(self, event: Event, names: Sequence[str], you: int) -> str | None:
        """One sentence for a notification, such as "Bo stole your PEAR", or None if the event is
        not worth telling. Its private fields are None."""
        return None

    def materials(self) -> dict[str, str]:
        """The version of each outside thing that verdicts depend on, such as a word list."""
        return {}

    def upgrade(self, stored: dict[str, Any], rules_version: int) -> dict[str, Any]:
        """Turn a state stored under an older `rules_version`, as JSON, into today's shape."""
        return stored

    # What follows is derived. A game does not override it.

    @property
    def default_seats(self) -> int:
        return self.usual_seats or self.min_seats

    def under(self, rules_version: int) -> Self:
        """This game as it plays under its own version or one of its `earlier_rules`."""
        if rules_version == self.rules_version:
            return self
        if rules_version not in self._earlier_games:
            name = type(self).__name__
            raise ValueError(f"{name}.earlier_rules does not list version {rules_version}.")
        return self._earlier_games[rules_version]

    @cached_property
    def _earlier_games(self) -> dict[int, Self]:
        games = {version: copy(self) for version in self.earlier_rules}
        for version, game in games.items():
            game.rules_version = version
        return games

    def __getstate__(self) -> dict[str, Any]:
        """Leave cached properties out of a copy or a pickle: they are bound to this instance."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    @cached_property
    def handlers(self) -> dict[str, Action]:
        return actions_of(self)

    @cached_property
    def _by_body(self) -> dict[type[Move], Action]:
        return {type(each.example): each for each in self.handlers.values()}

    def action_for(self, move: Move) -> Action:
        return self._by_body[type(move)]

    def apply(self, state: State, seat: int, move: Move, table: Table) -> Step[State]:
        """Judge a move."""
        action = self.action_for(move)
        if action.name not in self.actions(state, seat):
            raise self.closed(state, seat, move)
        step: Step[State] = action.handle(state, seat, move, table)
        return step


AnyGame = Game[Any, Any, Any]


def rules_text(package: str, path: str) -> str:
    """A Markdown file shipped in a package, for `Game.rules`."""
    return files(package).joinpath(path).read_text(encoding="utf-8")
