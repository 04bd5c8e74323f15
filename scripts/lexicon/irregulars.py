"""Irregular forms that the sources miss, found by analogy with those that they have."""

from collections.abc import Collection, Iterator

from parlor_words.lexicon.spelling import Form
from scripts.lexicon.inflections import Inflections

# The lemma's ending, then the form's.
_SHIFTS = {
    Form.PLURAL: """:es a:ae a:ata child:children eau:eaux en:ina ex:ices f:ves fe:ves foot:feet
        ful:sful goose:geese is:es is:ides ix:ices louse:lice man:men mouse:mice o:i on:a ox:oxen
        person:people tooth:teeth um:a us:i x:ges""",
    Form.PAST: ":ed ll:lt m:mt n:nt p:pt",
    Form.COMPARATIVE: "ey:ier ay:ayier",
    Form.SUPERLATIVE: "ey:iest ay:ayiest",
}


def add_by_analogy(inflections: Inflections, words: Collection[str]) -> None:
    for word in sorted(words):
        if not inflections.readings.get(word):
            for lemma, form in [*_compounded(word, inflections), *_shifted(word, inflections)]:
                inflections.add(word, lemma, form)


def _compounded(word: str, inflections: Inflections) -> Iterator[tuple[str, Form]]:
    """REGROWN and SUNBURNT are to REGROW and SUNBURN as GROWN and BURNT are to their verbs."""
    if inflections.parts(word) <= {"adj"}:
        for cut in range(2, len(word) - 2):
            head, tail = word[:cut], word[cut:]
            for lemma, form in inflections.readings.get(tail, ()):
                is_verb = "verb" in (inflections.parts(head + lemma) or {"verb"})
                if is_verb and form in (Form.PAST, Form.PARTICIPLE):
                    yield head + lemma, form


def _shifted(word: str, inflections: Inflections) -> Iterator[tuple[str, Form]]:
    for form, shifts in _SHIFTS.items():
        for plain, inflected in (shift.split(":") for shift in shifts.split()):
            # A short ending proves nothing about a word with its own entry: MINI, MINUS.
            convincing = len(inflected) > 4 or not inflections.parts(word)
            if word.endswith(inflected) and convincing and len(word) > 4:
                yield word.removesuffix(inflected) + plain, form
