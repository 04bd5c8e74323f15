"""A few readable phrases from a name's letters, for a fixed amount of work."""

from collections.abc import Callable
from itertools import islice

from parlor_words.lexicon.index import Tier
from parlor_words.lexicon.phrases import Phrase
from parlor_words.lexicon.search import Search

_STEPS_A_TIER = 500


def suggest(letters: str, limit: int, vocabulary: Callable[[Tier], Search]) -> list[Phrase]:
    found: dict[Phrase, None] = {}
    for tier in Tier:
        search, steps = vocabulary(tier), _STEPS_A_TIER

        def finish(left: str, search: Search = search) -> Phrase | None:
            nonlocal steps
            if not left:
                return ()
            steps -= 1
            for word in islice(search.words(left), 4 if steps > 0 else 0):
                if (tail := finish(_without(left, word))) is not None:
                    return (word, *tail)
            return None

        for word in islice(search.words(letters), _STEPS_A_TIER):
            if len(found) >= limit:
                return list(found)
            if (tail := finish(_without(letters, word))) is not None:
                found[tuple(sorted((word, *tail)))] = None
    return list(found)


def _without(letters: str, word: str) -> str:
    for letter in word:
        letters = letters.replace(letter, "", 1)
    return letters
