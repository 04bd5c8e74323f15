"""The rules of Ketchum."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from parlor.sdk import (
    Bot,
    Event,
    Exchange,
    Game,
    Level,
    Move,
    NotNow,
    Refusal,
    Result,
    Step,
    Table,
    action,
    put,
    refuses,
    rules_text,
)
from parlor_cards.calls import already_called, stale_call, wait_for_calls, waiting_for_calls
from parlor_cards.deck import Product, pack
from parlor_cards.ketchum.shapes import (
    CalledFalsely,
    CallKetchum,
    CardTurned,
    KetchumOptions,
    KetchumState,
    KetchumView,
    PileTaken,
    TurnCard,
    WaitEnded,
    WentOut,
)
from parlor_cards.piles import deal_round, lift, sizes

REACTION: dict[Level, tuple[float, float]] = {
    "easy": (0.85, 1.5),
    "medium": (0.65, 0.95),
    "hard": (0.45, 0.75),
}

Turned = Step[KetchumState]


class Ketchum(Game[KetchumOptions, KetchumState, KetchumView]):
    id, title = "ketchum", "Ketchum"
    summary = "Turn cards quickly, and be first to call a duplicate to take the pile."
    rules = rules_text("parlor_cards", "rules/ketchum.md")
    min_seats, max_seats = 2, 10
    options_type, state_type, view_type = KetchumOptions, KetchumState, KetchumView
    events = (CardTurned, PileTaken, CalledFalsely, WentOut, WaitEnded)
    call_seconds = 1.0

    def setup(self, options: KetchumOptions, table: Table) -> Turned:
        face_down = deal_round(table.random.shuffled(pack()), table.seats)
        return Step(KetchumState(options.max_turns, face_down, tuple(range(table.seats))))

    @action(TurnCard())
    @refuses(not_now=["waiting_for_calls", "out"])
    def turn_card(self, state: KetchumState, seat: int, move: TurnCard, table: Table) -> Turned:
        """Turn your top card on to the pile.

        Refused with `waiting_for_calls` while the last card has not lain for `call_seconds`.
        """
        card, face_down = lift(state.face_down, seat)
        state = replace(
            state,
            face_down=face_down,
            pile=(*state.pile, card),
            turn=state.turn + 1,
            next_seat=(seat + 1) % table.seats,
            called=(),
            wait_ends=wait_for_calls(table),
        )
        return _settle(state, CardTurned(state.turn, card, seat=seat))

    @action(CallKetchum(turn=17))
    @refuses(not_now=["stale_call", "already_called", "out"])
    def call_ketchum(
        self, state: KetchumState, seat: int, move: CallKetchum, table: Table
    ) -> Turned:
        """Call "Ketchum" on the card turned last.

        On a duplicate you take the pile and lead. Otherwise you put a card under it. Refused at
        no cost with `stale_call` once the card is covered or taken, `already_called` or `out`.
        """
        if move.turn != state.turn:
            raise stale_call()
        own, pile = state.face_down[seat], state.pile
        if len(pile) > 1 and pile[-1] == pile[-2]:
            won = (*reversed(pile), *state.forfeits)
            face_down = put(state.face_down, seat, won + own)
            state = replace(
                state, face_down=face_down, pile=(), forfeits=(), next_seat=seat, wait_ends=None
            )
            return _settle(state, PileTaken(state.turn, len(won), seat=seat))
        state = replace(
            state,
            face_down=put(state.face_down, seat, own[:-1]),
            forfeits=state.forfeits + own[-1:],
            called=(*state.called, seat),
        )
        return _settle(state, CalledFalsely(state.turn, bool(own), seat=seat), counted=False)

    def deadline(self, state: KetchumState) -> float | None:
        return state.wait_ends

    def on_deadline(self, state: KetchumState, table: Table) -> Turned:
        return _settle(replace(state, wait_ends=None), WaitEnded(), counted=False)

    def to_act(self, state: KetchumState) -> list[int]:
        return [] if state.mover is None else [state.mover]

    def actions(self, state: KetchumState, seat: int) -> list[str]:
        return ["turn-card"] * (seat == state.mover) + ["call-ketchum"] * state.may_call(seat)

    def moves(self, state: KetchumState, seat: int) -> Iterator[Move]:
        if seat == state.mover:
            yield TurnCard()
        if state.may_call(seat):
            yield CallKetchum(state.turn)

    def closed(self, state: KetchumState, seat: int, move: Move) -> Refusal:
        if seat not in state.playing:
            return NotNow("out", "You are out of this game.")
        if isinstance(move, CallKetchum):
            again = move.turn == state.turn and seat in state.called
            return already_called() if again else stale_call()
        return waiting_for_calls() if state.mover is None else super().closed(state, seat, move)

    def result(self, state: KetchumState) -> Result | None:
        if state.wait_ends is not None:
            return None
        if len(state.playing) == 1 or not any(state.face_down):
            return Result(state.playing, sizes(state.face_down), "last_left")
        return self.standing(state) if state.turn >= state.max_turns else None

    def standing(self, state: KetchumState) -> Result:
        return Result.highest(sizes(state.face_down), "most_cards")

    def view(self, state: KetchumState, seat: int | None) -> KetchumView:
        previous, top = (None, None, *state.pile[-2:])[-2:]
        return KetchumView(
            state.turn,
            sizes(state.face_down),
            state.playing,
            state.called,
            len(state.pile) + len(state.forfeits),
            top,
            previous,
            state.mover,
        )

    def pieces(self, state: KetchumState) -> Iterator[Product]:
        return chain(state.pile, state.forfeits, *state.face_down)

    def disguise(self, state: KetchumState, seat: int | None, exchange: Exchange) -> KetchumState:
        under, forfeits, *face_down = exchange(state.pile[:-2], state.forfeits, *state.face_down)
        pile = under + state.pile[-2:]
        return replace(state, pile=pile, forfeits=forfeits, face_down=tuple(face_down))

    def bot(self, view: KetchumView, me: Bot[KetchumOptions]) -> Move | None:
        if view.top and view.top == view.previous:
            return CallKetchum(view.turn)
        return TurnCard() if me.seat == view.mover else None

    def bot_pause(self, me: Bot[KetchumOptions]) -> float:
        return me.random.between(*REACTION[me.level])


def _settle(state: KetchumState, event: Event, counted: bool = True) -> Turned:
    """Once no wait is left, the seats with no cards are out, and the turn skips them."""
    holding = tuple(seat for seat in state.playing if state.face_down[seat])
    if state.wait_ends is not None or not holding:
        return Step(state, [event], counted)
    out = [WentOut(seat=seat) for seat in state.playing if seat not in holding]
    next_seat = next((seat for seat in holding if seat >= state.next_seat), holding[0])
    return Step(replace(state, playing=holding, next_seat=next_seat), [event, *out], counted)
