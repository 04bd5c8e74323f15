"""The only source of chance that a game may use."""

from collections.abc import Iterable, Sequence
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


class Random:
    """SHA-256 in counter mode, so that a log replays the same under every Python.

    Draw n, from 0, is the big-endian integer of SHA-256("<seed>/<purpose>/<n>").
    """

    __slots__ = ("_draws", "_key")

    def __init__(self, seed: str, purpose: int | str = 0) -> None:
        self._key = f"{seed}/{purpose}/"
        self._draws = 0

    def below(self, limit: int) -> int:
        """An integer from 0 to `limit` - 1. With 256 bits, the modulo's bias is nil."""
        digest = sha256(f"{self._key}{self._draws}".encode()).digest()
        self._draws += 1
        return int.from_bytes(digest) % limit

    def between(self, low: float, high: float) -> float:
        return low + (high - low) * self.below(2**53) / 2**53

    def chance(self, probability: float) -> bool:
        return self.between(0, 1) < probability

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> tuple[T, ...]:
        """A Fisher-Yates shuffle, from the last place down."""
        pile = list(items)
        for place in range(len(pile) - 1, 0, -1):
            other = self.below(place + 1)
            pile[place], pile[other] = pile[other], pile[place]
        return tuple(pile)
