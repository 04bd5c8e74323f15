"""What a viewer is shown. Everything that leaves the service about a match is filtered here."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, TypeVar, cast

from msgspec import Meta, Raw

from parlor import ids
from parlor.catalogue import Catalogue
from parlor.matches.log import Entry
from parlor.matches.play import blaming, position_of
from parlor.matches.record import Match, Status, Visibility
from parlor.sdk import Level, Result
from parlor.sdk.position import Clock
from parlor.sdk.wire import publish
from parlor.shapes import Shape

T = TypeVar("T")
Json = dict[str, Any]


class Seat(Shape, frozen=True):
    """A seat that is taken."""

    seat: int
    name: str
    bot: Annotated[bool, Meta(description="True also where a bot plays for a leaver.")]
    player_id: str | None = None
    bot_level: Level | None = None
    left: Annotated[bool | None, Meta(description="True once its player has left.")] = None


class Event(Shape, frozen=True, kw_only=True):
    """Something that happened, less the parts private to other seats."""

    id: Annotated[int, Meta(description="Counts from 1, with no gaps, for every viewer.")]
    version: int
    type: Annotated[str, Meta(description="Skip a type that you don't know.")]
    seat: int | None = None
    data: Json
    at: datetime


class MatchSummary(Shape, frozen=True, kw_only=True):
    """A match, without its table."""

    id: str
    game: str
    status: Status
    version: Annotated[int, Meta(description="Each step adds 1.")]
    visibility: Visibility
    host_id: str | None = None
    invite_code: Annotated[str | None, Meta(description="Shown to seated players.")] = None
    seat_count: int
    seats: tuple[Seat, ...]
    you: Annotated[int | None, Meta(description="Your seat. A spectator has none.")] = None
    to_act: Annotated[tuple[int, ...], Meta(description="The seats that the match waits on.")]
    deadline: datetime | None = None
    options: Json
    clock: Clock
    created_at: datetime
    seed_hash: Annotated[str | None, Meta(description="SHA-256 of `seed`, from the start.")] = None
    seed: Annotated[str | None, Meta(description="Shown once the match is finished.")] = None
    result: Result | None = None


class ShownMatch(MatchSummary, frozen=True, kw_only=True):
    """All that a client needs to draw the screen."""

    actions: Annotated[tuple[str, ...], Meta(description="The actions open to you now.")]
    server_time: datetime
    last_event_id: int
    view: Annotated[Json | None, Meta(description="The table, from the start of play.")] = None
    events: Annotated[
        tuple[Event, ...] | None, Meta(description="In the reply to a step: its events.")
    ] = None


def summarise(match: Match, seat: int | None) -> MatchSummary:
    return MatchSummary(**_outline(match, seat))


def show(match: Match, seat: int | None, catalogue: Catalogue) -> ShownMatch:
    view: object = None
    actions: tuple[str, ...] = ()
    if match.status == "playing":
        game, eyes = catalogue[match.game], match.eyes(seat)
        state = position_of(match).state
        with blaming(game):
            view = encoded(game.view(state, eyes))
            actions = () if eyes is None else tuple(game.actions(state, eyes))
    elif match.final_views:
        view = match.final_views[-1 if seat is None else seat]
    return with_view(match, seat, view, actions)


def with_view(match: Match, seat: int | None, view: object, actions: tuple[str, ...]) -> ShownMatch:
    return ShownMatch(
        **_outline(match, seat),
        actions=actions,
        server_time=ids.moment(ids.now()),
        last_event_id=match.last_event_id,
        view=cast(Json, view),
    )


def events_for(entries: Iterable[Entry], eyes: int | None, after: int = 0) -> tuple[Event, ...]:
    return tuple(
        Event(
            id=told.id,
            version=entry.version,
            type=told.type,
            seat=told.seat,
            data=cast(Json, told.data if eyes is None else told.private.get(eyes, told.data)),
            at=ids.moment(entry.at),
        )
        for entry in entries
        for told in entry.events
        if told.id > after
    )


def seats_of(match: Match) -> tuple[Seat, ...]:
    left = match.left
    return tuple(
        Seat(n, who.name, bool(who.level) or n in left, who.player_id, who.level, n in left or None)
        for n, who in enumerate(match.seats)
        if who
    )


def encoded(value: T) -> T:
    """The value as finished JSON, which a shape then carries through untouched."""
    return cast(T, Raw(publish(value)))


_encoded_clock = lru_cache(maxsize=256)(encoded)


def _outline(match: Match, seat: int | None) -> Json:
    position = match.position
    deadline = position and position.deadline
    return {
        "id": match.id,
        "game": match.game,
        "status": match.status,
        "version": match.version,
        "visibility": match.visibility,
        "host_id": match.host_id,
        "invite_code": None if seat is None else match.invite_code,
        "seat_count": len(match.seats),
        "seats": seats_of(match),
        "you": seat,
        "to_act": position.to_act if position else (),
        "deadline": ids.moment(deadline) if deadline else None,
        "options": match.options,
        "clock": _encoded_clock(match.clock),
        "created_at": ids.moment(match.created_at),
        "seed_hash": match.seed_hash if position else None,
        "seed": match.seed if match.status == "finished" else None,
        "result": position and position.result,
    }
