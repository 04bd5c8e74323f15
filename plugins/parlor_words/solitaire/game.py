"""The rules of Anagram Solitaire."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from parlor.sdk import Bot, Illegal, Move, Result, Step, Table, action, lookup, refuses, rules_text
from parlor_words.lexicon import Lexicon, letters_of, load
from parlor_words.solitaire.names import NAMES, answer_words, is_reordering, name_letters
from parlor_words.solitaire.shapes import (
    Answer,
    Answered,
    GaveUp,
    GiveUp,
    Named,
    Options,
    PhraseQuery,
    Phrases,
    State,
    View,
)
from parlor_words.tiles import require_letters, without
from parlor_words.word_game import WordGame

HINTS = 10


class AnagramSolitaire(WordGame[Options, State, View]):
    id = "anagram-solitaire"
    title = "Anagram Solitaire"
    summary = "Rearrange all the letters of a name into a phrase."
    rules = rules_text("parlor_words", "rules/anagram-solitaire.md")
    min_seats = max_seats = 1
    options_type, state_type, view_type = Options, State, View
    events = (Named, Answered, GaveUp)
    step_cap = 1_000
    shortest_word = 1

    @refuses(illegal=["bad_name"])
    def check(self, seats: int, options: Options) -> None:
        super().check(seats, options)
        if options.name is not None:
            name_letters(options.name)

    def setup(self, options: Options, table: Table) -> Step[State]:
        name = " ".join((options.name or table.random.choice(NAMES)).split())
        letters = name_letters(name)
        return Step(State(options, name, letters), [Named(name, letters)])

    @action(Answer("I lead, sir."))
    @refuses(illegal=["own_words", "not_a_word", "missing_letters"])
    def answer(self, state: State, seat: int, move: Answer, table: Table) -> Step[State]:
        """Set out words made from the name's letters.

        Using them all wins. A partial answer replaces the last one, and shows the letters left.
        Refusals: `own_words`, `not_a_word` (with its `reason`), `missing_letters`.
        """
        if is_reordering(state.name, move.phrase):
            raise Illegal("own_words", "Those are the name's own words.")
        lexicon, letters = state.options.lexicon, letters_of(state.name)
        words = tuple(self.require_word(lexicon, w) for w in answer_words(lexicon, move.phrase))
        require_letters(letters, "".join(words), "the name")
        left = without(letters, "".join(words))
        after = replace(state, words=words, left=left, ending=None if left else "solved")
        return Step(after, [Answered(words, left, seat=seat)])

    @action(GiveUp())
    def give_up(self, state: State, seat: int, move: GiveUp, table: Table) -> Step[State]:
        """End the game unsolved."""
        return Step(replace(state, ending="gave_up"), [GaveUp(seat=seat)])

    @lookup("phrases", PhraseQuery("Florence Nightingale"))
    @refuses(illegal=["bad_name"])
    def phrases(self, query: PhraseQuery) -> Phrases:
        """Suggest phrases made from all the letters of a name.

        The search is bounded, so it may miss some. Refusal: `bad_name`.
        """
        letters = name_letters(query.name)
        return Phrases(letters, tuple(_solutions(load(), query.name, (), query.limit)))

    def timeout(self, state: State, seat: int, table: Table) -> Step[State]:
        return Step(state)

    def result(self, state: State) -> Result | None:
        if not state.ending:
            return None
        winners = (0,) if state.ending == "solved" else ()
        return replace(self.standing(state), winners=winners, reason=state.ending)

    def standing(self, state: State) -> Result:
        return Result((), (len("".join(state.words)),), "blocked")

    def view(self, state: State, seat: int | None) -> View:
        return View(state.name, letters_of(state.name), state.words, state.left)

    def to_act(self, state: State) -> Sequence[int]:
        return (0,)

    def actions(self, state: State, seat: int) -> Sequence[str]:
        return ("answer", "give-up")

    def moves(self, state: State, seat: int) -> Iterator[Move]:
        """Hints finish the player's own start, if it can be finished."""
        if state.options.hints:
            lexicon, name = state.options.lexicon, state.name
            finished = state.words and _solutions(lexicon, name, state.words, HINTS)
            yield from map(Answer, finished or _solutions(lexicon, name, (), HINTS))
        yield GiveUp()

    def bot(self, view: View, me: Bot[Options]) -> Move:
        found = _solutions(me.options.lexicon, view.name, (), 1)
        return Answer(found[0]) if found else GiveUp()

    def pieces(self, state: State) -> Iterable[str]:
        return "".join(state.words) + state.left


def _solutions(lexicon: Lexicon, name: str, start: Sequence[str], limit: int) -> list[str]:
    """The search is asked for one to spare, as it may find the name itself."""
    left = without(letters_of(name), "".join(start))
    phrases = (" ".join([*start, *words]) for words in lexicon.suggest(left, limit + 1))
    return [phrase for phrase in phrases if not is_reordering(name, phrase)][:limit]
