"""A match's log: one entry for each step, holding its cause and its events."""

from collections.abc import Sequence
from typing import Any

from msgspec import Raw, Struct
from msgspec.structs import replace

from parlor.ids import guessable_id
from parlor.matches.events import Changed
from parlor.matches.record import Match
from parlor.sdk.events import Event, has_private
from parlor.sdk.wire import publish

NO_BODY = Raw(b"{}")


class Restricted(Struct, frozen=True):
    """Data that only some seats may see, even in the replay."""

    seats: tuple[int, ...]
    data: Raw


class Withheld(Struct, frozen=True):
    """Until this time, spectators see the event as `changed`, and perhaps the players do too."""

    until: float
    from_players: bool


class LoggedEvent(Struct, frozen=True, omit_defaults=True):
    """An event, already split into what everyone sees and what some seats see instead."""

    id: int
    type: str
    data: Raw
    seat: int | None = None
    private: dict[int, Raw] = {}
    restricted: Restricted | None = None
    withheld: Withheld | None = None

    def is_withheld(self, seat: int | None, now: float) -> bool:
        withheld = self.withheld
        return bool(withheld and now < withheld.until and (withheld.from_players or seat is None))

    def data_for(self, seat: int | None) -> Raw:
        if seat is None:
            return self.data
        if seat in self.private:
            return self.private[seat]
        restricted = self.restricted
        return restricted.data if restricted and seat in restricted.seats else self.data


class Cause(Struct, frozen=True, omit_defaults=True):
    """Why a step was taken. A replay is verified by applying each cause again."""

    kind: str
    seat: int | None = None
    action: str | None = None
    body: Raw = NO_BODY


class Entry(Struct, frozen=True):
    """One step, as stored in `steps.entry`. It has at least one event, whose id is its key."""

    version: int
    at: float
    cause: Cause
    events: tuple[LoggedEvent, ...]


class Change(Struct, frozen=True):
    """One step, decided but not yet written."""

    before: Match
    match: Match
    entry: Entry


def step(
    match: Match,
    now: float,
    cause: Cause,
    events: Sequence[Event],
    side_steps: int = 0,
    **fields: Any,
) -> Change:
    """The step that sets these fields of the match and logs these events."""
    logged = to_logged_events(events, match.last_event_id)
    after = replace(
        match,
        version=match.version + 1,
        step_id=guessable_id(),
        side_steps=side_steps,
        last_event_id=logged[-1].id,
        at=now,
        **fields,
    )
    return Change(match, after, Entry(after.version, now, cause, logged))


def side_step(
    match: Match, now: float, cause: Cause, events: Sequence[Event], **fields: Any
) -> Change:
    """A step that changes neither the table nor the lobby, and so fails nobody's `If-Match`."""
    return step(match, now, cause, events, match.side_steps + 1, **fields)


def to_logged_events(events: Sequence[Event], last_id: int) -> tuple[LoggedEvent, ...]:
    logged = []
    for event_id, event in enumerate(events or [Changed()], last_id + 1):
        kind: type = type(event)
        seat, private = event.seat, {}
        if seat is not None and has_private(kind):
            private[seat] = Raw(publish(event.data(seat)))
        data = Raw(publish(event.data(None)))
        logged.append(LoggedEvent(event_id, event.type, data, seat, private))
    return tuple(logged)
