"""What the table sees in Anagrams."""

from dataclasses import dataclass
from typing import Annotated

from parlor.sdk import Event, Meta, private
from parlor_words.tiles import Tile, Word


@dataclass(frozen=True)
class TurnedUp(Event):
    """The seat turned a tile into the pool, in the draw for first play."""

    tile: Tile


@dataclass(frozen=True)
class Discarded(Event):
    """The seat put the tile in its hand into the pool."""

    tile: Tile


@dataclass(frozen=True)
class Drew(Event):
    """The seat drew a tile from the kitty. Only that seat sees which."""

    tile: Tile | None = private()


@dataclass(frozen=True)
class Passed(Event):
    """The seat ended its turn with no tile to discard."""


@dataclass(frozen=True)
class Spelt(Event):
    id: Annotated[int, Meta(description="The new word's id.")]
    word: str
    taken: Annotated[tuple[Word, ...], Meta(description="The words that went into it.")]
    from_pool: Annotated[str, Meta(description="The letters that came from the pool.")]
    from_hand: Annotated[str, Meta(description="The letter that came from the hand, if one did.")]


@dataclass(frozen=True)
class WordPlayed(Spelt):
    """The seat made a new word."""


@dataclass(frozen=True)
class WordStolen(Spelt):
    """The seat stole one word, or two."""


@dataclass(frozen=True)
class WordExtended(Spelt):
    """The seat added to a word of its own."""
