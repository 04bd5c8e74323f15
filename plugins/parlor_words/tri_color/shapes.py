"""Anagrams' shapes, with colours."""

from dataclasses import dataclass
from typing import Annotated, Literal

from parlor.sdk import Event, Meta, private
from parlor_words import anagrams, tiles
from parlor_words.anagrams import events

Color = Literal["ivory", "blue", "red"]


class Tile(tiles.Tile, frozen=True):
    """A letter tile of one colour."""

    letter: Annotated[str, Meta(min_length=1, max_length=8, description="From a to z.")]
    color: Color


class ScoredWord(tiles.Word, frozen=True):
    """A word on the table, and what it is worth."""

    colors: Annotated[tuple[Color, ...], Meta(description="By letter.")]
    points: int


class View(anagrams.View, frozen=True):
    """The table, and the viewer's own tile."""

    pool: tuple[Tile, ...]
    words: tuple[ScoredWord, ...]
    hand: Annotated[
        Tile | None, Meta(description="Absent for a spectator, and when the tiles have run out.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class Choice:
    tiles: Annotated[
        Annotated[tuple[Tile, ...], Meta(min_length=1, max_length=64)] | None,
        Meta(
            description="The tiles to take from the hand and the pool, in any order. By default, "
            "those that score best."
        ),
    ] = None


@dataclass(frozen=True)
class PlayWord(Choice, anagrams.PlayWord):
    """A new word."""


@dataclass(frozen=True)
class Steal(Choice, anagrams.Steal):
    """A word made from one or two of the opponents'."""


@dataclass(frozen=True)
class Extend(Choice, anagrams.Extend):
    """A word made from one of your own."""


@dataclass(frozen=True)
class TurnedUp(events.TurnedUp):
    """The seat turned a tile into the pool, in the draw for first play."""

    tile: Tile


@dataclass(frozen=True)
class Discarded(events.Discarded):
    """The seat put the tile in its hand into the pool."""

    tile: Tile


@dataclass(frozen=True)
class Drew(events.Drew):
    """The seat drew a tile from the kitty. Only that seat sees which."""

    tile: Tile | None = private()


@dataclass(frozen=True)
class WordScored(Event):
    """The colours and the worth of the word that was just put down."""

    word: ScoredWord
