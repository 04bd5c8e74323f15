"""The replay of a finished match: its seed and every step, with nothing hidden."""

from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Annotated, cast

from msgspec import Meta

from parlor import timestamps
from parlor.matches.log import Entry, LoggedEvent
from parlor.matches.record import Edition, Match
from parlor.matches.views import Json, Seat, ShownEvent, events_for, seats_of
from parlor.schema import Shape
from parlor.sdk import NotNow, Result
from parlor.sdk.position import Clock
from parlor.sdk.wire import publish
from parlor.timestamps import to_datetime

GAME_STEPS = frozenset(
    {
        "start",
        "move",
        "deadline",
        "force",
        "resign",
        "remove",
        "abandon",
        "offer_draw",
        "withdraw_draw",
    }
)
"""The kinds of step that go through the referee."""


class ReplayEvent(Shape, frozen=True):
    """An event, as its own seat saw it."""

    id: int
    type: str
    data: Json
    seat: int | None = None


class ReplayStep(Shape, frozen=True, kw_only=True):
    """One step. Its `kind` says why it was taken, such as `start`, `move` or `deadline`."""

    version: int
    at: datetime
    kind: str
    seat: int | None = None
    action: str | None = None
    body: Json | None = None
    events: tuple[ReplayEvent, ...]


class Replay(Shape, frozen=True, kw_only=True):
    """Enough to play a match again. `parlor verify` does."""

    match_id: str
    game: str
    editions: Annotated[
        tuple[Edition, ...], Meta(description="More than one if the game was updated mid-match.")
    ]
    referee_version: Annotated[
        int | None, Meta(description="Of the rules that all games share. Absent means 1.")
    ] = None
    seed: str
    seed_hash: str
    seats: tuple[Seat, ...]
    options: Json
    clock: Clock
    steps: tuple[ReplayStep, ...]
    result: Result


def result_of(match: Match) -> Result:
    if not match.position or not match.position.result:
        raise NotNow("match_not_finished", "Only a finished match has a replay.")
    return match.position.result


def require_replay(match: Match) -> None:
    """Call it before showing anything that the end of a match reveals."""
    result_of(match)
    if match.is_secret(timestamps.now()):
        detail = "Others are still playing this deal. Its replay opens when the day is over."
        raise NotNow("still_secret", detail)


def replay_of(match: Match, entries: Iterable[Entry], viewer: int | None) -> Replay:
    require_replay(match)
    return Replay(
        result=result_of(match),
        match_id=match.id,
        game=match.game,
        editions=match.editions,
        referee_version=match.referee_version if match.referee_version > 1 else None,
        seed=match.seed,
        seed_hash=match.seed_hash,
        seats=seats_of(match, match.at),
        options=cast(Json, match.options),
        clock=match.clock,
        steps=tuple(step_of(entry, viewer) for entry in entries),
    )


def replay_json(match: Match, pages: Iterable[list[Entry]], viewer: int | None) -> Iterator[bytes]:
    """The replay's JSON, a page of steps at a time, so that a long one is never held in memory."""
    head, opening, tail = publish(replay_of(match, (), viewer)).rpartition(b'"steps":[')
    before = head + opening
    for page in pages:
        yield before + publish([step_of(entry, viewer) for entry in page])[1:-1]
        before = b","
    yield tail


def replay_event(event: LoggedEvent, step_kind: str, viewer: int | None) -> ReplayEvent:
    """The game's secrets are open once it is over. Anything else stays as the viewer saw it."""
    is_open = step_kind in GAME_STEPS and event.seat in event.private
    data = event.data_for(event.seat if is_open else viewer)
    return ReplayEvent(event.id, event.type, cast(Json, data), event.seat)


def events_as_seat(
    entries: Iterable[Entry], seat: int, viewer: int | None, after: int
) -> tuple[ShownEvent, ...]:
    """The game's events as another seat saw them. The rest stay as the viewer's own."""
    return tuple(
        event
        for entry in entries
        for event in events_for([entry], seat if entry.cause.kind in GAME_STEPS else viewer, after)
    )


def step_of(entry: Entry, viewer: int | None) -> ReplayStep:
    cause = entry.cause
    return ReplayStep(
        version=entry.version,
        at=to_datetime(entry.at),
        kind=cause.kind,
        seat=cause.seat,
        action=cause.action,
        body=cast(Json, cause.body) if cause.action else None,
        events=tuple(replay_event(event, cause.kind, viewer) for event in entry.events),
    )
