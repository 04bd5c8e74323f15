"""Flinche's options, state, view, moves and events."""

from dataclasses import dataclass
from typing import Annotated, Literal

from parlor.sdk import Event, Meta, Move, private
from parlor_cards.deck import Product
from parlor_cards.faults import FAULT_EVENTS, FaultOptions, FaultState, FaultView
from parlor_cards.piles import Pile, Top

Source = Literal["load", "hand", "stock", "partner_load", "partner_stock"]
StockNumber = Annotated[int, Meta(ge=0, le=3)]


@dataclass(frozen=True)
class FlincheOptions(FaultOptions):
    """How faults are dealt with, and whether there are partners."""

    partners: Annotated[
        bool, Meta(description="For 4, 6 or 8 seats: those who sit opposite win together.")
    ] = False


@dataclass(frozen=True)
class SeenMove:
    """A move, with what its player and the centre showed just before it."""

    action: Literal["play", "discard", "pass-turn"]
    load: Top
    stocks: tuple[Top, ...]
    hand_count: int
    centre: tuple[Top, ...]
    card: Product | None = None
    source: Source | None = None


@dataclass(frozen=True)
class FlincheState(FaultState):
    record: tuple[SeenMove, ...]
    partners: bool
    loads: tuple[Pile, ...]
    hands: tuple[Pile, ...]
    stocks: tuple[tuple[Pile, ...], ...]
    takes: Pile
    centre: tuple[Pile, ...] = ()
    idle_turns: int = 0
    """Turns in a row with no play and no discard."""
    gatherings: int = 0
    """Since a Load card was last played."""
    blocked: bool = False

    def partner(self, seat: int) -> int | None:
        seats = self.turn.seats
        return (seat + seats // 2) % seats if self.partners else None


@dataclass(frozen=True)
class Spread:
    """What lies in front of one seat."""

    load: Annotated[Top, Meta(description="The top of the Load.")]
    load_count: int
    stocks: Annotated[tuple[Top, ...], Meta(description="The tops of the four Stock Piles.")]
    stock_counts: tuple[int, ...]
    hand_count: int
    partner: int | None = None


@dataclass(frozen=True)
class FlincheView(FaultView):
    """The table, and one's own hand."""

    record: Annotated[tuple[SeenMove, ...], Meta(description="The latest turn's moves, in order.")]
    hand: Pile
    spreads: Annotated[tuple[Spread, ...], Meta(description="By seat.")]
    centre: Annotated[tuple[Top, ...], Meta(description="The top card of each centre pile.")]
    takes_count: Annotated[int, Meta(description="Cards, not Takes.")]
    gatherings: Annotated[int, Meta(description="Since a Load card was last played.")]


@dataclass(frozen=True)
class Play(Move):
    """Play a card to the centre."""

    card: Product
    source: Source
    stock: Annotated[
        StockNumber | None,
        Meta(description="For a Stock card: its pile. Without it, the first that shows the card."),
    ] = None


@dataclass(frozen=True)
class Discard(Move):
    """Lay a hand card on a Stock Pile."""

    card: Product
    stock: Annotated[
        StockNumber | None, Meta(description="The Stock Pile. Without it, the smallest.")
    ] = None


@dataclass(frozen=True)
class PassTurn(Move):
    """End a turn with no hand to discard from."""


@dataclass(frozen=True)
class Played(Event):
    """The seat played a card on a centre pile, or started one."""

    card: Product
    source: Source
    pile: int
    stock: int | None = None


@dataclass(frozen=True)
class Discarded(Event):
    """The seat ended its turn by laying a card on a Stock Pile."""

    card: Product
    stock: int


@dataclass(frozen=True)
class Passed(Event):
    """The seat ended its turn with no card to discard."""


@dataclass(frozen=True)
class TakeDealt(Event):
    """The seat's empty hand was refilled."""

    count: int
    cards: Pile | None = private()


@dataclass(frozen=True)
class PileFinished(Event):
    """A centre pile reached J and was shuffled under the Takes. Those after it close up."""

    pile: int


@dataclass(frozen=True)
class Gathered(Event):
    """The game was blocked, so the Stock Piles and centre piles were shuffled into Takes."""

    count: int


EVENTS = (Played, Discarded, Passed, TakeDealt, PileFinished, Gathered, *FAULT_EVENTS)
