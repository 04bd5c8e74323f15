"""The rules of Anagrams."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from typing import ClassVar

from parlor.sdk import (
    Bot,
    Event,
    Exchange,
    Illegal,
    Move,
    Refusal,
    Result,
    Step,
    Table,
    action,
    lookup,
    put,
    rules_text,
)
from parlor_words.anagrams import bots
from parlor_words.anagrams.events import (
    Discarded,
    Drew,
    Passed,
    Spelt,
    TurnedUp,
    WordExtended,
    WordPlayed,
    WordStolen,
)
from parlor_words.anagrams.plays import Finder, Play
from parlor_words.anagrams.shapes import Draw, Extend, Options, PlayWord, State, Steal, View
from parlor_words.anagrams.steals import StealQuery, StealVerdict, require_new_meaning
from parlor_words.lexicon import load
from parlor_words.sources import Source, added_letters, only_source, sources_for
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

Spelling = PlayWord | Steal | Extend


class Anagrams(WordGame[Options, State, View]):
    id = "anagrams"
    title = "Anagrams"
    summary = "Make words from a pool of letters, steal your opponents', and hold ten to win."
    rules = rules_text("parlor_words", "rules/anagrams.md")
    min_seats, max_seats = 2, 8
    options_type, state_type, view_type = Options, State, View
    word_events = (Passed, WordPlayed, WordStolen, WordExtended)
    events: ClassVar[tuple[type[Event], ...]] = (TurnedUp, Discarded, Drew, *word_events)
    step_cap = 2_000

    # A variant may play with other tiles. It replaces these, and `letters`, `read` and `pick`.
    tile_set: ClassVar[str] = TILE_SET
    faces: ClassVar[Mapping[str, Tile]] = FACES
    turned_up, discarded, drew = TurnedUp, Discarded, Drew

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

    @action(Draw())
    def draw(self, state: State, seat: int, move: Draw, table: Table) -> Step[State]:
        """Discard and draw, ending the turn.

        The tile in hand goes to the pool, and a new one is drawn while the kitty lasts.
        """
        return self._go_on(state, state.pool, state.hands[seat], state.words, [], again=False)

    @action(PlayWord("pear"))
    def play_word(self, state: State, seat: int, move: PlayWord, table: Table) -> Step[State]:
        """Make a word from the pool and the tile in hand.

        It earns a new tile and another play. Refusals: `too_short`, `not_a_word` (with its
        `reason`), `missing_letters`.
        """
        word = self.require_word(state.options.lexicon, move.word)
        self._require_loose(state, word)
        return self.lay(state, move, word, (), WordPlayed)

    @action(Steal("spear"))
    def steal(self, state: State, seat: int, move: Steal, table: Table) -> Step[State]:
        """Steal an opponent's word, or join two, by adding letters.

        The meaning must change. It earns a new tile and another play. Refusals: `too_short`,
        `not_a_word`, `missing_letters`, `nothing_added`, `same_meaning`, `no_such_word`,
        `nothing_to_steal`, and `ambiguous_steal`, whose `candidates` each hold a `from` to send.
        """
        lexicon = state.options.lexicon
        word = self.require_word(lexicon, move.word)

        def judge(source: Source) -> None:
            old = [each.word for each in source]
            self._require_loose(state, added_letters(old, word))
            require_new_meaning(lexicon, old, word, state.options.steals)

        theirs = [each for each in self.read(state.words) if each.seat != seat]
        sources = sources_for(word, move.from_, theirs, "your opponents' words", most=2)
        source = only_source(sources, judge, "ambiguous_steal")
        return self.lay(state, move, word, source, WordStolen)

    @action(Extend("pears"))
    def extend(self, state: State, seat: int, move: Extend, table: Table) -> Step[State]:
        """Add letters to a word of your own, ending the turn.

        Plurals, tenses and rearranging are all allowed. Refusals: `too_short`, `not_a_word`,
        `missing_letters`, `nothing_added`, `no_such_word`, `nothing_to_extend`, `ambiguous_steal`.
        """
        word = self.require_word(state.options.lexicon, move.word)

        def judge(source: Source) -> None:
            self._require_loose(state, added_letters([source[0].word], word))

        mine = [each for each in self.read(state.words) if each.seat == seat]
        sources = sources_for(word, move.from_, mine, "your own words")
        source = only_source(sources, judge, "ambiguous_steal")
        return self.lay(state, move, word, source, WordExtended)

    @lookup("steals", StealQuery("pear", "spear"))
    def steals(self, query: StealQuery) -> StealVerdict:
        """Ask whether one word can steal another, and why."""
        lexicon = load()
        try:
            old, new = (self.require_word(lexicon, word) for word in (query.old, query.new))
            added_letters([old], new)
            return StealVerdict(True, require_new_meaning(lexicon, [old], new, query.steals))
        except Illegal as refusal:
            reason = "not_a_word" if refusal.code == "too_short" else refusal.code
            return StealVerdict(False, refusal.detail, reason)

    def _require_loose(self, state: State, letters: str) -> None:
        loose = self.letters(state.hands[state.turn] + state.pool)
        require_letters(loose, letters, "your hand and the pool")

    def lay(
        self, state: State, move: Spelling, word: str, source: Source, kind: type[Spelt]
    ) -> Step[State]:
        """Put down a word that has been judged. The tile in hand is used before its like."""
        seat, hand, ids = state.turn, state.hands[state.turn], [each.id for each in source]
        taken = "".join([each.word for each in state.words if each.id in ids])
        laid = Word(next_id(state.words), seat, self.pick(move, word, taken, hand + state.pool))
        added = without(laid.word, taken)
        from_hand = hand if hand in added else ""
        from_pool = without(added, from_hand)
        old = tuple([Word(each.id, each.seat, each.word) for each in source])
        told = kind(laid.id, word, old, self.letters(from_pool), self.letters(from_hand), seat=seat)
        words = (*[each for each in state.words if each.id not in ids], laid)
        pool, unused = without(state.pool, from_pool), without(hand, from_hand)
        return self._go_on(state, pool, unused, words, [told], again=kind is not WordExtended)

    def _go_on(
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
        won = not again and [w.seat for w in words].count(turn) >= state.options.words_to_win
        kitty, hands = state.kitty[1:], put(state.hands, seat, drawn)
        after = State(
            state.options, state.kitty[1:], pool + unused, hands, words, turn, passes, won
        )
        return Step(after, events)

    def result(self, state: State) -> Result | None:
        if state.won:
            return self.award(state, (state.turn,), "words_held")
        return self.standing(state) if state.passes >= len(state.hands) else None

    def standing(self, state: State) -> Result:
        """Most words, then most letters."""
        held = [(len(words), len("".join(words))) for words in by_seat(state)]
        leaders = tuple(seat for seat, measure in enumerate(held) if measure == max(held))
        return self.award(state, leaders, "blocked")

    def award(self, state: State, winners: tuple[int, ...], reason: str) -> Result:
        return Result(winners, tuple(map(len, by_seat(state))), reason)

    def view(self, state: State, seat: int | None) -> View:
        return self.view_type(
            tuple(map(self.faces.__getitem__, state.pool)),
            len(state.kitty),
            self.read(state.words),
            tuple(map(bool, state.hands)),
            state.passes,
            None if seat is None else self.faces.get(state.hands[seat]),
        )

    def to_act(self, state: State) -> Sequence[int]:
        return (state.turn,)

    def actions(self, state: State, seat: int) -> Sequence[str]:
        if seat != state.turn:
            return ()
        holders = {word.seat for word in state.words}
        names = ["draw", "play-word"]
        if holders - {seat}:
            names.append("steal")
        if seat in holders:
            names.append("extend")
        return names

    def closed(self, state: State, seat: int, move: Move) -> Refusal:
        if seat != state.turn:
            return super().closed(state, seat, move)
        if isinstance(move, Steal):
            return Illegal("nothing_to_steal", "No opponent has a word to steal.")
        return Illegal("nothing_to_extend", "You have no word to extend.")

    def moves(self, state: State, seat: int) -> Iterator[Move]:
        """The draw comes second, where no cap cuts it off."""
        if seat != state.turn:
            return
        hints: Iterator[Play] = iter(())
        if state.options.hints:
            hints = Finder(self.view(state, seat), seat, state.options).everything()
        yield from map(self.move_for, islice(hints, 1))
        yield Draw()
        yield from map(self.move_for, hints)

    def move_for(self, play: Play) -> Move:
        body: Callable[..., Move] = type(self.handlers[play.action].example)
        ids = tuple([word.id for word in play.source])
        return body(play.word, ids) if ids else body(play.word)

    def timeout(self, state: State, seat: int, table: Table) -> Step[State]:
        return self.draw(state, seat, Draw(), table)

    def bot(self, view: View, me: Bot[Options]) -> Move:
        play = bots.choose(view, me)
        return self.move_for(play) if play else Draw()

    def pieces(self, state: State) -> Iterable[str]:
        return "".join([state.kitty, state.pool, *state.hands, *(w.word for w in state.words)])

    def disguise(self, state: State, seat: int | None, exchange: Exchange) -> State:
        kitty, *hands = exchange_unseen(exchange, seat, state.hands, state.kitty)
        return replace(state, kitty=kitty, hands=tuple(hands))


def by_seat(state: State) -> list[list[str]]:
    """Each seat's words, spelt in their tiles."""
    return [[w.word for w in state.words if w.seat == seat] for seat in range(len(state.hands))]
