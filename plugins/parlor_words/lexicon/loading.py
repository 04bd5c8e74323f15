"""Putting a lexicon together from the shipped tables and, perhaps, an operator's list."""

import os
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TypeVar

from parlor_words.lexicon.checks import Reason
from parlor_words.lexicon.index import Index, Tier
from parlor_words.lexicon.judge import Judge
from parlor_words.lexicon.lexicon import Lexicon
from parlor_words.lexicon.tables import DATA, read_table
from parlor_words.lexicon.word_list import read_word_list

T = TypeVar("T")

_VERDICT_SOURCES = ("judge.py", "letters.py", "lexicon.py", "loading.py", "spelling.py")


def load() -> Lexicon:
    """The shipped lexicon, or that of the word list named by PARLOR_WORD_LIST. Read once."""
    return _load(os.environ.get("PARLOR_WORD_LIST", ""))


@cache
def _load(word_list: str) -> Lexicon:
    tiers = _by_word(read_table("words"), lambda tier: Tier(int(tier)))
    refusals = _by_word(read_table("refused"), Reason)
    unspoken = frozenset(read_table("unspoken"))
    judge = Judge(read_table("forms"), read_table("bases"), studied=tiers)
    if word_list:
        tiers = {
            word: tiers.get(word, Tier.RARE)
            for word in read_word_list(Path(word_list))
            if refusals.get(word) is not Reason.OFFENSIVE
        }
    index = Index({word: tier for word, tier in tiers.items() if word not in unspoken})
    return Lexicon(_version(tiers if word_list else ()), tiers, refusals, unspoken, judge, index)


def _by_word(groups: Mapping[str, str], parse: Callable[[str], T]) -> dict[str, T]:
    """From rows of a label and its words, each word's label."""
    labels: dict[str, T] = {}
    for label, words in groups.items():
        labels.update(dict.fromkeys(words.split(), parse(label)))
    return labels


def _version(own_words: Iterable[str]) -> str:
    digest = sha256(" ".join(sorted(own_words)).encode())
    for table in sorted(DATA.glob("*.tsv.gz")):
        digest.update(table.read_bytes())
    for name in _VERDICT_SOURCES:
        digest.update(Path(__file__).with_name(name).read_text(encoding="utf-8").encode())
    return digest.hexdigest()[:12]
