"""The bodies of the floor's actions."""

from dataclasses import dataclass
from typing import Annotated

from parlor.sdk import Meta, Move
from parlor_cards.deck import Card
from parlor_cards.floor.options import WHOLE_HAND

Number = Annotated[int, Meta(ge=0, le=2**31 - 1)]


@dataclass(frozen=True, kw_only=True)
class FloorMove(Move):
    """Any action may name its heat."""

    heat: Annotated[
        Number | None, Meta(description="The heat meant, so that a late action misses the next.")
    ] = None


@dataclass(frozen=True)
class ToBusiness(FloorMove):
    """The dealer's cry."""


@dataclass(frozen=True)
class Trade(FloorMove):
    """A packet to offer, or to give for someone's offer."""

    cards: Annotated[
        tuple[Card, ...],
        Meta(min_length=1, max_length=WHOLE_HAND, description="Alike, but for the $ and the Z."),
    ]
    offer: Annotated[
        Number | None, Meta(description="The id of the offer to take. Without it, you offer.")
    ] = None


@dataclass(frozen=True)
class Withdraw(FloorMove):
    """Takes back one's standing offer."""


@dataclass(frozen=True)
class CallCorner(FloorMove):
    """The claim to hold a book."""
