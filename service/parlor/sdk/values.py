"""The values that pass between the referee and a game."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Generic, Literal, TypeVar

from msgspec import Meta, Struct, structs

from parlor.sdk.events import Event
from parlor.sdk.random import Random

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Level = Literal["easy", "medium", "hard"]


@dataclass(frozen=True)
class NoOptions:
    """This game has no options."""


@dataclass(slots=True)
class Table:
    """What the referee hands a game for one step."""

    seats: int
    now: float
    """Seconds since the epoch."""
    random: Random
    call_seconds: float
    """How long to wait for a call, in games that have one. It may be 0."""


@dataclass(frozen=True)
class Bot(Generic[T_co]):
    """All that a bot knows beside its seat's view."""

    seat: int
    level: Level
    options: T_co
    random: Random


@dataclass(slots=True)
class Step(Generic[T_co]):
    """A game's answer: the new state, and what the table saw happen."""

    state: T_co
    events: Sequence[Event] = ()
    counted: bool = True
    """False for what a player may repeat at will, such as an offer: it neither brings the step
    cap nearer nor restarts the turn's clock. The game must limit such steps itself."""
    absent: Sequence[int] = ()
    """Seats that let one of the game's own deadlines pass idly. Each counts as a timeout."""


@dataclass(frozen=True)
class Result:
    """How a match ended."""

    winners: Annotated[tuple[int, ...], Meta(description="Seats. Ties share the win.")]
    scores: Annotated[tuple[float, ...], Meta(description="By seat. Higher is better.")]
    reason: Annotated[
        str,
        Meta(
            description="The game's own, or `resigned`, `timed_out`, `removed`, `agreed` (a draw), "
            "`abandoned` or `void`."
        ),
    ]

    def __post_init__(self) -> None:
        """Keep whole scores as ints, so that JSON shows 3 and not 3.0."""
        scores = (int(s) if isinstance(s, int | float) and s % 1 == 0 else s for s in self.scores)
        object.__setattr__(self, "scores", tuple(scores))
        object.__setattr__(self, "winners", tuple(self.winners))

    @classmethod
    def highest(cls, scores: Sequence[float], reason: str) -> "Result":
        """The top score wins."""
        top = max(scores)
        winners = tuple(seat for seat, score in enumerate(scores) if score == top)
        return cls(winners, tuple(scores), reason)


def replace(value: T, **changes: Any) -> T:
    """A copy of a dataclass or a `Struct`, with these fields changed."""
    copy: Any = structs.replace if isinstance(value, Struct) else dataclasses.replace
    changed: T = copy(value, **changes)
    return changed


def put(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    """`items` with the one at `index` replaced."""
    return (*items[:index], item, *items[index + 1 :])
