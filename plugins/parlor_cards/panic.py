"""Panic, reconstructed: only its deck of 64 cards is attested."""

from parlor.sdk import rules_text
from parlor_cards.floor.game import FloorGame
from parlor_cards.floor.options import FloorOptions, House


class Panic(FloorGame[FloorOptions]):
    id = "panic"
    title = "Panic"
    summary = "A quick trading game: corner a book of eight, with no special cards."
    rules = rules_text("parlor_cards", "rules/panic.md")
    min_seats, max_seats = 3, 8
    options_type = FloorOptions

    def house(self, options: FloorOptions, seats: int) -> House:
        return House(book_size=8)
