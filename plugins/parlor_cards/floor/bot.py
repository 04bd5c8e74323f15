"""A trader who collects their largest group, with more or less care."""

from dataclasses import dataclass
from typing import Any

from parlor.sdk import Bot, Level, Move
from parlor_cards.deck import DOLLAR, ZERO
from parlor_cards.floor.bodies import CallCorner, ToBusiness, Trade
from parlor_cards.floor.scoring import Scoring
from parlor_cards.floor.spares import spare_packets
from parlor_cards.floor.state import Cards
from parlor_cards.floor.view import FloorView, Offer

PATIENCE = 8
"""For each player at the table: how many trades a seat may sit out before the bots wait for it."""


@dataclass(frozen=True)
class Manner:
    pause: tuple[float, float]
    """In units of `bot_seconds`."""
    care: float
    """How often it weighs a trade. Otherwise any spare packet and any offer will do."""
    keeps_dollar: bool
    sheds_zero: bool
    """Whether it would sooner trade the Z away than call a corner worth nothing."""


MANNERS: dict[Level, Manner] = {
    "easy": Manner(pause=(0.8, 1.8), care=0.0, keeps_dollar=False, sheds_zero=False),
    "medium": Manner(pause=(0.6, 1.5), care=0.5, keeps_dollar=True, sheds_zero=False),
    "hard": Manner(pause=(0.5, 1.2), care=1.0, keeps_dollar=True, sheds_zero=True),
}


def choose(view: FloorView, me: Bot[Any], scoring: Scoring) -> Move | None:
    if view.phase == "dealt":
        return ToBusiness(heat=view.heat)
    manner = MANNERS[me.level]
    if scoring.has_book(view.hand, view.book_size) and not (
        manner.sheds_zero and ZERO in view.hand
    ):
        return CallCorner(heat=view.heat)
    packets = spare_packets(view.hand, view.largest_packet, me.random)
    if DOLLAR in view.hand and not manner.keeps_dollar:
        packets.append((DOLLAR,))
    careful = me.random.chance(manner.care)
    trades = [
        (offer, packet)
        for offer in _offers_to_consider(view, me.seat)
        for packet in packets
        if len(packet) == offer.size
    ]
    # A bot whose own offer stands takes what it can get, so some trade is always possible.
    if careful:
        fresh = [trade for trade in trades if not _hands_back(view, *trade)]
        trades = fresh or (trades if view.offered else [])
    if trades:
        offer, packet = me.random.choice(_largest(trades) if careful else trades)
        return Trade(packet, offer.id, heat=view.heat)
    if view.offered:
        smaller = [packet for packet in packets if len(packet) < len(view.offered)]
        if not smaller or me.random.chance(0.7):
            return None
        packets = smaller
    elif careful:
        most = max(map(len, packets))
        packets = [packet for packet in packets if len(packet) == most]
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


def _hands_back(view: FloorView, offer: Offer, packet: Cards) -> bool:
    """The last partner is likely to be offering the very cards that they just got from us."""
    return view.received is not None and view.received.partner == offer.seat


def _largest(trades: list[tuple[Offer, Cards]]) -> list[tuple[Offer, Cards]]:
    most = max(offer.size for offer, _ in trades)
    return [(offer, packet) for offer, packet in trades if offer.size == most]
