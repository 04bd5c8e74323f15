"""The smallest game with a secret, for tests of the kit and the service."""

from dataclasses import dataclass, replace

from parlor.sdk import Event, Game, Illegal, Move, NoOptions, Result, Step, action, private, put


@dataclass(frozen=True)
class State:
    hands: tuple[tuple[int, ...], ...]
    deck: tuple[int, ...]
    laid: tuple[tuple[int, ...], ...]
    turn: int = 0


@dataclass(frozen=True)
class View:
    hand: tuple[int, ...]
    laid: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Lay(Move):
    card: int


@dataclass(frozen=True)
class Laid(Event):
    """A card was laid and another drawn."""

    card: int
    drawn: int | None = private()


class Toy(Game[NoOptions, State, View]):
    id, title, summary, rules = "toy", "Toy", "Lay high cards.", "Lay a card, draw a card."
    min_seats, max_seats = 2, 3
    options_type, state_type, view_type = NoOptions, State, View
    events = (Laid,)

    def setup(self, options, table):
        deck = table.random.shuffled(range(24))
        hands = tuple(deck[2 * seat : 2 * seat + 2] for seat in range(table.seats))
        return Step(State(hands, deck[2 * table.seats :], ((),) * table.seats))

    @action(Lay(card=7))
    def lay(self, state, seat, move, table):
        """Lay a card."""
        if move.card not in state.hands[seat]:
            raise Illegal("not_held", "You don't hold that card.")
        hand = (*(card for card in state.hands[seat] if card != move.card), state.deck[0])
        after = replace(
            state,
            hands=put(state.hands, seat, hand),
            deck=state.deck[1:],
            laid=put(state.laid, seat, (*state.laid[seat], move.card)),
            turn=(seat + 1) % table.seats,
        )
        return Step(after, [Laid(move.card, state.deck[0], seat=seat)])

    def view(self, state, seat):
        return View(() if seat is None else state.hands[seat], state.laid)

    def to_act(self, state):
        return [state.turn]

    def actions(self, state, seat):
        return ["lay"] if seat == state.turn else []

    def moves(self, state, seat):
        return map(Lay, state.hands[seat])

    def result(self, state):
        return None if state.deck else Result.highest([sum(p) for p in state.laid], "deck_empty")

    def standing(self, state):
        return Result.highest([sum(pile) for pile in state.laid], "blocked")

    def bot(self, view, me):
        return Lay(max(view.hand))

    def pieces(self, state):
        return sum((*state.hands, *state.laid), state.deck)

    def disguise(self, state, seat, exchange):
        deck, *hands = exchange(state.deck, *(h * (s != seat) for s, h in enumerate(state.hands)))
        if seat is not None:
            hands[seat] = state.hands[seat]
        return replace(state, deck=deck, hands=tuple(hands))
