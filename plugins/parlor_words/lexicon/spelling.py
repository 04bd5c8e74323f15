"""How English spells a word with an ending."""

from collections.abc import Iterator
from enum import StrEnum

_VOWELS = "aeiou"


class Form(StrEnum):
    PLURAL = "plural"
    PRESENT = "present"
    PAST = "past"
    PARTICIPLE = "participle"
    ING = "ing"
    COMPARATIVE = "comparative"
    SUPERLATIVE = "superlative"
    SPELLING = "spelling"
    OTHER = "other"


ENDINGS = {
    Form.PLURAL: "s",
    Form.PRESENT: "s",
    Form.PAST: "ed",
    Form.ING: "ing",
    Form.COMPARATIVE: "er",
    Form.SUPERLATIVE: "est",
}
PARTS_OF_SPEECH = {
    Form.PLURAL: "noun",
    Form.PRESENT: "verb",
    Form.PAST: "verb",
    Form.PARTICIPLE: "verb",
    Form.ING: "verb",
    Form.COMPARATIVE: "adj",
    Form.SUPERLATIVE: "adj",
}

# These make a new word from almost any other, so they are trusted without a dictionary's say.
FREE_SUFFIXES = ("ly", "ness", "er", "less", "ful", "like", "hood", "ship", "ment", "able")
FREE_PREFIXES = ("un", "non")


def stems(word: str, ending: str) -> Iterator[str]:
    """The stems that `ending` could turn into `word`: HATED is HATE + ED, never HAT + ED."""
    if not word.endswith(ending):
        return
    cut = word.removesuffix(ending)
    guesses = (cut, cut + "e", cut[:-1], cut[:-1] + "y", cut[:-2] + "y", cut[:-1] + "ie")
    for stem in dict.fromkeys((*guesses, cut[:-2], cut + "le")):
        if len(stem) > 1 and word in spellings(stem, ending):
            yield stem


def spellings(stem: str, ending: str) -> tuple[str, ...]:
    """The regular ways to write `stem` with `ending`."""
    after_consonant = stem[-2] not in _VOWELS or stem[-3:-1] == "qu"
    if ending == "s":
        return _with_s(stem, after_consonant)
    if stem.endswith("y") and after_consonant and ending[0] != "i":
        changed = stem[:-1] + "i" + ending
        return (changed, stem + ending) if ending not in ("ed", "es") else (changed,)
    if ending == "ly" and stem.endswith(("le", "ll", "ue")):
        return (stem[:-1] + ("y" if stem[-2:] == "le" else "ly"), stem + ending)
    if ending[0] not in _VOWELS + "y":
        return (stem + ending,)
    if stem.endswith("e"):
        return _after_e(stem, ending)
    if stem.endswith("c"):
        return (stem + ending, stem + "k" + ending, stem + "c" + ending)
    if stem.endswith(("ial", "ual", "uel")):
        return (stem + ending, stem + "l" + ending)
    if not _ends_short(stem):
        return (stem + ending,)
    doubled = stem + stem[-1] + ending
    onset = stem[:-2].replace("qu", "q").removeprefix("y")
    one_syllable = not any(letter in _VOWELS + "y" for letter in onset)
    return (doubled,) if one_syllable else (stem + ending, doubled)


def _with_s(stem: str, after_consonant: bool) -> tuple[str, ...]:
    if stem.endswith(("s", "z")) and _ends_short(stem):
        return (stem + "es", stem + stem[-1] + "es")
    if stem.endswith(("s", "x", "z", "sh")):
        return (stem + "es",)
    if stem.endswith(("ch", "o")):
        return (stem + "es", stem + "s")
    if stem.endswith("y") and after_consonant:
        return (stem[:-1] + "ies", stem + "s")
    return (stem + "s",)


def _after_e(stem: str, ending: str) -> tuple[str, ...]:
    if ending[0] == "e":
        return (stem[:-1] + ending,)
    if stem.endswith("ie") and ending == "ing":
        return (stem[:-2] + "ying", stem + ending)
    if stem.endswith(("ee", "oe", "ye")):
        return (stem + ending,)
    return (stem[:-1] + ending, stem + ending)


def _ends_short(stem: str) -> bool:
    """A single vowel and then a single consonant, which doubles under stress: HOP, REFER."""
    before = stem.replace("qu", "qw")[-3:-2]
    single_vowel = stem[-2] in _VOWELS and (not before or before not in _VOWELS)
    return single_vowel and stem[-1] not in _VOWELS + "hwxy"
