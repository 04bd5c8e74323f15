"""What one viewer is shown of a match and its events.

A `ShownMatch` has no field for the game's state or, until the end, the seed. It holds only what
the game's `view` gives for the viewer's seat. Those of its members that may hold a null are
already published as JSON, so `pack` gives the same text as `publish`, without searching it.
"""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Annotated, Any, TypeVar, cast

from msgspec import Meta, Raw
from msgspec.structs import replace

from parlor import timestamps
from parlor.matches.catalogue import Catalogue
from parlor.matches.events import Changed
from parlor.matches.log import NO_BODY, Entry, LoggedEvent
from parlor.matches.play import position_of
from parlor.matches.plugin_calls import plugin_errors
from parlor.matches.record import Match, Occupant, Seating, Status, Visibility, hash_of
from parlor.matches.serialization import rules_for
from parlor.schema import Page, Shape
from parlor.sdk import Level, Result
from parlor.sdk.clocks import time_left
from parlor.sdk.lapses import TIMEOUTS_IN_A_ROW, spare_lapses
from parlor.sdk.position import AnyPosition, Clock, LeaveReason
from parlor.sdk.wire import publish
from parlor.timestamps import to_datetime

T = TypeVar("T")
Json = dict[str, Any]

_recent_datetime = lru_cache(maxsize=256)(to_datetime)
"""A step's time is shown in the Match and in each of its events."""


class Seat(Shape, frozen=True):
    """A seat that is taken."""

    seat: int
    name: str
    bot: Annotated[bool, Meta(description="True also while a bot plays for someone who left.")]
    player_id: str | None = None
    bot_level: Level | None = None
    program: Annotated[
        bool | None, Meta(description="True if its player had declared itself a program.")
    ] = None
    team: Annotated[int | None, Meta(description="From 0, in a game that has teams.")] = None
    connected: Annotated[
        bool | None,
        Meta(description="Whether its player follows this open match by stream or long poll."),
    ] = None
    left: Annotated[bool | None, Meta(description="True once its player has left.")] = None
    left_by: LeaveReason | None = None
    time_left: Annotated[
        float | None,
        Meta(description="Seconds at `server_time`: in the bank, or with no bank, for this turn."),
    ] = None
    lapses_left: Annotated[
        int | None,
        Meta(description="How many more timeouts it takes to lose the seat, if turns are timed."),
    ] = None
    offers_draw: Annotated[bool | None, Meta(description="True while its offer stands.")] = None


class ShownEvent(Shape, frozen=True, kw_only=True):
    """Something that happened, less the parts private to other seats."""

    id: Annotated[int, Meta(description="Counts from 1, with no gaps, for every viewer.")]
    version: int
    type: Annotated[str, Meta(description="Skip a type that you don't know.")]
    seat: int | None = None
    data: Json
    at: datetime


class _MatchFacts(Shape, frozen=True, kw_only=True):
    """The fields that a match has both in a list and on its own."""

    id: str
    game: str
    status: Status
    version: Annotated[int, Meta(description="Each step adds 1.")]
    visibility: Visibility
    rated: Annotated[
        bool, Meta(description="Whether it will change ratings, and once over, whether it did.")
    ]
    host_id: str | None = None
    invite_code: Annotated[str | None, Meta(description="Shown to seated players.")] = None
    seat_count: int
    seats: tuple[Seat, ...]
    seating: Annotated[Seating, Meta(description="`random` shuffles the seats at the deal.")]
    you: Annotated[int | None, Meta(description="Your seat. A spectator has none.")] = None
    to_act: Annotated[tuple[int, ...], Meta(description="The seats that the match waits on.")]
    deadline: datetime | None = None
    options: Json
    clock: Clock
    created_at: datetime
    updated_at: Annotated[datetime, Meta(description="The time of its last step.")]
    expires_at: Annotated[
        datetime | None,
        Meta(description="When the lobby is cancelled, or the match abandoned, if nobody acts."),
    ] = None
    seed_hash: Annotated[str | None, Meta(description="SHA-256 of `seed`, from the start.")] = None
    seed: Annotated[str | None, Meta(description="Shown once the match is finished.")] = None
    secret_until: Annotated[
        datetime | None,
        Meta(description="In a daily puzzle: its seed and replay stay hidden until then."),
    ] = None
    result: Result | None = None


