"""The tiles. In a state each is one character, so a pile of them is a string."""

from typing import Annotated

from parlor.sdk import Exchange, Illegal, Meta, Struct

# Selchow & Righter's 180-tile set: the booklet gives no counts.
COUNTS = {
    "a": 14, "b": 4, "c": 4, "d": 8, "e": 22, "f": 4, "g": 6, "h": 4, "i": 18,
    "j": 2, "k": 2, "l": 8, "m": 4, "n": 10, "o": 14, "p": 4, "q": 2, "r": 12,
    "s": 8, "t": 10, "u": 8, "v": 2, "w": 2, "x": 2, "y": 4, "z": 2,
}  # fmt: skip
TILE_SET = "".join(letter * count for letter, count in COUNTS.items())


class Tile(Struct, frozen=True):
    """A letter tile."""

    letter: Annotated[str, Meta(description="From a to z.")]


class Word(Struct, frozen=True):
    """A word on the table."""

    id: Annotated[int, Meta(description="A word that is changed gets a new id.")]
    seat: Annotated[int, Meta(description="The seat that it lies in front of.")]
    word: str


FACES = {letter: Tile(letter) for letter in COUNTS}


def faces_of(tiles: str) -> tuple[Tile, ...]:
    return tuple(FACES[tile] for tile in tiles)


def next_id(words: tuple[Word, ...]) -> int:
    """The newest word lies last, and a word leaves only for a newer one, so no id comes twice."""
    return words[-1].id + 1 if words else 1


def without(tiles: str, spent: str) -> str:
    """The tiles less one for each that is spent, as far as they go."""
    for tile in spent:
        tiles = tiles.replace(tile, "", 1)
    return tiles


def holds(tiles: str, wanted: str) -> bool:
    return len(without(tiles, wanted)) == len(tiles) - len(wanted)


def require_letters(tiles: str, wanted: str, where: str) -> None:
    """`where` names the tiles' place for the player: "your hand"."""
    if not holds(tiles, wanted):
        missing = sorted(without(wanted, tiles))
        detail = f"That needs {', '.join(missing).upper()}, beyond what is in {where}."
        raise Illegal("missing_letters", detail, missing=missing)


def exchange_unseen(
    exchange: Exchange, seat: int | None, hands: tuple[str, ...], *piles: str
) -> list[str]:
    """The face-down piles and then the hands, with every tile that `seat` can't see exchanged."""
    others = [hand for holder, hand in enumerate(hands) if holder != seat]
    mixed = ["".join(pile) for pile in exchange(*piles, *others)]
    if seat is not None:
        mixed.insert(len(piles) + seat, hands[seat])
    return mixed
