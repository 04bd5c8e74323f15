"""Rummy Grams: draw, lay down letters, discard, and be the first with none left."""

from parlor_words.rummy_grams.game import RummyGrams
from parlor_words.rummy_grams.shapes import AddLetter, Discard, Draw, Options, PlayWord, Take

__all__ = ["AddLetter", "Discard", "Draw", "Options", "PlayWord", "RummyGrams", "Take"]