class MatchSummary(_MatchFacts, frozen=True, kw_only=True):
    """A match, without its table. In a list of your own matches, it has more for a home screen."""

    headline: Annotated[
        str | None, Meta(description="One line on how it stands, such as `You 4 words, Bo 3`.")
    ] = None
    last_event: ShownEvent | None = None
    unread: Annotated[
        int | None, Meta(description="Others' chat messages after `read_event_id`, up to 99.")
    ] = None
    read_event_id: Annotated[
        int | None, Meta(description="The last event that you have marked as read, or 0.")
    ] = None


class MatchSummaryPage(Page[MatchSummary], frozen=True):
    """One page of a list of matches."""

    synced_at: Annotated[
        datetime | None,
        Meta(description="On the first page of `order=updated`: your next `updated_since`."),
    ] = None
    lobby_ids: Annotated[
        tuple[str, ...] | None,
        Meta(description="With `synced_at`: every lobby that you are in. Forget any other."),
    ] = None


class ShownMatch(_MatchFacts, frozen=True, kw_only=True):
    """All that a client needs to draw the screen."""

    actions: Annotated[tuple[str, ...], Meta(description="The actions open to you now.")]
    server_time: datetime
    last_event_id: int
    view: Annotated[Json | None, Meta(description="The table, from the start of play.")] = None
    events: Annotated[
        tuple[ShownEvent, ...] | None, Meta(description="In the reply to a step: its events.")
    ] = None


def show(
    match: Match, seat: int | None, catalogue: Catalogue, outline: ShownMatch | None = None
) -> ShownMatch:
    """The match for one seat, or for a spectator. Pass `outline` to reuse it between viewers."""
    view: object = None
    actions: tuple[str, ...] = ()
    is_secret = match.secret_until and match.is_secret(timestamps.now())
    if is_secret and seat is None:
        pass  # The table shows the player's answers.
    elif match.status == "playing":
        game, viewer = rules_for(match, catalogue[match.game]), match.viewing_seat(seat)
        state = position_of(match).state
        with plugin_errors(game, match.id, "view", viewer):
            view = Raw(publish(game.view(state, viewer)))
            actions = () if viewer is None else tuple(game.actions(state, viewer))
    elif views := match.final_views if is_secret else match.secret_views or match.final_views:
        view = views[-1 if seat is None else seat]
    return with_view(outline or outline_of(match), match, seat, view, actions)


def summarise(match: Match, seat: int | None) -> MatchSummary:
    shown = with_view(outline_of(match), match, seat, None, ())
    return MatchSummary(**{name: getattr(shown, name) for name in _MatchFacts.__struct_fields__})


def with_view(
    outline: ShownMatch, match: Match, seat: int | None, view: object, actions: tuple[str, ...]
) -> ShownMatch:
    code = None if seat is None else match.invite_code
    return replace(outline, you=seat, invite_code=code, view=view, actions=actions)


