"""Irregular forms that the sources miss, found by analogy with those that they have."""

from collections.abc import Collection, Iterator

from parlor_words.lexicon.spelling import Form
from scripts.lexicon.inflections import Inflections

_VERB_PREFIXES = "be by for fore in inter mis off out over pre re un under up with"
# The lemma's ending, then the form's.
_SHIFTS = {
    Form.PLURAL: """:es a:ae a:ata child:children eau:eaux en:ina ex:ices f:ves fe:ves foot:feet
        ful:sful goose:geese is:es is:ides ix:ices louse:lice man:men mouse:mice o:i on:a ox:oxen
        person:people tooth:teeth um:a us:i x:ges""",
    Form.PAST: ":ed p:pt",
    Form.COMPARATIVE: "ey:ier ay:ayier",
    Form.SUPERLATIVE: "ey:iest ay:ayiest",
}


def add_by_analogy(inflections: Inflections, words: Collection[str]) -> None:
    for word in sorted(words):
        if not inflections.readings.get(word):
            for lemma, form in [*_prefixed(word, inflections), *_shifted(word, inflections)]:
                inflections.add(word, lemma, form)


def _prefixed(word: str, inflections: Inflections) -> Iterator[tuple[str, Form]]:
    """REGROWN is to REGROW as GROWN is to GROW."""
    if inflections.parts(word) <= {"adj"}:
        for prefix in filter(word.startswith, _VERB_PREFIXES.split()):
            for lemma, form in inflections.readings.get(word.removeprefix(prefix), ()):
                is_verb = "verb" in (inflections.parts(prefix + lemma) or {"verb"})
                if is_verb and form in (Form.PAST, Form.PARTICIPLE):
                    yield prefix + lemma, form


def _shifted(word: str, inflections: Inflections) -> Iterator[tuple[str, Form]]:
    for form, shifts in _SHIFTS.items():
        for plain, inflected in (shift.split(":") for shift in shifts.split()):
            # A short ending proves nothing about a word with its own entry: MINI, MINUS.
            convincing = len(inflected) > 4 or not inflections.parts(word)
            if word.endswith(inflected) and convincing and len(word) > 4:
                yield word.removesuffix(inflected) + plain, form
