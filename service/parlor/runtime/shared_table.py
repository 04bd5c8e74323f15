"""A fixed-size hash table of numbers, in memory that a node's workers share."""

import mmap
from collections.abc import Hashable

SLOTS = 1 << 20
PROBES = 4


class SharedTable:
    """Make it before the workers fork. It has no locks, so a race may lose one update.

    When all of a key's possible slots are taken, it replaces the one with the smallest value. For
    a rate limiter that is the bucket nearest to full, so nobody inherits another's debt.
    """

    def __init__(self) -> None:
        # Hashes and values alternate, so that reading a slot misses the CPU's cache once at most.
        memory = memoryview(mmap.mmap(-1, 16 * (SLOTS + PROBES)))
        self._hashes, self.values = memory.cast("q")[::2], memory.cast("d")[1::2]

    def slot(self, key: Hashable) -> int:
        """The key's index in `values`. A new key's value is 0."""
        hashed = hash(key)
        first = hashed % SLOTS
        if self._hashes[first] == hashed:
            return first
        candidates = range(first, first + PROBES)
        for slot in candidates:
            if self._hashes[slot] == hashed:
                return slot
        slot = min(candidates, key=self.values.__getitem__)
        self._hashes[slot], self.values[slot] = hashed, 0
        return slot
