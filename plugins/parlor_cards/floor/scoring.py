"""What makes a book, and what a hand is worth when the heat ends."""

from parlor_cards.deck import BOOK_OF, DOLLAR, ZERO
from parlor_cards.floor.hands import best_product, most_alike
from parlor_cards.floor.state import Cards


class Scoring:
    """Gammut's count. With no $ or Z in play, it is every floor game's."""

    def may_corner(self, hand: Cards) -> bool:
        return True

    def has_book(self, hand: Cards, book_size: int) -> bool:
        one_stands_in = DOLLAR in hand or ZERO in hand
        return self.may_corner(hand) and most_alike(hand) + one_stands_in >= book_size

    def winnings(self, hand: Cards, book_size: int) -> int:
        """For the hand that has the corner."""
        if ZERO in hand:
            return 0
        value = BOOK_OF[best_product(hand)].value
        return 2 * value if DOLLAR in hand and most_alike(hand) == book_size else value

    def losses(self, hand: Cards, book_size: int) -> int:
        """For every other hand."""
        return 50 if ZERO in hand and not self.has_book(hand, book_size) else 0
