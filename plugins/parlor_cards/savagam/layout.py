"""Where a card may go, and the moves that the referee makes because they are forced."""

from collections.abc import Sequence
from dataclasses import replace

from parlor.sdk import Event, Step
from parlor_cards.deck import Product
from parlor_cards.piles import NUMBER, Pile, builds_on, lay, lift, tops
from parlor_cards.savagam.shapes import CardPlaced, HandTakenUp, Layout, Play, Row


def places(
    card: Product, first_row: Sequence[Pile], second_row: Sequence[Pile]
) -> list[tuple[Row, int]]:
    """The second row's piles come first. A 1 can only start one of them."""
    found: list[tuple[Row, int]] = [("second", pile) for pile in builds_on(card, tops(second_row))]
    for index, pile in enumerate(first_row):
        if pile and NUMBER[pile[-1]] == NUMBER[card] + 1 and NUMBER[card] > 1:
            found.append(("first", index))
    return found


def plays(card: Product, first_row: Sequence[Pile], second_row: Sequence[Pile]) -> list[Play]:
    return [Play(row, pile) for row, pile in places(card, first_row, second_row)]


def place(layout: Layout, card: Product, row: Row, pile: int) -> Layout:
    if row == "first":
        return replace(layout, first_row=lay(layout.first_row, pile, card))
    return replace(layout, second_row=lay(layout.second_row, pile, card))


def settle(layout: Layout, events: Sequence[Event]) -> Step[Layout]:
    """Make every forced move, then take up the hand if it has run out."""
    told = list(events)
    while step := _promote(layout) or _fill_gap(layout) or _take_up(layout):
        layout = step.state
        told += step.events
    return Step(layout, told)


def _promote(layout: Layout) -> Step[Layout] | None:
    second = tops(layout.second_row)
    for index, pile in enumerate(layout.first_row):
        if pile and (fitting := builds_on(pile[-1], second)):
            card, first_row = lift(layout.first_row, index)
            after = place(replace(layout, first_row=first_row), card, "second", fitting[0])
            return Step(after, [CardPlaced(card, "first_row", "second", fitting[0], index, seat=0)])
    return None


def _fill_gap(layout: Layout) -> Step[Layout] | None:
    if all(layout.first_row) or not layout.reserve:
        return None
    card, gap = layout.reserve[-1], layout.first_row.index(())
    after = place(replace(layout, reserve=layout.reserve[:-1]), card, "first", gap)
    return Step(after, [CardPlaced(card, "reserve", "first", gap, seat=0)])


def _take_up(layout: Layout) -> Step[Layout] | None:
    if layout.hand or not (layout.laid_down or layout.reserve):
        return None
    idle = 0 if layout.played_this_pass else layout.idle_passes + 1
    after = replace(layout, played_this_pass=False, idle_passes=idle)
    if layout.laid_down:
        after = replace(after, hand=layout.laid_down[::-1], laid_down=())
        return Step(after, [HandTakenUp("laid_down", len(after.hand), seat=0)])
    after = replace(after, hand=layout.reserve, reserve=())
    return Step(after, [HandTakenUp("reserve", len(after.hand), seat=0)])
