"""Moving one seat's cards about."""

from dataclasses import replace

from parlor.sdk import Event, Step, put
from parlor_cards.deck import Product
from parlor_cards.piles import lay, lift
from parlor_cards.turning.shapes import Kept, TurnedOver, TurningState


def next_card(state: TurningState, seat: int) -> tuple[Product, Step[TurningState]]:
    """Take the top face-down card. With none, the face-up pile is first turned over, unshuffled."""
    down, up = state.face_down, state.face_up
    events: list[Event] = []
    if not down[seat]:
        down, up = put(down, seat, up[seat][::-1]), put(up, seat, ())
        events.append(TurnedOver(seat=seat))
    card, down = lift(down, seat)
    return card, Step(replace(state, face_down=down, face_up=up), events)


def card_to_give(state: TurningState, seat: int) -> tuple[Product, Step[TurningState]]:
    """The seat must hold a card. One that it has drawn goes only when it has no other."""
    if state.drawn and not (state.face_down[seat] or state.face_up[seat]):
        return state.drawn, Step(replace(state, drawn=None))
    return next_card(state, seat)


def card_to_play(state: TurningState, seat: int) -> tuple[Product, TurningState]:
    if state.drawn:
        return state.drawn, replace(state, drawn=None)
    card, face_up = lift(state.face_up, seat)
    return card, replace(state, face_up=face_up)


def keep_drawn(state: TurningState) -> Step[TurningState]:
    card, seat = state.drawn, state.turn.seat
    if not card:
        return Step(state)
    kept = replace(state, drawn=None, face_up=lay(state.face_up, seat, card))
    return Step(kept, [Kept(card, seat=seat)])
