"""Anagrams' options, state, view and moves."""

from dataclasses import dataclass
from typing import Annotated, Literal

from parlor.sdk import Meta, Move, Struct
from parlor_words.sources import OneWordId, WordId
from parlor_words.tiles import Tile, Word
from parlor_words.word_game import TypedWord, WordOptions

Steals = Annotated[
    Literal["inflections", "roots"],
    Meta(description="What can't steal a word: its inflections, or any word with the same root."),
]


@dataclass(frozen=True)
class Options(WordOptions):
    """The house rules."""

    words_to_win: Annotated[
        int, Meta(ge=1, le=30, description="The words to hold when one's turn begins.")
    ] = 10
    steals: Steals = "inflections"


class State(Struct, frozen=True):
    options: Options
    kitty: str
    pool: str
    hands: tuple[str, ...]
    """By seat: one tile, or none once the kitty is empty."""
    words: tuple[Word, ...]
    """Each is spelt in its tiles, the newest last."""
    turn: int
    passes: int = 0
    won: bool = False
    """The seat whose turn it is began it with enough words."""
    left: tuple[int, ...] = ()
    """The seats whose players have left. Version 1 of the rules does not record them."""

    def words_by_seat(self) -> list[list[str]]:
        return [[w.word for w in self.words if w.seat == seat] for seat in range(len(self.hands))]


class View(Struct, frozen=True):
    """The table, and the viewer's own tile."""

    pool: tuple[Tile, ...]
    kitty_count: int
    words: tuple[Word, ...]
    holding: Annotated[tuple[bool, ...], Meta(description="By seat: whether it holds a tile.")]
    passes: Annotated[
        int, Meta(description="Turns in a row that changed nothing. A round of them ends the game.")
    ]
    hand: Annotated[
        Tile | None, Meta(description="Absent for a spectator, and when the tiles have run out.")
    ] = None


@dataclass(frozen=True)
class Draw(Move):
    """End the turn."""


@dataclass(frozen=True)
class PlayWord(Move):
    """A new word."""

    word: TypedWord


@dataclass(frozen=True)
class Steal(Move):
    """A word made from one or two of the opponents'."""

    word: TypedWord
    from_: Annotated[
        Annotated[tuple[WordId, ...], Meta(min_length=1, max_length=2)] | None,
        Meta(description="The ids of the words to take. Needed only after `ambiguous_steal`."),
    ] = None


@dataclass(frozen=True)
class Extend(Move):
    """A word made from one of your own."""

    word: TypedWord
    from_: OneWordId = None


Spelling = PlayWord | Steal | Extend
