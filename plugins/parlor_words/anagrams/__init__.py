"""Anagrams: make words from the pool, and steal other people's."""

from parlor_words.anagrams.game import Anagrams
from parlor_words.anagrams.shapes import Draw, Extend, Options, PlayWord, State, Steal, View

__all__ = ["Anagrams", "Draw", "Extend", "Options", "PlayWord", "State", "Steal", "View"]
