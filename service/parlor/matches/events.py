"""The events of a match's life. Games add their own. None holds a name, so none outlives one."""

from dataclasses import dataclass

from parlor.sdk.events import Event, Left, TimedOut
from parlor.sdk.referee import Finished


@dataclass(frozen=True)
class Created(Event):
    """The lobby opened."""


@dataclass(frozen=True)
class Joined(Event):
    """A seat was taken."""

    bot: bool


@dataclass(frozen=True)
class Amended(Event):
    """The host changed the lobby's settings."""


@dataclass(frozen=True)
class Started(Event):
    """Play began. The hash is SHA-256 of the seed's 64 hex digits, which the end reveals."""

    seed_hash: str


@dataclass(frozen=True)
class Cancelled(Event):
    """The match was called off."""

    reason: str


@dataclass(frozen=True)
class Changed(Event):
    """The match changed in a way that has no event of its own."""


@dataclass(frozen=True)
class StepFailed(Event):
    """The game's plugin failed at a deadline or a bot's turn. It will be tried again."""


@dataclass(frozen=True)
class Message(Event):
    """Table talk. It has no `text` if you have muted its author, or they deleted their account."""

    player_id: str | None = None
    text: str | None = None
    muted: bool | None = None


@dataclass(frozen=True)
class Anonymised(Event):
    """A player deleted their account. Drop any name or message of theirs that you hold."""


COMMON: list[type[Event]] = [
    *(Created, Joined, Amended, Started, TimedOut, Left),
    *(Finished, Cancelled, Changed, StepFailed, Message, Anonymised),
]
"""What any match may tell. A capability that tells more adds to the list."""
