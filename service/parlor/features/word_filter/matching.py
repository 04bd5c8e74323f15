"""Finding listed words in text. `data/words.txt` explains how an entry is written."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from importlib.resources import files
from operator import attrgetter
from string import hexdigits, punctuation
from typing import NamedTuple

from parlor.features.word_filter.reading import Glyph, glyphs_of


class BarredEntry(NamedTuple):
    words: tuple[str, ...]
    is_exception: bool
    open_start: bool
    open_end: bool


def parse_entry(written: str) -> BarredEntry:
    """Raises ValueError if it has nothing to match."""
    text = unicodedata.normalize("NFC", written).strip()
    body = text.removeprefix("-")
    glyphs = glyphs_of(body.strip("*"))
    if not glyphs:
        raise ValueError("Must contain a letter or a digit.")
    spelling = "".join(" " * each.after_separator + each.char.lower()[0] for each in glyphs)
    return BarredEntry(
        tuple(spelling.split()), body != text, body.startswith("*"), body.endswith("*")
    )


@dataclass(eq=False)
class _Node:
    """A node of a trie. A space is a letter in it too."""

    letter: str = ""
    children: dict[str, "_Node"] = field(default_factory=dict)
    entries: list[BarredEntry] = field(default_factory=list)


class WordList:
    def __init__(self, entries: Iterable[str]) -> None:
        self._root = _Node()
        for entry in map(parse_entry, entries):
            for spelling in {" ".join(entry.words), "".join(entry.words)}:
                node = self._root
                for letter in spelling:
                    node = node.children.setdefault(letter, _Node(letter))
                node.entries.append(entry)

    def matches(self, glyphs: Sequence[Glyph]) -> list[tuple[BarredEntry, range]]:
        """Each entry that is found, with the indexes of its glyphs. It reads each glyph once."""
        longest: dict[tuple[BarredEntry, int], range] = {}
        under_way: list[_Attempt] = []
        for index, glyph in enumerate(glyphs):
            if glyph.char != "*":
                under_way.append(_Attempt(self._root, index, glyph.may_start_word))
            under_way = _without_repeats(new for each in under_way for new in each.read(glyph))
            ends_word = index + 1 == len(glyphs) or glyphs[index + 1].may_start_word
            for attempt in under_way:
                for entry in attempt.node.entries:
                    if attempt.satisfies(entry, ends_word):
                        longest[entry, attempt.start] = range(attempt.start, index + 1)
        return [(entry, span) for (entry, _), span in longest.items()]


class _Attempt(NamedTuple):
    """The glyphs from `start` up to the last one read, which spell the way to `node`."""

    node: _Node
    start: int
    starts_word: bool
    separators: int = 0
    word_breaks: int = 0
    has_stand_in: bool = False
    has_letter: bool = False
    """It has a letter that is not a hexadecimal digit."""

    def read(self, glyph: Glyph) -> Iterator["_Attempt"]:
        """Where one more glyph leads. It may also repeat the last letter, as in "loooong"."""
        node, is_inside = self.node, bool(self.node.letter)
        parents = [node, node.children.get(" ")] if glyph.after_separator else [node]
        reached = [each.children.get(char) for each in parents if each for char in glyph.readings]
        is_plain = glyph.char.isascii() and glyph.char.isalpha()
        # "v" may stand in for a "u", but a "v" after a "u" is not that "u" drawn out.
        repeats = {glyph.char.lower()} if is_plain or glyph.char == "*" else glyph.readings
        for each in filter(None, [*reached, node if node.letter in repeats else None]):
            yield self._replace(
                node=each,
                separators=self.separators + (is_inside and glyph.after_separator),
                word_breaks=self.word_breaks + (is_inside and glyph.after_word_break),
                has_stand_in=self.has_stand_in or each.letter != glyph.char.lower(),
                has_letter=self.has_letter or glyph.char not in hexdigits + punctuation,
            )

    def satisfies(self, entry: BarredEntry, ends_word: bool) -> bool:
        """Whether these glyphs, which spell the entry, stand where the entry may stand."""
        if self.has_stand_in and not self.has_letter:
            return False  # A number or an id, such as 5417 or 3f46c, spells nothing.
        if self.separators < len(entry.words):
            return (self.starts_word or entry.open_start) and (ends_word or entry.open_end)
        # It is broken up. "Push it" and "who're" are innocent, so it must use up whole words, and
        # only an entry that is barred even inside a word may be broken by spaces at any place.
        may_break = (entry.open_start and entry.open_end) or self.word_breaks < len(entry.words)
        return self.starts_word and ends_word and may_break


def _without_repeats(attempts: Iterable[_Attempt]) -> list[_Attempt]:
    """Keeps a run of one letter from costing time in proportion to the square of its length.

    Of the attempts at one node, the earliest masks the most and the latest is the least broken up.
    """
    alike = defaultdict(list)
    for attempt in attempts:
        alike[attempt.node, attempt.starts_word].append(attempt)
    start = attrgetter("start")
    kept = [{min(same, key=start), max(same, key=start)} for same in alike.values()]
    return [attempt for pair in kept for attempt in pair]


def mask(text: str, lists: Iterable[WordList]) -> str:
    """The text with asterisks in place of its barred words, or the same text if it has none."""
    composed = unicodedata.normalize("NFC", text)
    glyphs = glyphs_of(composed)
    found = [match for each in lists for match in each.matches(glyphs)]
    excepted = {index for entry, span in found if entry.is_exception for index in span}
    hidden = {
        position
        for _, span in found
        if not excepted.issuperset(span)
        for position in range(glyphs[span[0]].position, glyphs[span[-1]].position + 1)
    }
    if not hidden:
        return text
    return "".join("*" if position in hidden else char for position, char in enumerate(composed))


def _built_in_entries() -> list[str]:
    lines = (files(__package__) / "data/words.txt").read_text("utf-8").splitlines()
    kept = [line for line in lines if line and not line.startswith("#")]
    return [entry for line in kept for entry in line.split(",")]


BUILT_IN = WordList(_built_in_entries())
