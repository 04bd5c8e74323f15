"""A trader who collects their largest group, with more or less care."""

from dataclasses import dataclass
from typing import Any

from parlor.sdk import Bot, Level, Move
from parlor_cards.deck import DOLLAR, ZERO
from parlor_cards.floor.bodies import CallCorner, ToBusiness, Trade
from parlor_cards.floor.scoring import Scoring
from parlor_cards.floor.spares import matching, spare_packets
from parlor_cards.floor.state import Cards
from parlor_cards.floor.view import FloorView, Offer

PATIENCE = 8
"""For each player at the table: how many trades a seat may sit out before the bots wait for it."""


@dataclass(frozen=True)
class Manner:
    pause: tuple[float, float]
    """In units of `bot_seconds`."""
    care: float
    """How often it weighs a trade; otherwise any will do. Below 1, to break out of ruts."""
    minds_specials: bool
    """Whether it keeps the $, and trades the Z away sooner than call a corner worth nothing."""


MANNERS: dict[Level, Manner] = {
    "easy": Manner(pause=(0.8, 1.8), care=0.0, minds_specials=False),
    "medium": Manner(pause=(0.6, 1.5), care=0.5, minds_specials=True),
    "hard": Manner(pause=(0.5, 1.2), care=0.85, minds_specials=True),
}


def choose(view: FloorView, me: Bot[Any], scoring: Scoring) -> Move | None:
    if view.phase == "dealt":
        return ToBusiness(heat=view.heat)
    manner = MANNERS[me.level]
    holds_out = manner.minds_specials and ZERO in view.hand
    if scoring.has_book(view.hand, view.book_size) and not holds_out:
        return CallCorner(heat=view.heat)
    packets = spare_packets(view.hand, view.largest_packet, me.random)
    if DOLLAR in view.hand and not manner.minds_specials:
        packets.append((DOLLAR,))
    careful = me.random.chance(manner.care)
    offers = _offers_to_consider(view, me.seat)
    # A bot whose own offer stands takes what it can get, so the trading never stops.
    if careful and view.offers_left and not view.offered:
        offers = [offer for offer in offers if _promising(view, offer)]
    if trades := matching(offers, packets):
        if careful:
            best = max(_merit(view, cards) for _, cards in trades)
            trades = [(offer, cards) for offer, cards in trades if _merit(view, cards) == best]
        offer, cards = me.random.choice(trades)
        return Trade(cards, offer.id, heat=view.heat)
    if not view.offers_left:
        return None
    if view.offered:
        smaller = [cards for cards in packets if len(cards) < len(view.offered)]
        if smaller and me.random.chance(0.3):
            return Trade(me.random.choice(smaller), heat=view.heat)
        return None
    if careful:
        best = max(_merit(view, cards) for cards in packets)
        packets = [cards for cards in packets if _merit(view, cards) == best]
    return Trade(me.random.choice(packets), heat=view.heat)


def _offers_to_consider(view: FloorView, seat: int) -> list[Offer]:
    """When someone has long sat out, the missing cards are theirs: trade with nobody else.

    Otherwise bots with no pause would swap the same cards flat out until the clock ran down.
    """
    others = [other for seats in view.tables if seat in seats for other in seats if other != seat]
    limit = PATIENCE * (len(others) + 1)
    if view.sat_out[seat] < limit:
        others = [other for other in others if view.sat_out[other] >= limit] or others
    return [offer for offer in view.offers if offer.seat in others]


def _promising(view: FloorView, offer: Offer) -> bool:
    """The last partner is likely to be offering the very cards that we just gave them."""
    return view.received is None or offer.seat != view.received.partner


def _merit(view: FloorView, cards: Cards) -> int:
    """Large packets bring more cards in. But a lone rival collects what we hold least of."""
    if len(view.scores) == 2:
        theirs = min((book.product for book in view.books), key=view.hand.count)
        if theirs in cards:
            return -len(cards)
    return len(cards)
