"""Which words on the table a new word is built from."""

from collections import Counter
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import Annotated

from parlor.sdk import Illegal, Meta, replace
from parlor_words.tiles import Word, holds, without

Source = tuple[Word, ...]
WordId = Annotated[int, Meta(ge=0, le=1_000_000)]
OneWordId = Annotated[
    Annotated[tuple[WordId, ...], Meta(min_length=1, max_length=1)] | None,
    Meta(description="The id of the word to add to. Needed only when several would do."),
]

# When a move is refused for every source, the player is given the refusal that ranks highest here.
_REFUSAL_RANKS = {"missing_letters": 1, "nothing_added": 2, "same_meaning": 3, "barred_ending": 3}


def added_letters(old: Sequence[str], new: str) -> str:
    """What `new` adds to the old words, of which it must use every letter."""
    letters = "".join(old)
    if not holds(new, letters):
        detail = f"{new.upper()} must use every letter of {_named(old)}."
        raise Illegal("missing_letters", detail, missing=sorted(without(letters, new)))
    if len(new) == len(letters):
        raise Illegal("nothing_added", f"{new.upper()} adds no letter to {_named(old)}.")
    return without(new, letters)


def sources_for(
    new: str, ids: Sequence[int] | None, words: Sequence[Word], whose: str, most: int = 1
) -> list[Source]:
    """The words that `ids` name, or else each set of up to `most` that `new` has the letters of.

    `whose` describes `words` to the player: "your own words".
    """
    if ids:
        named = tuple(word for word in words if word.id in ids)
        if len(named) != len(ids):
            raise Illegal("no_such_word", f"Choose from {whose}, and take each only once.")
        return [named]
    inside = [word for word in words if holds(new, word.word)]
    if not inside:
        raise Illegal("missing_letters", f"{new.upper()} must use every letter of one of {whose}.")
    return [
        source
        for size in range(1, most + 1)
        for source in combinations(inside, size)
        if holds(new, "".join(word.word for word in source))
    ]


def only_source(sources: Sequence[Source], judge: Callable[[Source], object], code: str) -> Source:
    """The one source that `judge` does not refuse. If several stand, the refusal has `code`."""
    standing, refusals = [], []
    for source in sources:
        try:
            judge(source)
            standing.append(source)
        except Illegal as refusal:
            refusals.append(refusal)
    if not standing:
        raise max(refusals, key=lambda refusal: _REFUSAL_RANKS.get(refusal.code, 0))
    if len(standing) > 1 and len(choices := _distinct(standing)) > 1:
        candidates = [
            {"from": [word.id for word in source], "words": [word.word for word in source]}
            for source in choices
        ]
        detail = "That can be made in more than one way. Choose the words to take."
        raise Illegal(code, detail, candidates=candidates)
    return standing[0]


def _distinct(sources: Sequence[Source]) -> list[Source]:
    """Words that differ only in their ids offer no choice."""
    if len(sources) < 2:
        return list(sources)
    kinds: dict[object, Source] = {}
    for source in sources:
        without_ids = Counter([replace(word, id=0) for word in source])
        kinds.setdefault(frozenset(without_ids.items()), source)
    return list(kinds.values())


def _named(words: Sequence[str]) -> str:
    return " and ".join(word.upper() for word in words)
