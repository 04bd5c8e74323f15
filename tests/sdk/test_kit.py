"""The kit passes a sound game, and names what is wrong with each broken one."""

import random
from dataclasses import dataclass, replace
from traceback import format_exception_only

import pytest

from parlor.sdk import Game, Illegal, Step
from parlor.sdk.kit import Nonconformance, bot_match, check_game
from tests.toy import Laid, Lay, State, Toy, View


class ListsAnIllegalMove(Toy):
    def moves(self, state, seat):
        return [*super().moves(state, seat), Lay(99)]


class ListsNothing(Toy):
    def moves(self, state, seat):
        return []


class LosesACard(Toy):
    def lay(self, state, seat, move, table):
        step = super().lay(state, seat, move, table)
        return Step(replace(step.state, laid=state.laid), step.events)


class RefusalLeavesAMark(Toy):
    def lay(self, state, seat, move, table):
        if move.card not in state.hands[seat]:
            object.__setattr__(state, "deck", (*state.deck[1:], state.deck[0]))
        return super().lay(state, seat, move, table)


class StateIsNotAsDeclared(Toy):
    def setup(self, options, table):
        state = super().setup(options, table).state
        return Step(replace(state, laid=list(state.laid)))


class UsesGlobalChance(Toy):
    def setup(self, options, table):
        state = super().setup(options, table).state
        return Step(replace(state, deck=tuple(random.sample(state.deck, len(state.deck)))))


class BreaksOnLeaving(Toy):
    def leave(self, state, seat, table):
        raise KeyError(seat)


class BreaksOnTimeout(Toy):
    def timeout(self, state, seat, table):
        return self.apply(state, seat, Lay(-1), table)


class NeverEnds(Toy):
    step_cap = 50

    def lay(self, state, seat, move, table):
        return Step(state)


class GetsStuck(Toy):
    def to_act(self, state):
        return [state.turn] if len(state.deck) > 9 else []

    def actions(self, state, seat):
        return ["lay"] if seat in self.to_act(state) else []


class ViewShowsTheDeck(Toy):
    def view(self, state, seat):
        return View(state.deck[:1], state.laid)


class MovesShowTheDeck(Toy):
    def moves(self, state, seat):
        return sorted(super().moves(state, seat), key=lambda m: (m.card + state.deck[0]) % 2)


class DeadlineShowsTheDeck(Toy):
    def deadline(self, state):
        return 2e9 + state.deck[0]


class RefusalShowsAHand(Toy):
    def lay(self, state, seat, move, table):
        if move.card not in state.hands[seat]:
            raise Illegal("not_held", "Not yours.", in_deck=move.card in state.deck)
        return super().lay(state, seat, move, table)


@dataclass(frozen=True)
class Peeked(Laid):
    top: int = 0


class SendsAnUndeclaredEvent(Toy):
    def lay(self, state, seat, move, table):
        step = super().lay(state, seat, move, table)
        return Step(step.state, [Peeked(move.card, top=state.deck[0], seat=seat)])


class EventShowsTheDraw(SendsAnUndeclaredEvent):
    events = (Peeked,)


class DisguisesNothing(Toy):
    disguise = Game.disguise


class BotCheats(Toy):
    def bot(self, view, me):
        return Lay(99)


class ViewIsTheState(Toy):
    view_type = State


def test_a_sound_game_passes():
    check_game(Toy(), seeds=range(5))
    assert bot_match(Toy(), ["easy", "hard"]).result.reason == "deck_empty"


@pytest.mark.parametrize(
    ("broken", "check"),
    [
        (ListsAnIllegalMove, "moves"),
        (ListsNothing, "moves"),
        (LosesACard, "pieces"),
        (RefusalLeavesAMark, "purity"),
        (StateIsNotAsDeclared, "storage"),
        (UsesGlobalChance, "replay"),
        (BreaksOnLeaving, "interruption"),
        (BreaksOnTimeout, "interruption"),
        (NeverEnds, "ends"),
        (GetsStuck, "ends"),
        (ViewShowsTheDeck, "secrecy"),
        (MovesShowTheDeck, "secrecy"),
        (DeadlineShowsTheDeck, "secrecy"),
        (RefusalShowsAHand, "secrecy"),
        (EventShowsTheDraw, "secrecy"),
        (DisguisesNothing, "secrecy"),
        (SendsAnUndeclaredEvent, "events"),
        (BotCheats, "bot"),
        (ViewIsTheState, "view"),
    ],
)
def test_a_broken_game_fails_the_right_check(broken, check):
    with pytest.raises(Nonconformance) as caught:
        check_game(broken(), seeds=range(3))
    assert caught.value.check == check
    assert "seed" in "".join(format_exception_only(caught.value))
