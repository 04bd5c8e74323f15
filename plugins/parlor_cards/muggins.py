"""Muggins: build up in the centre, or up and down on a neighbour's pile."""

from collections.abc import Sequence

from parlor.sdk import Step, Table, rules_text
from parlor_cards.deck import Product, pack
from parlor_cards.faults import FaultOptions
from parlor_cards.piles import NUMBER, Pile, Top, builds_on
from parlor_cards.turning import Places, Play, PlayOn, TurningGame, TurningState


class Muggins(TurningGame):
    id, title = "muggins", "Muggins"
    summary = "Turn cards and play each where it must go, while the table watches for a slip."
    rules = rules_text("parlor_cards", "rules/muggins.md")
    max_seats = 10

    def setup(self, options: FaultOptions, table: Table) -> Step[TurningState]:
        return self.deal(options, table.random.shuffled(pack()), (), table.seats)

    def places(
        self, card: Product, seat: int, centre: Sequence[Top], face_up: Sequence[Top]
    ) -> Places:
        """The centre first, then each opponent in order to the left."""
        places: Places = {Play(pile): 0 for pile in builds_on(card, centre)}
        for distance in range(1, len(face_up)):
            neighbour = (seat + distance) % len(face_up)
            top = face_up[neighbour]
            if top != "empty" and abs(NUMBER[top] - NUMBER[card]) == 1:
                places[PlayOn(neighbour)] = distance
        return places

    def givers(self, state: TurningState, offender: int, caller: int) -> Sequence[int]:
        return self.opponents(state, offender)

    def with_penalty(self, pile: Pile, card: Product) -> Pile:
        return (card, *pile)