def outline_of(match: Match, connected: frozenset[str] | None = None) -> ShownMatch:
    """The fields that are the same for every viewer. `connected` holds player ids, if known."""
    position, expires_at = match.position, match.expires_at
    now = timestamps.now()
    deadline = position and position.deadline
    clock, created_at, seed_hash = _fixed_fields(match.clock, match.created_at, match.seed)
    return ShownMatch(
        id=match.id,
        game=match.game,
        status=match.status,
        version=match.version,
        visibility=match.visibility,
        rated=bool(match.rated) and match.status != "cancelled",
        host_id=match.host_id,
        seat_count=len(match.seats),
        seats=seats_of(match, now, connected),
        seating=match.seating,
        to_act=position.to_act if position else (),
        deadline=to_datetime(deadline) if deadline else None,
        options=cast(Json, match.options),
        clock=clock,
        created_at=created_at,
        updated_at=_recent_datetime(match.at),
        expires_at=to_datetime(expires_at) if expires_at else None,
        seed_hash=seed_hash if position else None,
        seed=match.seed if match.status == "finished" and not match.is_secret(now) else None,
        secret_until=to_datetime(match.secret_until) if match.secret_until else None,
        result=encoded(position.result) if position and position.result else None,
        actions=(),
        server_time=to_datetime(now),
        last_event_id=match.last_event_id,
    )


def events_for(
    entries: Iterable[Entry], seat: int | None, after: int = 0
) -> tuple[ShownEvent, ...]:
    """The events after this id, as a seat sees them. `seat` comes from `Match.viewing_seat`."""
    return tuple(
        [
            event_for(entry, event, seat)
            for entry in entries
            for event in entry.events
            if event.id > after
        ]
    )


def event_for(entry: Entry, event: LoggedEvent, seat: int | None) -> ShownEvent:
    if event.withheld and event.is_withheld(seat, timestamps.now()):
        event = LoggedEvent(event.id, Changed.type, NO_BODY)
    data: Any = event.data_for(seat)
    at = _recent_datetime(entry.at)
    return ShownEvent(
        id=event.id, version=entry.version, type=event.type, seat=event.seat, data=data, at=at
    )


def seats_of(match: Match, now: float, connected: frozenset[str] | None = None) -> tuple[Seat, ...]:
    seats, position = _occupied_seats(match.seats, match.teams, connected), match.position
    if position and (position.left or position.draw_offers or match.clock.is_timed):
        return tuple([_in_play(seat, match, position, now) for seat in seats])
    return seats


def encoded(value: T) -> T:
    """The value as finished JSON, which a shape then carries through untouched."""
    return cast(T, Raw(publish(value)))


@lru_cache(maxsize=4096)
def _fixed_fields(clock: Clock, created_at: float, seed: str) -> tuple[Clock, datetime, str]:
    """No move changes these."""
    return encoded(clock), encoded(to_datetime(created_at)), hash_of(seed)


@lru_cache(maxsize=4096)
def _occupied_seats(
    occupants: tuple[Occupant | None, ...],
    teams: tuple[int, ...] | None,
    connected: frozenset[str] | None,
) -> tuple[Seat, ...]:
    return tuple(
        Seat(
            seat=n,
            name=who.name,
            bot=bool(who.level),
            player_id=who.player_id,
            bot_level=who.level,
            program=who.program,
            team=teams[n] if teams else None,
            connected=None
            if connected is None or not who.player_id
            else who.player_id in connected,
        )
        for n, who in enumerate(occupants)
        if who
    )


def _in_play(seat: Seat, match: Match, position: AnyPosition, now: float) -> Seat:
    number, playing = seat.seat, match.status == "playing"
    if number in position.left:
        return replace(seat, bot=playing, left=True, left_by=_left_by(position, number))
    timed_turns = playing and match.clock.turn_seconds is not None
    spare = spare_lapses(position, number) if timed_turns else None
    return replace(
        seat,
        time_left=time_left(position, match.clock, number, now),
        lapses_left=None if spare is None else spare + 1,
        offers_draw=(playing and number in position.draw_offers) or None,
    )


def _left_by(position: AnyPosition, seat: int) -> LeaveReason:
    if reason := position.leave_reason(seat):
        return reason
    # Version 1 of the referee stored no reason, so it is worked out from what it did store.
    abandoned = position.result and position.result.reason == "abandoned"
    timed_out = position.timeouts[seat] >= TIMEOUTS_IN_A_ROW
    return "timed_out" if timed_out or (abandoned and not position.bots[seat]) else "resigned"
