"""How the tiles of Anagrams are dealt, moved and shown."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import ClassVar

from parlor.sdk import (
    Event,
    Exchange,
    Step,
    Table,
    put,
    replace,
)
from parlor_words.anagrams.events import (
    Discarded,
    Drew,
    Passed,
    Spelt,
    TurnedUp,
    WordExtended,
)
from parlor_words.anagrams.shapes import (
    Options,
    Spelling,
    State,
    View,
)
from parlor_words.sources import Source
from parlor_words.tiles import (
    FACES,
    TILE_SET,
    Tile,
    Word,
    exchange_unseen,
    next_id,
    require_letters,
    without,
)
from parlor_words.word_game import WordGame


class AnagramsTable(WordGame[Options, State, View]):
    options_type, state_type = Options, State
    view_type: type[View] = View

    # A variant may play with other tiles. It replaces these, and `letters`, `read` and `pick`.
    tile_set: ClassVar[str] = TILE_SET
    faces: ClassVar[Mapping[str, Tile]] = FACES
    turned_up: type[TurnedUp] = TurnedUp
    discarded: type[Discarded] = Discarded
    drew: type[Drew] = Drew

    def letters(self, tiles: str) -> str:
        return tiles

    def read(self, words: tuple[Word, ...]) -> tuple[Word, ...]:
        """The state's words, as players see them."""
        return words

    def pick(self, move: Spelling, word: str, taken: str, loose: str) -> str:
        """The tiles that spell the word, in order: all that are taken, and some loose ones."""
        return word

    def setup(self, options: Options, table: Table) -> Step[State]:
        kitty = iter(table.random.shuffled(self.tile_set))
        events: list[Event] = []
        pool, tied = "", list(range(table.seats))
        while len(tied) > 1:
            drawn = {seat: next(kitty) for seat in tied}
            pool += "".join(drawn.values())
            events += [self.turned_up(self.faces[drawn[seat]], seat=seat) for seat in tied]
            earliest = min(map(self.letters, drawn.values()))
            tied = [seat for seat in tied if self.letters(drawn[seat]) == earliest]
        hands = tuple(islice(kitty, table.seats))
        events += [self.drew(self.faces[tile], seat=seat) for seat, tile in enumerate(hands)]
        return Step(State(options, "".join(kitty), pool, hands, (), tied[0]), events)

    def require_loose(self, state: State, letters: str) -> None:
        loose = self.letters(state.hands[state.turn] + state.pool)
        require_letters(loose, letters, "your hand and the pool")

    def lay(
        self, state: State, move: Spelling, word: str, source: Source, kind: type[Spelt]
    ) -> Step[State]:
        """Put down a word that has been judged. The hand's tile is used before the pool's."""
        seat, hand, ids = state.turn, state.hands[state.turn], [each.id for each in source]
        taken = "".join([each.word for each in state.words if each.id in ids])
        laid = Word(next_id(state.words), seat, self.pick(move, word, taken, hand + state.pool))
        added = without(laid.word, taken)
        from_hand = hand if hand in added else ""
        from_pool = without(added, from_hand)
        old = tuple([Word(each.id, each.seat, each.word) for each in source])
        event = kind(
            laid.id, word, old, self.letters(from_pool), self.letters(from_hand), seat=seat
        )
        words = (*[each for each in state.words if each.id not in ids], laid)
        pool, unused = without(state.pool, from_pool), without(hand, from_hand)
        return self.go_on(state, pool, unused, words, [event], again=kind is not WordExtended)

    def go_on(
        self,
        state: State,
        pool: str,
        unused: str,
        words: tuple[Word, ...],
        events: list[Event],
        again: bool,
    ) -> Step[State]:
        """Discard the unused tile and draw another. Then play `again`, or begin the next turn."""
        seat, drawn = state.turn, state.kitty[:1]
        passes = 0 if unused or events else state.passes + 1
        if passes:
            events.append(Passed(seat=seat))
        if unused:
            events.append(self.discarded(self.faces[unused], seat=seat))
        if drawn:
            events.append(self.drew(self.faces[drawn], seat=seat))
        turn = seat if again else (seat + 1) % len(state.hands)
        has_enough = [word.seat for word in words].count(turn) >= state.options.words_to_win
        won = has_enough and not again and turn not in state.left
        kitty, hands = state.kitty[1:], put(state.hands, seat, drawn)
        after = State(
            state.options, kitty, pool + unused, hands, words, turn, passes, won, state.left
        )
        return Step(after, events)

    def view(self, state: State, seat: int | None) -> View:
        return self.view_type(
            tuple(map(self.faces.__getitem__, state.pool)),
            len(state.kitty),
            self.read(state.words),
            tuple(map(bool, state.hands)),
            state.passes,
            None if seat is None else self.faces.get(state.hands[seat]),
        )

    def pieces(self, state: State) -> Iterable[str]:
        return "".join([state.kitty, state.pool, *state.hands, *(w.word for w in state.words)])

    def disguise(self, state: State, seat: int | None, exchange: Exchange) -> State:
        kitty, *hands = exchange_unseen(exchange, seat, state.hands, state.kitty)
        return replace(state, kitty=kitty, hands=tuple(hands))
