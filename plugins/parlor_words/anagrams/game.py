"""The rules of Anagrams."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import ClassVar

from parlor.sdk import (
    Bot,
    Event,
    Illegal,
    Move,
    Refusal,
    Result,
    Step,
    Table,
    action,
    lookup,
    refuses,
    replace,
    rules_text,
    score_line,
)
from parlor_words.anagrams import bots
from parlor_words.anagrams.events import (
    Discarded,
    Drew,
    Passed,
    TurnedUp,
    WordExtended,
    WordPlayed,
    WordStolen,
)
from parlor_words.anagrams.plays import Finder, Play
from parlor_words.anagrams.shapes import (
    Draw,
    Extend,
    Options,
    PlayWord,
    State,
    Steal,
    View,
)
from parlor_words.anagrams.steals import StealQuery, StealVerdict, require_new_meaning
from parlor_words.anagrams.table import AnagramsTable
from parlor_words.lexicon import load
from parlor_words.narration import who, whose
from parlor_words.refusals import meanings
from parlor_words.sources import Source, added_letters, only_source, sources_for


class Anagrams(AnagramsTable):
    id = "anagrams"
    title = "Anagrams"
    summary = "Make words from a pool of letters, steal your opponents', and hold ten to win."
    rules = rules_text("parlor_words", "rules/anagrams.md")
    api_notes = rules_text("parlor_words", "rules/anagrams-api.md")
    min_seats, max_seats = 2, 8
    word_events = (Passed, WordPlayed, WordStolen, WordExtended)
    events: ClassVar[tuple[type[Event], ...]] = (TurnedUp, Discarded, Drew, *word_events)
    endings: ClassVar[tuple[str, ...]] = ("words_held", "blocked")
    step_cap = 2_000

    @action(Draw())
    def draw(self, state: State, seat: int, move: Draw, table: Table) -> Step[State]:
        """Discard and draw, ending the turn.

        The tile in hand goes to the pool, and a new one is drawn while the kitty lasts.
        """
        return self.go_on(state, state.pool, state.hands[seat], state.words, [], again=False)

    @action(PlayWord("pear"))
    @refuses(illegal=meanings("too_short", "not_a_word", "missing_letters"))
    def play_word(self, state: State, seat: int, move: PlayWord, table: Table) -> Step[State]:
        """Make a word from the pool and the tile in hand.

        It earns a new tile and another play.
        """
        word = self.require_word(self.lexicon(state.options), move.word)
        self.require_loose(state, word)
        return self.lay(state, move, word, (), WordPlayed)

    @action(Steal("spear"))
    @refuses(
        illegal=meanings(
            "too_short",
            "not_a_word",
            "missing_letters",
            "nothing_added",
            "same_meaning",
            "no_such_word",
            "nothing_to_steal",
            "ambiguous_steal",
        )
    )
    def steal(self, state: State, seat: int, move: Steal, table: Table) -> Step[State]:
        """Steal an opponent's word, or join two, by adding letters.

        The meaning must change. It earns a new tile and another play.
        """
        lexicon = self.lexicon(state.options)
        word = self.require_word(lexicon, move.word)

        def judge(source: Source) -> None:
            old = [each.word for each in source]
            self.require_loose(state, added_letters(old, word))
            require_new_meaning(lexicon, old, word, state.options.steals)

        theirs = [each for each in self.read(state.words) if each.seat != seat]
        sources = sources_for(word, move.from_, theirs, "your opponents' words", most=2)
        source = only_source(sources, judge, "ambiguous_steal")
        return self.lay(state, move, word, source, WordStolen)

    @action(Extend("pears"))
    @refuses(
        illegal=meanings(
            "too_short",
            "not_a_word",
            "missing_letters",
            "nothing_added",
            "no_such_word",
            "nothing_to_extend",
            "ambiguous_steal",
        )
    )
    def extend(self, state: State, seat: int, move: Extend, table: Table) -> Step[State]:
        """Add letters to a word of your own, ending the turn.

        Plurals, tenses and rearranging are all allowed.
        """
        word = self.require_word(self.lexicon(state.options), move.word)

        def judge(source: Source) -> None:
            self.require_loose(state, added_letters([source[0].word], word))

        mine = [each for each in self.read(state.words) if each.seat == seat]
        sources = sources_for(word, move.from_, mine, "your own words")
        source = only_source(sources, judge, "ambiguous_steal")
        return self.lay(state, move, word, source, WordExtended)

    @lookup("steals", StealQuery("pear", "spear"))
    def steals(self, query: StealQuery) -> StealVerdict:
        """Ask whether one word can steal another.

        The answer explains the verdict. It uses the server's dictionary, without any match's
        extra or barred words.
        """
        lexicon = load()
        try:
            old, new = (self.require_word(lexicon, word) for word in (query.old, query.new))
            added_letters([old], new)
            return StealVerdict(True, require_new_meaning(lexicon, [old], new, query.steals))
        except Illegal as refusal:
            reason = "not_a_word" if refusal.code == "too_short" else refusal.code
            return StealVerdict(False, refusal.detail, reason)

    def result(self, state: State) -> Result | None:
        if state.won:
            return self.award(state, (state.turn,), "words_held")
        return self.standing(state) if state.passes >= len(state.hands) else None

    def standing(self, state: State) -> Result:
        """Most words, then most letters, among the players who have not left."""
        held = {
            seat: (len(words), len("".join(words)))
            for seat, words in enumerate(state.words_by_seat())
            if seat not in state.left
        }
        leaders = tuple(seat for seat, measure in held.items() if measure == max(held.values()))
        return self.award(state, leaders, "blocked")

    def award(self, state: State, winners: tuple[int, ...], reason: str) -> Result:
        return Result(winners, tuple(map(len, state.words_by_seat())), reason)

    def leave(self, state: State, seat: int, table: Table) -> Step[State]:
        if self.rules_version == 1:
            return Step(state)
        return Step(replace(state, left=(*state.left, seat)))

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
        """The list of moves is capped, so the draw comes second, before the rest of the hints."""
        if seat != state.turn:
            return
        hints: Iterator[Play] = iter(())
        if state.options.hints:
            lexicon = self.lexicon(state.options)
            hints = Finder(self.view(state, seat), seat, state.options, lexicon).everything()
        yield from map(self.move_for, islice(hints, 1))
        yield Draw()
        yield from map(self.move_for, hints)

    def move_for(self, play: Play) -> Move:
        body: Callable[..., Move] = type(self.handlers[play.action].example)
        ids = tuple([word.id for word in play.source])
        return body(play.word, ids) if ids else body(play.word)

    def timeout(self, state: State, seat: int, table: Table) -> Step[State]:
        return self.draw(state, seat, Draw(), table)

    def headline(self, view: View, names: Sequence[str], you: int | None) -> str:
        holders = [word.seat for word in view.words]
        return score_line([holders.count(seat) for seat in range(len(names))], names, you, "word")

    def narrate(self, event: Event, names: Sequence[str], you: int) -> str | None:
        player = who(event.seat, names, you)
        match event:
            case WordPlayed(word=word):
                return f"{player} made {word.upper()}"
            case WordStolen(word=word, taken=taken):
                stolen = " and ".join(whose(each, names, you) for each in taken)
                return f"{player} stole {stolen} with {word.upper()}"
            case WordExtended(word=word, taken=(old,)):
                return f"{player} made {old.word.upper()} into {word.upper()}"
        return None

    def bot(self, view: View, me: Bot[Options]) -> Move:
        play = bots.choose(view, me, self.lexicon(me.options))
        return self.move_for(play) if play else Draw()
