"""Anagram Solitaire's options, state, view, moves, events and look-up."""

from dataclasses import dataclass
from typing import Annotated, Literal

from parlor.sdk import Event, Meta, Move
from parlor_words.word_game import WordOptions

Name = Annotated[str, Meta(min_length=1, max_length=120)]


@dataclass(frozen=True)
class Options(WordOptions):
    """The name to play with, and the house rules."""

    name: Annotated[
        Name | None, Meta(description="Any name of 2 to 60 letters. Without it, one is dealt.")
    ] = None


@dataclass(frozen=True, slots=True)
class State:
    options: Options
    name: str
    left: str
    words: tuple[str, ...] = ()
    ending: Literal["solved", "gave_up"] | None = None


@dataclass(frozen=True, slots=True)
class View:
    """The name, and the answer so far."""

    name: str
    letters: Annotated[str, Meta(description="The name's letters, from a to z only.")]
    words: Annotated[tuple[str, ...], Meta(description="The latest answer, whole or partial.")]
    letters_left: Annotated[str, Meta(description="The letters that it does not use.")]


@dataclass(frozen=True)
class Answer(Move):
    """A whole answer, or a part of one."""

    phrase: Annotated[
        str, Meta(max_length=300, description="Case, punctuation and accents are ignored.")
    ]


@dataclass(frozen=True)
class GiveUp(Move):
    """Stop trying."""


@dataclass(frozen=True)
class Named(Event):
    """The name's letters were laid out."""

    name: str
    letters: str


@dataclass(frozen=True)
class Answered(Event):
    """The player set out some words. With no letters left, they have won."""

    words: tuple[str, ...]
    letters_left: str


@dataclass(frozen=True)
class GaveUp(Event):
    """The player stopped trying."""


@dataclass(frozen=True)
class PhraseQuery:
    """A name to find phrases for."""

    name: Name
    limit: Annotated[int, Meta(ge=1, le=50, description="The most phrases to give.")] = 10


@dataclass(frozen=True)
class Phrases:
    """Some of a name's anagrams."""

    letters: str
    phrases: Annotated[tuple[str, ...], Meta(description="Those of common words come first.")]
