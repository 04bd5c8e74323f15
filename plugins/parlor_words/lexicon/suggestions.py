"""A few readable phrases from a name's letters, for a fixed amount of work."""

from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from parlor_words.lexicon.letters import RAREST_FIRST
from parlor_words.lexicon.phrases import Phrase
from parlor_words.lexicon.search import Search
from parlor_words.tiles import without

MOST_LETTERS = 120
_STEPS_A_VOCABULARY = 1200
_STEPS_A_TURN = 40

Attempts = Iterator[Phrase | None]
"""One item a step of work: a phrase, or None if the step found none."""


def suggest(letters: str, limit: int, vocabularies: Iterable[Search]) -> list[Phrase]:
    """Phrases from each vocabulary in turn, fewer words first, until there are `limit`."""
    found: dict[Phrase, None] = {}
    if not 0 < len(letters) <= MOST_LETTERS:
        return []
    letters = "".join(sorted(letters))  # So that a dead end is known by its letters alone.
    for search in vocabularies:
        if len(found) >= limit:
            break
        openings = _Phrases(letters, search).openings(letters)
        steps = islice(_take_turns(openings), _STEPS_A_VOCABULARY)
        phrases = (tuple(sorted(phrase, key=_longest_first)) for phrase in steps if phrase)
        found |= dict.fromkeys(sorted(phrases, key=len))
    return list(found)[: max(limit, 0)]


def _take_turns(openings: Iterator[Attempts]) -> Attempts:
    """Work on each first word in turn, so that the phrases differ and no word uses every step."""
    waiting: deque[Attempts] = deque()
    while attempts := next(openings, None) or (waiting and waiting.popleft()):
        for step, phrase in enumerate(attempts):
            yield phrase
            if phrase or step == _STEPS_A_TURN:
                waiting.append(attempts)
                break


class _Phrases:
    """The search for one name's phrases in one vocabulary."""

    def __init__(self, letters: str, search: Search) -> None:
        self._search = search.narrowed_to(letters)
        self._one_letter_words = set(self._search.words(letters, longest=1))
        self._dead_ends: set[str] = set()

    def openings(self, letters: str) -> Iterator[Attempts]:
        """Some word must hold the rarest letter: for each that can, the phrases that it opens."""
        rarest = min(letters, key=RAREST_FIRST.index)
        for word in self._search.growths(rarest, without(letters, rarest)):
            yield self._completions(word, without(letters, word))
        if rarest in self._one_letter_words:
            yield self._completions(rarest, without(letters, rarest))

    def _completions(self, word: str, left: str) -> Attempts:
        yield None if left else (word,)
        if not left or left in self._dead_ends:
            return
        dead = True
        for tail in chain.from_iterable(self.openings(left)):
            dead = dead and tail is None
            yield tail and (word, *tail)
        if dead:
            self._dead_ends.add(left)


def _longest_first(word: str) -> tuple[int, str]:
    return -len(word), word
