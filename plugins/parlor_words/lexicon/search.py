"""What can be made from the tiles on the table."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from parlor_words.lexicon.index import Index, Tier
from parlor_words.lexicon.letters import letters_of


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
        self._barred = barred
        self._vocabularies = [
            (index, index.up_to(ceiling) & index.longer_than(min_length - 1)) for index in indexes
        ]

    def words(self, letters: str) -> Iterator[str]:
        """Words made from some of these letters."""
        return self.growths("", letters)

    def growths(self, base: str, pool: str) -> Iterator[str]:
        """Words that use all of `base` and at least one letter of `pool`."""
        pool = letters_of(pool)
        return self._grow(letters_of(base), pool, len(pool))

    def add_one(self, base: str, pool: str) -> Iterator[str]:
        """Words that use all of `base` and exactly one letter of `pool`."""
        return self._grow(letters_of(base), letters_of(pool), 1)

    def joins(self, bases: Sequence[str], pool: str) -> Iterator[Join]:
        """The growths of every pair of `bases`, pair by pair."""
        for (first, one), (second, other) in combinations(enumerate(bases), 2):
            for word in self.growths(one + other, pool):
                yield Join(first, second, word)

    def _grow(self, base: str, pool: str, most_added: int) -> Iterator[str]:
        for index, found in self._vocabularies:
            found &= index.longer_than(len(base)) & index.no_longer_than(len(base) + most_added)
            found = index.within(base + pool, index.containing(base, found))
            yield from (word for word in index.words(found) if word not in self._barred)
