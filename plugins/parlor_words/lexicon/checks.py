"""The verdict on one word."""

from dataclasses import dataclass
from enum import StrEnum


class Reason(StrEnum):
    UNKNOWN = "unknown"
    PROPER_NOUN = "proper_noun"
    ABBREVIATION = "abbreviation"
    SLANG = "slang"
    OBSOLETE = "obsolete"
    FOREIGN = "foreign"
    OFFENSIVE = "offensive"
    BARRED = "barred"


_MESSAGES = {
    None: "{} is a word.",
    Reason.UNKNOWN: "{} is not in the dictionary.",
    Reason.PROPER_NOUN: "{} is a proper noun.",
    Reason.ABBREVIATION: "{} is an abbreviation.",
    Reason.SLANG: "{} is slang.",
    Reason.OBSOLETE: "{} is obsolete.",
    Reason.FOREIGN: "{} is a foreign word.",
    Reason.OFFENSIVE: "No bad words: that one is offensive.",
    Reason.BARRED: "{} is barred in this match.",
}


@dataclass(frozen=True, slots=True)
class Check:
    word: str
    reason: Reason | None = None
    """Why the word is refused; None when it stands."""

    @property
    def valid(self) -> bool:
        return self.reason is None

    @property
    def message(self) -> str:
        """A sentence for the player."""
        return _MESSAGES[self.reason].format(self.word.upper())
