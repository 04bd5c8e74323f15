"""Which words are made from which, by a prefix or a suffix."""

import re
from collections.abc import Iterator
from functools import cache

from parlor_words.lexicon.spelling import FREE_PREFIXES, FREE_SUFFIXES, stems
from scripts.lexicon import labels
from scripts.lexicon.inflections import Inflections
from scripts.lexicon.wordnet import WordNet

# A free suffix goes on any part of speech unless it is listed here.
_TAKEN_BY = {
    "less": {"noun", "verb"},
    "ful": {"noun", "verb"},
    "like": {"noun"},
    "hood": {"noun", "adj"},
    "ship": {"noun"},
    "ment": {"verb"},
    "able": {"verb"},
}

# These count only where WordNet ties the two words together: ARMY is not ARM + Y.
_SUFFIXES = """able age al ally an ance ant ary ate ation cy dom ed ee en ence ent ery ess ette ial
    ian ible ic ical ie ier ify ile ing ion ise ish ism ist ity ive ize let or ous ress ry s some th
    ty ure y"""
# An adjective that ends so needs no tie to its base: CHILDISH, OPTIONAL, LOGICAL.
_PLAIN_ADJECTIVES = ("ish", "ional", "ical")
_PREFIXES = "anti be co de dis em en il im in inter ir mis out over pre re semi sub super under"


class Derivations:
    def __init__(self, inflections: Inflections, net: WordNet) -> None:
        self._inflections, self._net = inflections, net
        self._mistakes = {(word, base) for word, base in labels.links("not-derived")}
        self._labelled = {pair[0]: pair[1] for pair in labels.links("derived")}
        self._mentions = cache(self._words_in_definitions)

    def bases(self, word: str) -> list[str]:
        found = [self._labelled[word]] if word in self._labelled else []
        if self._inflections.parts(word) or not self._inflections.lemmas(word):
            found += (*self._free(word), *self._attested(word))
        found += self._tails(word, FREE_PREFIXES)
        return [base for base in dict.fromkeys(found) if (word, base) not in self._mistakes]

    def _free(self, word: str) -> Iterator[str]:
        for suffix in FREE_SUFFIXES:
            fitting = [base for base in self._stems(word, suffix) if self._takes(base, suffix)]
            yield from [base for base in fitting if self._are_tied(word, base)] or fitting[:1]

    def _are_tied(self, word: str, base: str) -> bool:
        """Whether WordNet links the two, or defines the word by its base."""
        if base in self._net.linked(word, "+\\!<") or word in self._net.linked(base, "+\\!"):
            return True
        return base in self._mentions(word)

    def _attested(self, word: str) -> Iterator[str]:
        guesses = [base for suffix in _SUFFIXES.split() for base in self._stems(word, suffix)]
        guesses += self._tails(word, tuple(_PREFIXES.split()))
        unlisted = not self._net.senses(word) and not self._inflections.lemmas(word)
        plain = word.endswith(_PLAIN_ADJECTIVES) and "adj" in self._inflections.parts(word)
        for base in guesses:
            evident = plain and len(base) > 3 and word in (base + "ish", base + "al")
            if evident or self._are_tied(word, base) or (unlisted and len(base) > 4):
                yield base
        # Spelling shifts too much for a rule in DECIDE, DECISION; a shared start is enough.
        for base in sorted(self._net.linked(word, "+\\")):
            alike = 3 < len(base) < len(word) and base[: max(3, len(base) - 3)] in word
            if alike and base in self._inflections.vocabulary:
                yield base

    def _stems(self, word: str, suffix: str) -> list[str]:
        found = (stem for stem in stems(word, suffix) if len(stem) > 2 or suffix == "er")
        known = [stem for stem in found if stem in self._inflections.vocabulary]
        return sorted(known, key=lambda stem: "verb" not in self._inflections.parts(stem))

    def _tails(self, word: str, prefixes: tuple[str, ...]) -> list[str]:
        tails = (word.removeprefix(prefix) for prefix in prefixes if word.startswith(prefix))
        return [tail for tail in tails if len(tail) > 2 and tail in self._inflections.vocabulary]

    def _takes(self, word: str, suffix: str) -> bool:
        own = self._inflections.parts(word)
        return not own or not own.isdisjoint(_TAKEN_BY.get(suffix, own))

    def _words_in_definitions(self, word: str) -> set[str]:
        texts = (sense.gloss.partition('"')[0] for sense in self._net.senses(word))
        used = set(re.findall("[a-z]+", " ".join(texts))) - {word}
        return used | {lemma for other in used for lemma in self._inflections.lemmas(other)}
