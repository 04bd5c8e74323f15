"""WordNet 3.0's database files, as Debian's `wordnet-base` package installs them."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path("/usr/share/wordnet")
PARTS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_NUMBERED_PARTS = {"1": "noun", "2": "verb", "3": "adj", "4": "adv", "5": "adj"}

Key = tuple[str, str]


@dataclass(frozen=True)
class Pointer:
    symbol: str
    target: Key
    from_word: int
    to_word: int
    """Words count from 1; 0 means the whole sense."""


@dataclass(frozen=True)
class Sense:
    part: str
    words: tuple[str, ...]
    pointers: tuple[Pointer, ...]
    gloss: str


class WordNet:
    def __init__(self) -> None:
        self._senses: dict[Key, Sense] = {}
        self._entries: dict[str, list[Sense]] = defaultdict(list)
        self.uses: Counter[tuple[str, str]] = Counter()
        """How often each (lemma, part of speech) occurs in WordNet's tagged texts."""
        for part in dict.fromkeys(PARTS.values()):
            for line in _lines(f"data.{part}"):
                self._senses[part, line[:8]] = _sense(part, line)
            for lemma, _, count, *rest in map(str.split, _lines(f"index.{part}")):
                senses = (self._senses[part, offset] for offset in rest[-int(count) :])
                self._entries[lemma] += (sense for sense in senses if lemma in sense.words)
        for key, _, count in map(str.split, _lines("cntlist.rev")):
            lemma, place = key.split("%")
            self.uses[lemma, _NUMBERED_PARTS[place[0]]] += int(count)

    def senses(self, word: str) -> list[Sense]:
        """The senses written in lower case, commonest first within each part of speech."""
        return self._entries.get(word, [])

    def total_uses(self, word: str) -> int:
        return sum(self.uses[word, part] for part in set(PARTS.values()))

    def linked(self, word: str, symbols: str) -> set[str]:
        """The words that this very word points to, by any of these one-character pointers."""
        return {
            self._senses[pointer.target].words[pointer.to_word - 1]
            for sense in self.senses(word)
            for pointer in sense.pointers
            if pointer.symbol in symbols and pointer.from_word == sense.words.index(word) + 1
        }

    def usages(self, sense: Sense) -> set[str]:
        """A sense's usage tags, such as slang or archaism."""
        tags = (pointer for pointer in sense.pointers if pointer.symbol == ";u")
        return {self._senses[tag.target].words[0] for tag in tags}


def exceptions() -> Iterator[tuple[str, str, str]]:
    """Irregular forms, as (form, lemma, part of speech)."""
    for part in dict.fromkeys(PARTS.values()):
        for form, *lemmas in map(str.split, _lines(f"{part}.exc")):
            yield from ((form, lemma, part) for lemma in lemmas)


def _lines(name: str) -> list[str]:
    lines = (FOLDER / name).read_text("utf-8").splitlines()
    return [line for line in lines if not line.startswith(" ")]


def _sense(part: str, line: str) -> Sense:
    head, gloss = line.split("|", 1)
    fields = head.split()
    end = 4 + 2 * int(fields[3], 16)
    words = tuple(word.partition("(")[0] for word in fields[4:end:2])
    rows = (fields[end + 1 + 4 * row : end + 5 + 4 * row] for row in range(int(fields[end])))
    pointers = tuple(
        Pointer(symbol, (PARTS[kind], offset), int(ends[:2], 16), int(ends[2:], 16))
        for symbol, offset, kind, ends in rows
    )
    return Sense(part, words, pointers, gloss.strip())
