"""Reading a hand."""

from parlor_cards.deck import BOOK_OF, Card
from parlor_cards.floor.state import Cards


def groups(hand: Cards) -> dict[Card, int]:
    """How many of each product, leaving out the $ and the Z."""
    return {card: hand.count(card) for card in dict.fromkeys(hand) if card in BOOK_OF}


def most_alike(hand: Cards) -> int:
    return max(groups(hand).values())


def best_product(hand: Cards) -> Card:
    """That of the largest group, and the dearest among equals."""
    held = groups(hand)
    return max(held, key=lambda product: (held[product], BOOK_OF[product].value))


def without(hand: Cards, packet: Cards) -> Cards:
    rest = list(hand)
    for card in packet:
        rest.remove(card)
    return tuple(rest)
