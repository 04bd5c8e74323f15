"""SCOWL's lists, as Debian's `scowl` package installs them."""

from collections.abc import Iterable
from pathlib import Path

from parlor_words.lexicon.letters import is_spellable, normalise

FOLDER = Path("/usr/share/dict/scowl")
SHARED = ("english",)
SPELLINGS = (*SHARED, "american", "british", "british_z", "variant_1", "british_variant_1")
LESSER_SPELLINGS = ("variant_2", "british_variant_2")


def sizes(category: str, largest: int, spellings: Iterable[str] = SPELLINGS) -> dict[str, int]:
    """Each entry that tiles can spell, with the smallest list that holds it."""
    found: dict[str, int] = {}
    for spelling in spellings:
        for path in FOLDER.glob(f"{spelling}-{category}.*"):
            size = int(path.suffix[1:])
            if size <= largest:
                for word in filter(is_spellable, map(normalise, path.read_text("utf-8").split())):
                    found[word] = min(size, found.get(word, size))
    return found
