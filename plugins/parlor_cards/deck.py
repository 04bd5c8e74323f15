"""The Gammut deck: ten books of ten identical cards, the $ and the Z.

The booklet gives Wheat, Corn and Oats their numbers and values, prints the whole Coal card, and
names Hay and Iron. Every other entry is our reconstruction.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Final, Literal

Product = Literal["wheat", "corn", "oats", "hay", "iron", "rye", "coal", "wool", "cotton", "copper"]
Special = Literal["dollar", "zero"]
Card = Literal[Product, Special]

DOLLAR: Final = "dollar"
ZERO: Final = "zero"
SPECIALS: tuple[Card, ...] = (DOLLAR, ZERO)
BOOK_SIZE = 10


@dataclass(frozen=True)
class Book:
    """What is printed on each card of one book."""

    product: Product
    number: int
    letter: str
    value: int
    figures: tuple[int, ...] = ()
    """The two small domino figures. They form a ring through books 3 to 10."""


BOOKS = (
    Book("wheat", 1, "A", 90),
    Book("corn", 2, "B", 65),
    Book("oats", 3, "C", 70, (10, 8)),
    Book("hay", 4, "D", 50, (9, 7)),
    Book("iron", 5, "E", 80, (3, 10)),
    Book("rye", 6, "F", 75, (4, 9)),
    Book("coal", 7, "G", 60, (5, 3)),
    Book("wool", 8, "H", 55, (6, 4)),
    Book("cotton", 9, "I", 85, (7, 5)),
    Book("copper", 10, "J", 100, (8, 6)),
)

BOOK_OF: Mapping[Card, Book] = {book.product: book for book in BOOKS}
"""The $ and the Z belong to no book."""

_PLACE = {card: place for place, card in enumerate((*BOOK_OF, *SPECIALS))}


def pack(books: Iterable[Book] = BOOKS, copies: int = BOOK_SIZE) -> tuple[Product, ...]:
    """So many cards of each book, unshuffled."""
    return tuple(book.product for book in books for _ in range(copies))


def in_order(cards: Iterable[Card]) -> tuple[Card, ...]:
    """By number, then the $ and the Z."""
    return tuple(sorted(cards, key=_PLACE.__getitem__))


def spoken(card: Card) -> str:
    """The card as players name it."""
    return {DOLLAR: "$ card", ZERO: "Z card"}.get(card, card.title())
