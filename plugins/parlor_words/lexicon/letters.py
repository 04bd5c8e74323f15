"""From what people type to the letters on the tiles."""

import re
import unicodedata

RAREST_FIRST = "qjxzwkvfybhmpgudclotnrasie"
"""The alphabet, by how often each letter occurs in a word list."""

# Latin letters that Unicode does not decompose into a plain letter and an accent.
_SPELT_OUT = str.maketrans(
    {"æ": "ae", "œ": "oe", "þ": "th", "ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h"}
    | {"\N{LATIN SMALL LETTER DOTLESS I}": "i"}
)
_ACCENTS_AND_INVISIBLES = ("Mn", "Cf")
_NOT_A_TILE = re.compile("[^a-z]+")


def normalise(text: str) -> str:
    """A typed word in lower case, without accents or outer spaces. Anything else is kept."""
    if text.isascii():
        return text.strip().lower()
    parts = unicodedata.normalize("NFKD", text).casefold().translate(_SPELT_OUT)
    kept = (part for part in parts if unicodedata.category(part) not in _ACCENTS_AND_INVISIBLES)
    return "".join(kept).strip()


def letters_of(text: str) -> str:
    """A name's letters a-z in their order, ignoring case, spaces, punctuation and accents."""
    return _NOT_A_TILE.sub("", normalise(text))


def is_spellable(word: str) -> bool:
    """Whether tiles can spell a normalised word."""
    return word.isascii() and word.isalpha()
