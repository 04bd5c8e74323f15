"""The service's shapes, narrowed to one game's options, view and events.

Each is cached by the game's class, because a schema's name must always mean the same shape.
"""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Any, Literal, get_type_hints

from cachetools import cached
from msgspec import Meta, defstruct

from parlor.matches import views
from parlor.matches.events import COMMON
from parlor.matches.lobby import Plan
from parlor.matches.record import Seating, Visibility
from parlor.schema import Shape
from parlor.sdk import Event, Level
from parlor.sdk.events import visible_fields
from parlor.sdk.game import AnyGame
from parlor.sdk.position import Clock

EventTypes = tuple[type[Event], ...]


class NewMatch(Shape, frozen=True, kw_only=True):
    """A match to create."""

    seats: Annotated[
        Annotated[int, Meta(ge=1, le=100)] | None,
        Meta(description="The default is the game's `default_seats`."),
    ] = None
    bots: Annotated[
        int, Meta(ge=0, le=100, description="If they fill every seat, the creator watches.")
    ] = 0
    bot_level: Level = "medium"
    options: Annotated[views.Json | None, Meta(description="The game's own.")] = None
    clock: Clock | None = None
    visibility: Annotated[
        Visibility, Meta(description="A public match is listed, and open to spectators.")
    ] = "private"
    rated: Annotated[bool, Meta(description="False keeps it out of the ratings.")] = True
    seating: Annotated[Seating, Meta(description="`random` shuffles the seats at the deal.")] = (
        "joined"
    )
    seed: Annotated[
        Annotated[str, Meta(pattern="^[0-9a-fA-F]{64}$")] | None,
        Meta(description="It shows the deal, so only a sandbox server takes one."),
    ] = None

    def plan(self, options: object) -> Plan:
        clock = self.clock or Clock()
        return Plan(
            self.seats,
            self.bots,
            self.bot_level,
            options,
            clock,
            self.visibility,
            self.seed,
            self.rated,
            self.seating,
        )


def prefix_of(game: AnyGame) -> str:
    return game.id.title().replace("-", "")


def tag_of(game: AnyGame) -> str:
    """Client generators name a module after each tag, so the tag must spell the game's id."""
    return game.title if game.title.lower().replace(" ", "-") == game.id else game.id.title()


@cached({}, key=type)
def new_match_of(game: AnyGame) -> type:
    options = ("options", game.options_type | None, None)
    return _narrowed(
        f"{prefix_of(game)}NewMatch", NewMatch, [options], f"A match of {game.title} to create."
    )


@cached({}, key=lambda game, feature_events: type(game))
def match_of(game: AnyGame, feature_events: EventTypes) -> type:
    members = [
        ("options", game.options_type),
        ("view", game.view_type | None, None),
        ("events", _events_of(game, feature_events) | None, None),
    ]
    doc = f"A match of {game.title}: all that a client needs to draw the screen."
    return _narrowed(f"{prefix_of(game)}Match", views.ShownMatch, members, doc)


@cached({}, key=lambda game, feature_events: type(game))
def event_page_of(game: AnyGame, feature_events: EventTypes) -> type:
    next_cursor = Annotated[str | None, Meta(description="The next page's `cursor`, if any.")]
    members = [("items", _events_of(game, feature_events)), ("next", next_cursor, None)]
    return _narrowed(f"{prefix_of(game)}EventPage", Shape, members, "One page of a match's events.")


class UnknownEvent(views.ShownEvent, frozen=True, kw_only=True):
    """An event of a type that was added after your client was generated. Skip it."""


def _events_of(game: AnyGame, feature_events: EventTypes) -> Any:
    """`UnknownEvent` comes last, because clients take the first choice that fits."""
    kinds: list[tuple[str, Any]] = [(prefix_of(game), kind) for kind in game.events]
    kinds += [("", kind) for kind in (*COMMON, *feature_events)]
    choices = (*(_event(prefix, kind) for prefix, kind in kinds), UnknownEvent)
    event = Annotated[
        views.ShownEvent, Meta(extra={"any_of": (f"{prefix_of(game)}Event", choices)})
    ]
    return tuple[event, ...]


@cache
def _event(prefix: str, kind: Any) -> type:
    hints = get_type_hints(kind, include_extras=True)
    name = f"{prefix}{kind.__name__}"
    data = [(each, hints[each]) for each in visible_fields(kind, True)]
    data_type = _narrowed(f"{name}Data", Shape, data, f"The data of a `{kind.type}` event.")
    members = [("type", Literal[kind.type]), ("data", data_type)]
    return _narrowed(f"{name}Event", views.ShownEvent, members, kind.__doc__ or "")


def _narrowed(name: str, base: type[Shape], members: Sequence[Any], doc: str) -> type:
    namespace = {"__doc__": doc}
    return defstruct(
        name,
        members,
        bases=(base,),
        module=__name__,
        namespace=namespace,
        frozen=True,
        kw_only=True,
    )
