"""Moving Flinche's cards about."""

from dataclasses import replace
from itertools import chain

from parlor.sdk import Event, Random, Step, put
from parlor_cards.deck import BOOKS, Product
from parlor_cards.flinche.shapes import (
    FlincheState,
    Gathered,
    PileFinished,
    Play,
    Played,
    TakeDealt,
)
from parlor_cards.piles import NUMBER, Pile, builds_on, lay, lift, tops

TAKE = 4
NO_STOCKS: tuple[Pile, ...] = ((),) * 4


def sorted_hand(cards: Pile) -> Pile:
    return tuple(sorted(cards, key=NUMBER.__getitem__))


def from_hand(state: FlincheState, seat: int, card: Product) -> FlincheState:
    hand = state.hands[seat]
    place = hand.index(card)
    return replace(state, hands=put(state.hands, seat, hand[:place] + hand[place + 1 :]))


def to_centre(state: FlincheState, seat: int, play: Play, random: Random) -> Step[FlincheState]:
    """Make a play that is known to be possible, and whatever follows from it."""
    state = _lifted(state, seat, play)
    pile = builds_on(play.card, tops(state.centre))[0]
    centre, takes = lay(state.centre, pile, play.card), state.takes
    events: list[Event] = [Played(play.card, play.source, pile, play.stock, seat=seat)]
    if len(centre[pile]) == len(BOOKS):
        takes = random.shuffled(centre[pile]) + takes
        centre = centre[:pile] + centre[pile + 1 :]
        events.append(PileFinished(pile))
    step = refill(replace(state, centre=centre, takes=takes, idle_turns=0), seat)
    return Step(step.state, [*events, *step.events])


def _lifted(state: FlincheState, seat: int, play: Play) -> FlincheState:
    if play.source == "hand":
        return from_hand(state, seat, play.card)
    partner = state.partner(seat)
    owner = seat if partner is None or play.source in ("load", "stock") else partner
    if play.stock is None:
        return replace(state, loads=lift(state.loads, owner)[1], gatherings=0)
    return replace(state, stocks=put(state.stocks, owner, lift(state.stocks[owner], play.stock)[1]))


def refill(state: FlincheState, seat: int) -> Step[FlincheState]:
    if state.hands[seat] or not state.takes:
        return Step(state)
    take = sorted_hand(state.takes[-TAKE:])
    after = replace(state, hands=put(state.hands, seat, take), takes=state.takes[:-TAKE])
    return Step(after, [TakeDealt(len(take), take, seat=seat)])


def gather(state: FlincheState, random: Random) -> Step[FlincheState]:
    takes = random.shuffled(chain(state.takes, *state.centre, *chain(*state.stocks)))
    after = replace(
        state,
        takes=takes,
        centre=(),
        stocks=(NO_STOCKS,) * state.turn.seats,
        idle_turns=0,
        gatherings=state.gatherings + 1,
    )
    return Step(after, [Gathered(len(takes))])
