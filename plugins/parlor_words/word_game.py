"""What the word games share: the dictionary, its options, and the look-up for disputes."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated, ClassVar, TypeVar

from parlor.sdk import Game, Illegal, Level, Meta, lookup, refuses
from parlor_words.lexicon import Lexicon, Tier, load, normalise
from parlor_words.refusals import meanings

VOCABULARY: dict[Level, Tier] = {"easy": Tier.EVERYDAY, "medium": Tier.FAMILIAR, "hard": Tier.RARE}
"""The words that a bot knows."""

_LEXICON_EDITIONS = {1: 1, 2: 2}
"""For each version of the rules, the edition of the lexicon that judges its matches."""

TypedWord = Annotated[str, Meta(min_length=1, max_length=64, description="In any letter case.")]


@dataclass(frozen=True)
class WordOptions:
    hints: Annotated[
        bool, Meta(description="Whether words to play are suggested.", examples=[True])
    ] = False
    extra_words: Annotated[
        tuple[TypedWord, ...], Meta(max_length=20, description="Words allowed in this match.")
    ] = ()
    barred_words: Annotated[
        tuple[TypedWord, ...], Meta(max_length=20, description="Words barred in this match.")
    ] = ()


@lru_cache(maxsize=256)
def _amended(lexicon: Lexicon, allow: tuple[str, ...], bar: tuple[str, ...]) -> Lexicon:
    return lexicon.amended(allow, bar)


@dataclass(frozen=True)
class WordQuery:
    """A word in dispute."""

    word: TypedWord


@dataclass(frozen=True)
class WordVerdict:
    """Whether a word may be played."""

    word: str
    valid: bool
    explanation: str
    reason: Annotated[
        str | None,
        Meta(
            description="Why not: `unknown`, `proper_noun`, `abbreviation`, `slang`, `obsolete`, "
            "`foreign`, `offensive` or `too_short`."
        ),
    ] = None
    definition: Annotated[str | None, Meta(description="From WordNet, where it has one.")] = None


Options = TypeVar("Options", bound=WordOptions)
State = TypeVar("State")
View = TypeVar("View")


class WordGame(Game[Options, State, View]):
    rules_version = 2
    earlier_rules = (1,)
    shortest_word: ClassVar[int] = 3

    @refuses(illegal=meanings("bad_word_list"))
    def check(self, seats: int, options: Options) -> None:
        for kind, words in (("extra", options.extra_words), ("barred", options.barred_words)):
            try:
                load().amended(allow=words)
            except ValueError as error:
                raise Illegal("bad_word_list", f"Among the {kind} words, {error}") from error

    def lexicon(self, options: WordOptions) -> Lexicon:
        """The dictionary of a match: its rules' edition, with its extra and barred words."""
        if options.extra_words or options.barred_words:
            return _amended(self._edition, options.extra_words, options.barred_words)
        return self._edition

    @cached_property
    def _edition(self) -> Lexicon:
        return load(_LEXICON_EDITIONS[self.rules_version])

    def materials(self) -> dict[str, str]:
        return {"lexicon": self.lexicon(WordOptions()).version}

    def require_word(self, lexicon: Lexicon, typed: str) -> str:
        """The word as tiles spell it, if it may be played."""
        check = lexicon.check(typed)
        if len(check.word) < self.shortest_word:
            detail = f"A word needs {self.shortest_word} or more letters."
            raise Illegal("too_short", detail, reason="too_short")
        if check.reason:
            raise Illegal("not_a_word", check.message, reason=check.reason.value)
        return check.word

    @lookup("words/{word}", WordQuery("pear"))
    def word(self, query: WordQuery) -> WordVerdict:
        """Look a word up.

        Says whether it may be played and what it means, or why it is refused.
        """
        lexicon, word = load(), normalise(query.word)
        try:
            self.require_word(lexicon, word)
        except Illegal as refusal:
            return WordVerdict(word, False, refusal.detail, str(refusal.facts["reason"]))
        return WordVerdict(word, True, lexicon.check(word).message, None, lexicon.define(word))
