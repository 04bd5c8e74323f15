"""Tri-Color Anagrams: Anagrams with ivory, blue and red tiles, played for points."""

from parlor_words.tri_color.game import TriColor
from parlor_words.tri_color.shapes import Extend, PlayWord, ScoredWord, Steal, Tile, View

__all__ = ["Extend", "PlayWord", "ScoredWord", "Steal", "Tile", "TriColor", "View"]
