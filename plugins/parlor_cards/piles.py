"""Piles of cards. A pile lists its cards from the bottom up."""

from collections.abc import Sequence
from typing import Annotated, Literal

from parlor.sdk import Meta, Result, put
from parlor_cards.deck import BOOK_OF, Product

Pile = tuple[Product, ...]
Top = Literal[Product, "empty"]
SeatNumber = Annotated[int, Meta(ge=0, le=9)]

NUMBER = {book.product: book.number for book in BOOK_OF.values()}


def deal_round(cards: Pile, seats: int) -> tuple[Pile, ...]:
    """The last seat deals, so odd cards go to seat 0 and those after it."""
    return tuple(cards[seat::seats] for seat in range(seats))


def tops(piles: Sequence[Pile]) -> tuple[Top, ...]:
    return tuple([pile[-1] if pile else "empty" for pile in piles])


def sizes(piles: Sequence[Pile]) -> tuple[int, ...]:
    return tuple(map(len, piles))


def lay(piles: tuple[Pile, ...], index: int, card: Product) -> tuple[Pile, ...]:
    """Put a card on one of the piles. The index after the last starts a new one."""
    under = piles[index] if index < len(piles) else ()
    return put(piles, index, (*under, card))


def lift(piles: tuple[Pile, ...], index: int) -> tuple[Product, tuple[Pile, ...]]:
    """The top card of one of the piles, and the piles without it."""
    return piles[index][-1], put(piles, index, piles[index][:-1])


def builds_on(card: Product, showing: Sequence[Top]) -> list[int]:
    """Which of the piles that build up from 1 take the card. A 1 starts a new one."""
    below = NUMBER[card] - 1
    if not below:
        return [len(showing)]
    return [index for index, top in enumerate(showing) if top != "empty" and NUMBER[top] == below]


def buried(piles: Sequence[Pile]) -> list[Pile]:
    return [pile[:-1] for pile in piles]


def reburied(piles: Sequence[Pile], under: Sequence[Pile]) -> tuple[Pile, ...]:
    """The same top cards over other buried ones."""
    return tuple(cards + pile[-1:] for pile, cards in zip(piles, under, strict=True))


def fewest(held: Sequence[int], reason: str) -> Result:
    return Result.highest([-count for count in held], reason)
