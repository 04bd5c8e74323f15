"""Two spellings of one word, such as COLOR and COLOUR, count as forms of one lemma."""

import re
from collections.abc import Collection, Iterator

from parlor_words.lexicon.spelling import Form
from scripts.lexicon.inflections import Inflections
from scripts.lexicon.wordnet import WordNet

# Only changes that add letters matter, since a steal keeps every letter.
_SHORTENINGS = (
    ("ou", "o"),
    ("[ao]e", "e"),
    ("(?<=og)ue$", ""),
    ("(?<=m)me$", ""),
    ("(?<=t)te$", ""),
    (r"([a-z])\1", r"\1"),
    ("e(?=ment|able|y$|ing$|$)", ""),
    ("h", ""),
    ("(?<=c)k", ""),
    ("i(?=um$|ty$)", ""),
)


def link_spellings(inflections: Inflections, regional: Collection[str], net: WordNet) -> None:
    """Give each longer spelling, and its forms, the shorter spelling as a lemma too.

    `regional` holds the words that SCOWL files under a country or as a variant.
    """
    readings = inflections.readings
    for word in sorted(inflections.vocabulary):
        synonyms = {synonym for sense in net.senses(word) for synonym in sense.words}
        for shorter in _shortenings(word):
            either_regional = word in regional or shorter in regional
            if either_regional and shorter in synonyms:
                inflections.add(word, shorter, Form.SPELLING)
    for own in readings.values():
        for lemma, form in list(own):
            for shorter, relation in list(readings.get(lemma, ())):
                if relation is Form.SPELLING:
                    own[shorter, form] = None


def _shortenings(word: str) -> Iterator[str]:
    for pattern, replacement in _SHORTENINGS:
        for match in re.finditer(pattern, word):
            yield word[: match.start()] + match.expand(replacement) + word[match.end() :]
