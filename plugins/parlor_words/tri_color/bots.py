"""Tri-Color's bots: those of Anagrams, made to prefer words of one colour."""

from parlor.sdk import Bot, replace
from parlor_words.anagrams import Options, bots
from parlor_words.anagrams.plays import Play
from parlor_words.lexicon import Lexicon
from parlor_words.tri_color.colors import POINTS
from parlor_words.tri_color.shapes import Color, View


def choose(view: View, me: Bot[Options], lexicon: Lexicon) -> Play | None:
    """Above easy, a bot looks at one colour at a time first, and never spoils its own points."""
    if me.level == "easy":
        return bots.choose(view, me, lexicon)
    for color in POINTS:
        if play := bots.choose(_only(view, color), me, lexicon):
            return play
    spoilable = tuple(word for word in view.words if word.seat != me.seat or not word.points)
    return bots.choose(replace(view, words=spoilable), me, lexicon)


def _only(view: View, color: Color) -> View:
    return replace(
        view,
        pool=tuple(tile for tile in view.pool if tile.color == color),
        words=tuple(word for word in view.words if set(word.colors) == {color}),
        hand=view.hand if view.hand and view.hand.color == color else None,
    )
