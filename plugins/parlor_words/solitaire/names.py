"""Names and answers as people type them, and the names that the referee deals."""

import re

from parlor.sdk import Illegal
from parlor_words.lexicon import Lexicon, letters_of, normalise

FEWEST_LETTERS, MOST_LETTERS = 2, 60

NAMES = (
    "Disraeli", "Florence Nightingale", "Ada Lovelace", "Amelia Earhart", "Charles Dickens",
    "Christina Rossetti", "Clara Barton", "Cleopatra", "Daniel Defoe", "Edgar Allan Poe",
    "Emily Dickinson", "George Eliot", "Harriet Tubman", "Herman Melville", "Isaac Newton",
    "Leonardo da Vinci", "Marie Curie", "Oscar Wilde", "Thomas Edison", "William Shakespeare",
    "Alexandria", "Amsterdam", "Baltimore", "Barcelona", "Buenos Aires", "Constantinople",
    "Manchester", "Marseilles", "Montreal", "New Orleans", "San Francisco", "Singapore",
    "Bellis perennis", "Centaurea cyanus", "Digitalis purpurea", "Helianthus annuus",
    "Lathyrus odoratus", "Primula veris", "Rosa canina", "Viola odorata",
)  # fmt: skip

_APOSTROPHES = re.compile("['`\N{RIGHT SINGLE QUOTATION MARK}\N{MODIFIER LETTER APOSTROPHE}]")
_WORD = re.compile(r"[^\W_]+")


def name_letters(name: str) -> str:
    """The tiles for a name that can be played."""
    letters = letters_of(name)
    if letters != "".join(_words(name)):
        raise Illegal(
            "bad_name", "The tiles have only the letters A to Z. Spell the name in those."
        )
    if not FEWEST_LETTERS <= len(letters) <= MOST_LETTERS:
        detail = f"A name needs {FEWEST_LETTERS} to {MOST_LETTERS} letters, not {len(letters)}."
        raise Illegal("bad_name", detail)
    return letters


def answer_words(lexicon: Lexicon, phrase: str) -> list[str]:
    """Punctuation parts words, as in "lead,sir", unless they spell one together: "to-day"."""
    words = []
    for parts in map(_words, phrase.split()):
        whole = "".join(parts)
        words += [whole] if lexicon.check(whole).valid else parts
    return words


def is_reordering(name: str, phrase: str) -> bool:
    """Whether the phrase is only the name's own words, with "Rose-Mary" read as one or as two."""
    return any(reading in _readings(name) for reading in _readings(phrase))


def _readings(text: str) -> tuple[list[str], list[str]]:
    return sorted(_words(text)), sorted(filter(None, map(letters_of, text.split())))


def _words(text: str) -> list[str]:
    return _WORD.findall(normalise(_APOSTROPHES.sub("", text)))
