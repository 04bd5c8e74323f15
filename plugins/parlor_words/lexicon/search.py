"""What can be made from the tiles on the table."""

from collections.abc import Iterator, Sequence
from itertools import combinations, filterfalse
from operator import and_
from typing import NamedTuple

from parlor_words.lexicon.index import Index, Tier
from parlor_words.lexicon.letters import letters_of

_WORTH_AN_INDEX = 3000
"""With more words than this, the whole index is kept, so that little time goes on building."""


class Join(NamedTuple):
    """A word made of two table words, given by their places in the list, and more letters."""

    first: int
    second: int
    word: str


class Search:
    """Lazy searches of one vocabulary. They go by letters alone: the judge rules on meaning.

    Words come commoner tiers first, then longer first, then by the alphabet. A caller pays only
    for the words that it takes, so `itertools.islice` bounds the work.
    """

    def __init__(
        self, indexes: Sequence[Index], barred: frozenset[str], min_length: int, ceiling: Tier
    ) -> None:
        self._barred, self._min_length, self._ceiling = barred, min_length, ceiling
        self._vocabularies = [
            (index, index.up_to(ceiling) & index.longer_than(min_length - 1)) for index in indexes
        ]

    def narrowed_to(self, letters: str) -> "Search":
        """For many searches among these letters. It finds the same words, but sooner."""
        indexes = []
        for index, among in self._vocabularies:
            found = index.within(letters_of(letters), among)
            indexes.append(index.subset(found) if found.bit_count() <= _WORTH_AN_INDEX else index)
        return Search(indexes, self._barred, self._min_length, self._ceiling)

    def words(self, letters: str, longest: int | None = None) -> Iterator[str]:
        """Words made from some of these letters, and from at most `longest` of them."""
        letters = letters_of(letters)
        return self._grow("", letters, longest or len(letters), self._containing(""))

    def growths(self, base: str, pool: str) -> Iterator[str]:
        """Words that use all of `base` and at least one letter of `pool`."""
        base, pool = letters_of(base), letters_of(pool)
        return self._grow(base, pool, len(pool), self._containing(base))

    def add_one(self, base: str, pool: str) -> Iterator[str]:
        """Words that use all of `base` and exactly one letter of `pool`."""
        base, pool = letters_of(base), letters_of(pool)
        return self._grow(base, pool, 1, self._containing(base))

    def joins(self, bases: Sequence[str], pool: str) -> Iterator[Join]:
        """The growths of every pair of `bases`, pair by pair."""
        bases, pool = [letters_of(base) for base in bases], letters_of(pool)
        holders = [self._containing(base) for base in bases]
        for first, second in combinations(range(len(bases)), 2):
            both = list(map(and_, holders[first], holders[second]))
            if any(both):
                for word in self._grow(bases[first] + bases[second], pool, len(pool), both):
                    yield Join(first, second, word)

    def _containing(self, base: str) -> list[int]:
        return [index.containing(base, among) for index, among in self._vocabularies]

    def _grow(self, base: str, pool: str, most_added: int, candidates: list[int]) -> Iterator[str]:
        for (index, _), found in zip(self._vocabularies, candidates, strict=True):
            found &= index.no_longer_than(len(base) + most_added)
            found = index.containing(base, index.within(base + pool, found))
            if found:
                found &= index.longer_than(len(base))
                yield from filterfalse(self._barred.__contains__, index.words(found))
