"""Rummy Grams' bots. They differ in the words that they know, and in the tiles that they keep."""

from collections.abc import Iterator
from itertools import islice

from parlor.sdk import Bot, Move
from parlor_words.rummy_grams.plays import discards, plays
from parlor_words.rummy_grams.shapes import Discard, Draw, Options, Take, View
from parlor_words.tiles import COUNTS, without
from parlor_words.word_game import VOCABULARY

_PLAYS_WEIGHED = 12
_VOWELS = set("aeiou")


def choose(view: View, me: Bot[Options]) -> Move:
    hand = "".join(tile.letter for tile in view.hand)

    def found(tiles: str) -> Iterator[tuple[Move, str]]:
        every = plays(me.options.lexicon, tiles, view.words, VOCABULARY[me.level])
        return islice(every, _PLAYS_WEIGHED if me.level == "hard" else 1)

    def fewest_left(tiles: str) -> int:
        return next((len(left) for _, left in found(tiles)), len(tiles))

    def worth(tiles: str) -> tuple[int, int, bool, int]:
        """Fewer is better. A hard bot also looks ahead, to the play that the tiles hold ready."""
        ahead = fewest_left(tiles) if me.level == "hard" else 0
        return (-len(tiles), -ahead, *_promise(tiles))

    if view.phase == "draw":
        if me.level == "easy" or not view.face_up:
            return Draw()
        # Taking and discarding keep the count, so this asks whether the tile betters the play.
        better = fewest_left(hand + view.face_up.letter) <= max(fewest_left(hand), 1)
        return Take() if better and any(found(hand + view.face_up.letter)) else Draw()
    if view.phase == "play" and (options := list(found(hand))):
        return max(options, key=lambda play: worth(play[1]))[0]
    letters = discards(hand, view.taken.letter if view.taken else "")
    if me.level == "easy":
        return Discard(me.random.choice(letters))
    return Discard(max(letters, key=lambda letter: worth(without(hand, letter))))


def _promise(hand: str) -> tuple[bool, int]:
    """How well tiles are likely to play: vowels with consonants, common letters, no twins."""
    letters = set(hand)
    mixed = bool(letters & _VOWELS and letters - _VOWELS)
    return mixed, sum(min(COUNTS[letter], 10) for letter in letters)
