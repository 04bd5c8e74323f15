"""Events: what the table sees happen."""

import re
from dataclasses import MISSING, dataclass, field, fields
from functools import cache
from typing import Any, ClassVar


@dataclass(frozen=True, kw_only=True)
class Event:
    """Every viewer gets every event, but only its `seat` sees the `private()` fields.

    Its type is the class's name in snake_case.
    """

    seat: int | None = None

    type: ClassVar[str]
    shows_hidden: ClassVar[bool] = False
    """True declares every field `revealed()`, so that the kit checks none of them."""

    def __init_subclass__(cls) -> None:
        cls.type = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()

    def data(self, viewer: int | None) -> dict[str, Any]:
        """The fields that this seat, or a spectator, may see."""
        own = viewer is not None and viewer == self.seat
        kind: Any = self.__class__
        data = {}
        for name in visible_fields(kind, own):
            data[name] = getattr(self, name)
        return data


def private() -> Any:
    """Declare a field for the event's own seat alone: `drawn: Tile | None = private()`."""
    return field(default=None, metadata={"private": True})


def revealed(default: Any = MISSING) -> Any:
    """Declare a field that makes hidden pieces public: `hands: tuple[Hand, ...] = revealed()`.

    The kit lets this field depend on what a viewer could not see, and still checks the others.
    """
    return field(default=default, metadata={"revealed": True})


def revealed_fields(event: Event) -> set[str]:
    return {f.name for f in fields(event) if event.shows_hidden or f.metadata.get("revealed")}


@cache
def visible_fields(kind: type, own: bool) -> tuple[str, ...]:
    return tuple(
        each.name
        for each in fields(kind)
        if each.name != "seat" and (own or not each.metadata.get("private"))
    )


@cache
def has_private(kind: type) -> bool:
    return visible_fields(kind, True) != visible_fields(kind, False)


@dataclass(frozen=True)
class TimedOut(Event):
    """The seat's time ran out, and the referee moved for it."""


@dataclass(frozen=True)
class Left(Event):
    """The player left. In a match under way they lose, and a bot plays the seat."""

    reason: str


@dataclass(frozen=True)
class DrawOfferMade(Event):
    """The player offered a draw. The offer stands until they withdraw it or somebody leaves."""


@dataclass(frozen=True)
class DrawOfferWithdrawn(Event):
    """The player withdrew their offer of a draw."""
