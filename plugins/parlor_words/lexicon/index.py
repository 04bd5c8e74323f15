"""Sets of words as big integers, one bit a word, so that a query is a few dozen ANDs."""

from collections.abc import Iterator, Mapping
from enum import IntEnum

from parlor_words.lexicon.letters import RAREST_FIRST


class Tier(IntEnum):
    """How common a word is. A vocabulary is every word up to a tier."""

    EVERYDAY = 1
    FAMILIAR = 2
    RARE = 3


def _at_most(values: bytes, limit: int) -> int:
    """The set of positions whose value is at most `limit`. Position 0 is the highest bit."""
    digits = b"1" * (limit + 1) + b"0" * (255 - limit)
    return int(values.translate(digits) or b"0", 2)


def _sets_by_limit(values: bytes) -> list[int]:
    """`_at_most` for each limit up to the greatest value, so the last set holds every word."""
    return [_at_most(values, limit) for limit in range(max(set(values), default=0) + 1)]


def _counts(lines: bytes, letter: str) -> bytes:
    """How often each line has the letter. Counting word by word takes three times as long."""
    others = bytes(set(range(256)) - {ord(letter), ord("\n")})
    return bytes(map(len, lines.translate(None, others).splitlines()))


class Index:
    """Words in order: commoner tiers first, then longer words, then the alphabet."""

    def __init__(self, tiers: Mapping[str, Tier]) -> None:
        words = sorted(tiers)
        words.sort(key=len, reverse=True)
        words.sort(key=tiers.__getitem__)
        self._words = words
        self.everything = (1 << len(words)) - 1
        self._by_tier = _sets_by_limit(bytes(map(tiers.__getitem__, words)))
        self._by_length = _sets_by_limit(bytes(map(len, words)))
        # Common letters rule out the most words, so a query with no match ends soonest this way.
        lines = "\n".join([*words, ""]).encode()
        self._by_count = {
            letter: _sets_by_limit(_counts(lines, letter)) for letter in reversed(RAREST_FIRST)
        }
        self._letters_in_use = [item for item in self._by_count.items() if len(item[1]) > 1]

    def subset(self, found: int) -> "Index":
        """An index of these words alone. Its sets are smaller, so its queries are quicker."""
        by_tier = {tier: found & (self.up_to(tier) ^ self.up_to(tier - 1)) for tier in Tier}
        return Index({word: tier for tier in Tier for word in self.words(by_tier[tier])})

    def up_to(self, ceiling: int) -> int:
        return self._set_for(self._by_tier, ceiling)

    def no_longer_than(self, length: int) -> int:
        return self._set_for(self._by_length, length)

    def longer_than(self, length: int) -> int:
        return self.everything ^ self.no_longer_than(length)

    def containing(self, letters: str, among: int) -> int:
        """The words that use every one of these letters."""
        for letter in set(letters):
            if not among:
                break
            among ^= among & self._set_for(self._by_count[letter], letters.count(letter) - 1)
        return among

    def within(self, letters: str, among: int) -> int:
        """The words that need no other letters."""
        for letter, sets in self._letters_in_use:
            if not among:
                break
            count = letters.count(letter)
            if count < len(sets) - 1:
                among &= sets[count]
        return among

    def words(self, found: int) -> Iterator[str]:
        last = len(self._words) - 1
        while found:
            bit = found.bit_length() - 1
            yield self._words[last - bit]
            found ^= 1 << bit

    def _set_for(self, sets: list[int], limit: int) -> int:
        if limit < 0:
            return 0
        return sets[limit] if limit < len(sets) else self.everything
