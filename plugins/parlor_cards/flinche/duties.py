"""What a seat may play and what it must, judged from no more than it can see."""

from collections.abc import Iterator, Sequence
from typing import Final

from parlor.sdk import Move
from parlor_cards.faults import Fault
from parlor_cards.flinche.shapes import Discard, FlincheView, PassTurn, Play, SeenMove, Source
from parlor_cards.piles import Pile, Top, builds_on

A: Final = "wheat"


def within_reach(view: FlincheView, seat: int) -> Iterator[Play]:
    """Each card that the seat could lift, whether or not it fits the centre."""
    own = view.spreads[seat]
    showing: list[tuple[Top, Source, int | None]] = [(own.load, "load", None)]
    if own.partner is not None:
        partner = view.spreads[own.partner]
        showing.append((partner.load, "partner_load", None))
        showing += [(top, "partner_stock", pile) for pile, top in enumerate(partner.stocks)]
    showing += [(card, "hand", None) for card in dict.fromkeys(view.hand)]
    showing += [(top, "stock", pile) for pile, top in enumerate(own.stocks)]
    return (Play(card, source, pile) for card, source, pile in showing if card != "empty")


def open_stocks(stocks: Sequence[Top]) -> list[int]:
    """An empty place must be filled before a card is covered."""
    return [pile for pile, top in enumerate(stocks) if top == "empty"] or list(range(len(stocks)))


def possible(view: FlincheView, seat: int) -> list[tuple[Move, Fault | None]]:
    own = view.spreads[seat]
    duty = _duty(own.load, own.stocks, view.centre, view.hand)
    moves: list[tuple[Move, Fault | None]] = [
        (play, None if _dutiful(play.card, play.source) else duty)
        for play in within_reach(view, seat)
        if builds_on(play.card, view.centre)
    ]
    stocks = open_stocks(own.stocks)
    if "empty" in own.stocks:
        stocks = stocks[:1]
    discards = [Discard(card, pile) for card in dict.fromkeys(view.hand) for pile in stocks]
    endings: Sequence[Move] = discards or [PassTurn()]
    return moves + [(ending, duty) for ending in endings]


def fault_in(seen: SeenMove, hand: Pile) -> Fault | None:
    """`hand` is as much of the hand, before the move, as the judge knows."""
    if seen.action == "play" and _dutiful(seen.card, seen.source):
        return None
    return _duty(seen.load, seen.stocks, seen.centre, hand)


def shows_fault(record: Sequence[SeenMove]) -> bool:
    """An A that comes out of a hand was in it ever since that hand was dealt."""
    known: Pile = ()
    for seen in reversed(record):
        from_hand = seen.source == "hand"
        left_in_hand = seen.hand_count - from_hand
        if not left_in_hand:
            known = ()
        if from_hand and seen.card == A:
            known = (A,)
        if fault_in(seen, known):
            return True
    return False


def _dutiful(card: Top | None, source: Source | None) -> bool:
    return source == "load" or card == A


def _duty(load: Top, stocks: Sequence[Top], centre: Sequence[Top], hand: Pile) -> Fault | None:
    if load != "empty" and builds_on(load, centre):
        return "missed_load"
    return "missed_a" if A in hand or A in stocks else None
