"""An operator's word list: UTF-8 text, one word a line."""

import re
from pathlib import Path

from parlor_words.lexicon.letters import is_spellable, normalise

LONGEST_WORD = 64

# Spelling lists carry DON'T, X-RAY and ETC., which no tiles can spell.
_PUNCTUATED = re.compile(r"['\u2019-]?[a-z][a-z'\u2019.-]*")


class WordListError(ValueError):
    """The word list cannot be used. The message names the file and the cause."""


def read_word_list(path: Path) -> set[str]:
    words = set()
    for number, line in enumerate(_lines(path), start=1):
        word = normalise(line)
        if "\N{REPLACEMENT CHARACTER}" in word or "\0" in word:
            raise WordListError(f"{path}, line {number}: not UTF-8 text. Save the file as UTF-8.")
        if is_spellable(word) and len(word) <= LONGEST_WORD:
            words.add(word)
        elif not _is_skipped(word):
            raise WordListError(
                f"{path}, line {number}: {line.strip()[:LONGEST_WORD]!r} is not a word of up to "
                f"{LONGEST_WORD} letters. Put one word on each line, and # before a comment."
            )
    if not words:
        raise WordListError(f"{path} holds no words.")
    return words


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text(encoding="utf-8-sig", errors="replace").split("\n")
    except OSError as error:
        raise WordListError(f"Cannot read the word list {path}: {error.strerror}.") from error


def _is_skipped(line: str) -> bool:
    if not line or line.startswith("#"):
        return True
    return not line.isalpha() and _PUNCTUATED.fullmatch(line) is not None
