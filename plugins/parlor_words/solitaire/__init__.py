"""Anagram Solitaire: make a phrase from the letters of a name."""

from parlor_words.solitaire.game import AnagramSolitaire
from parlor_words.solitaire.shapes import Answer, GiveUp, Options

__all__ = ["AnagramSolitaire", "Answer", "GiveUp", "Options"]
