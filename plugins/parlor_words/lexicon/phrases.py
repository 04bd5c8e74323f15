"""Phrases that use exactly a name's letters."""

from collections.abc import Iterable, Iterator
from itertools import chain, combinations_with_replacement, groupby, product
from string import ascii_lowercase

Phrase = tuple[str, ...]


def anagrams(letters: str, words: Iterable[str], max_words: int) -> Iterator[Phrase]:
    """Every set of up to `max_words` of `words` that uses exactly `letters`, each set once.

    Letter counts are packed into one integer, a field a letter, under a guard bit that survives
    a subtraction only if the letter was there. Some word must hold the rarest letter left, so
    each step tries those words alone.
    """
    words = list(words)
    width = len(letters).bit_length() + 1
    text = "".join(words)
    rarest_last = sorted(ascii_lowercase, key=text.count, reverse=True)
    unit = {letter: 1 << width * place for place, letter in enumerate(rarest_last)}
    guards = sum(unit.values()) << width - 1
    spelt: dict[int, list[str]] = {}
    for word in words:
        spelt.setdefault(sum(map(unit.__getitem__, word)), []).append(word)

    def split(left: int, fitting: list[int], room: int) -> Iterator[tuple[int, ...]]:
        # `fitting` descends, so the words with the rarest letter lead and no set comes twice.
        rarest = 1 << (left.bit_length() - 1) // width * width
        for place, packed in enumerate(fitting):
            if packed < rarest:
                break
            rest = left - packed
            if not rest:
                yield (packed,)
            elif room == 2:
                if rest <= packed and rest in spelt:
                    yield (packed, rest)
            elif room > 2:
                guarded = rest | guards
                fits = [other for other in fitting[place:] if guarded - other & guards == guards]
                for tail in split(rest, fits, room - 1):
                    yield (packed, *tail)

    if not letters or max_words < 1:
        return
    whole = sum(map(unit.__getitem__, letters))
    for parts in split(whole, sorted(spelt, reverse=True), max_words):
        if len(set(parts)) == len(parts):
            yield from product(*map(spelt.__getitem__, parts))
        else:
            runs = (
                combinations_with_replacement(spelt[packed], len(list(run)))
                for packed, run in groupby(parts)
            )
            yield from (tuple(chain(*choice)) for choice in product(*runs))
