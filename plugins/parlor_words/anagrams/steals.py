"""The rule that a steal must change the meaning."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from parlor.sdk import Illegal, Meta
from parlor_words.anagrams.shapes import Steals
from parlor_words.lexicon import Lexicon
from parlor_words.word_game import TypedWord


@dataclass(frozen=True)
class StealQuery:
    """A steal in dispute."""

    old: TypedWord
    new: TypedWord
    steals: Steals = "inflections"


@dataclass(frozen=True)
class StealVerdict:
    """Whether a steal would stand."""

    allowed: bool
    explanation: str
    reason: Annotated[
        str | None,
        Meta(description="`not_a_word`, `missing_letters`, `nothing_added` or `same_meaning`."),
    ] = None


def require_new_meaning(lexicon: Lexicon, old: Sequence[str], new: str, steals: Steals) -> str:
    """Returns the judge's explanation."""
    judgements = [lexicon.judge(word, new, roots=steals == "roots") for word in old]
    for judgement in judgements:
        if judgement.same_meaning:
            raise Illegal("same_meaning", judgement.explanation)
    return " ".join(judgement.explanation for judgement in judgements)
