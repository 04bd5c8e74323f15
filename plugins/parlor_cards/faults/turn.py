"""The latest turn: the one that a call answers. It lasts until the next player moves."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from parlor.sdk import Meta

Phase = Literal["playing", "waiting", "over"]


@dataclass(frozen=True)
class LatestTurn:
    """The latest turn in which a move was made."""

    number: Annotated[int, Meta(description="What a call names. It is 0 before the first move.")]
    seat: Annotated[int, Meta(description="Whose turn it is, or was. At first, the dealer.")]
    phase: Annotated[
        Phase,
        Meta(description="`waiting` is the pause for calls. Once `over`, the next seat may move."),
    ]
    may_call: Annotated[tuple[int, ...], Meta(description="The seats that may still call it.")]
    mover: Annotated[int | None, Meta(description="The seat that may move now.")] = None


@dataclass(frozen=True)
class Turn:
    seats: int
    seat: int
    faults_called: bool
    number: int = 0
    phase: Phase = "over"
    wait_ends: float | None = None
    may_call: tuple[int, ...] = ()
    called: tuple[int, ...] = ()
    fault: str | None = None
    """The turn's first fault. Nothing but a call may depend on it."""

    @property
    def next_seat(self) -> int:
        return (self.seat + 1) % self.seats

    @property
    def mover(self) -> int | None:
        if self.phase == "waiting":
            return None
        return self.seat if self.phase == "playing" else self.next_seat

    def following(self, opponents: tuple[int, ...]) -> "Turn":
        """The next seat's turn. An uncalled fault lapses."""
        return Turn(
            self.seats,
            self.next_seat,
            self.faults_called,
            self.number + 1,
            "playing",
            may_call=opponents if self.faults_called else (),
        )

    def called_by(self, seat: int) -> "Turn":
        """A right call closes the turn to everyone, a false one to its caller."""
        others = () if self.fault else tuple(each for each in self.may_call if each != seat)
        return replace(self, may_call=others, called=(*self.called, seat), fault=None)

    def shown(self) -> LatestTurn:
        return LatestTurn(self.number, self.seat, self.phase, self.may_call, self.mover)
