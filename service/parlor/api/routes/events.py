"""Following a match: by polling, by long polling, or on a stream."""

from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from typing import Annotated

import gevent
from flask import Request, Response
from msgspec import Meta

from parlor.api.http import streaming
from parlor.api.http.addresses import caller_key
from parlor.api.http.auth import Anyone, StreamingAnyone
from parlor.api.http.blueprint import Routes
from parlor.api.http.responses import reply
from parlor.api.routes import match_access
from parlor.engine.feeds import Feed
from parlor.engine.frames import named_frame
from parlor.engine.repository import PAGE_STEPS, SHORT_READ_EVENTS
from parlor.engine.snapshot import Snapshot
from parlor.matches.log import Entry
from parlor.matches.play import position_of
from parlor.matches.record import Match
from parlor.matches.replay import events_as_seat
from parlor.matches.views import ShownEvent, events_for
from parlor.runtime.node import Node
from parlor.runtime.streams import OpenStream
from parlor.runtime.token_cache import Caller
from parlor.schema import Page, Shape
from parlor.sdk import Illegal
from parlor.sdk.wire import pack

routes = Routes(
    "Live", "Every viewer gets every event, in order, less the parts private to others."
)

ERRORS = {
    409: ["match_not_finished", "still_secret"],
    422: ["no_such_event", "no_such_seat"],
    429: ["too_many_streams"],
    503: ["history_changed"],
}


class Resuming(Shape, frozen=True):
    after: Annotated[int, Meta(ge=0, description="The id of the last event that you have.")] = 0


class Following(Resuming, frozen=True):
    presence: Annotated[
        bool, Meta(description="Also send a frame named `presence` when players come and go.")
    ] = False
    compress: Annotated[
        bool, Meta(description="Send the stream as gzip, if `Accept-Encoding` allows it.")
    ] = False


class EventPaging(Resuming, frozen=True):
    cursor: Annotated[
        Annotated[int, Meta(ge=0)] | None, Meta(description="A page's `next`: the same as `after`.")
    ] = None

    @property
    def last_read(self) -> int:
        return self.after if self.cursor is None else self.cursor


class Polling(EventPaging, frozen=True):
    wait: Annotated[
        float, Meta(ge=0, le=60, description="Seconds to wait, if there is no event yet.")
    ] = 0
    seat: Annotated[
        Annotated[int, Meta(ge=0)] | None,
        Meta(description="Once the match is finished: the events as this seat saw them."),
    ] = None


@routes.operation("GET", "/v1/matches/<match_id>/events", errors=ERRORS)
def list_events(
    node: Node, request: Request, caller: Anyone, match_id: str, query: Polling
) -> Page[ShownEvent]:
    """Read a match's events.

    With `wait`, the answer comes as soon as there is an event. `next` is given if more are ready.
    """
    match, _ = match_access.load_for_caller(node.repository, match_id, caller)
    return poll_events(node, request, caller, match, query)


def poll_events(
    node: Node, request: Request, caller: Caller | None, match: Match, query: Polling
) -> Page[ShownEvent]:
    after, who = query.last_read, caller_key(request, caller)
    snapshot, feed = Snapshot(match), None
    if query.wait:
        _require_known(match, after)
    with ExitStack() as cleanup:
        if query.wait and snapshot.match.is_open and after >= snapshot.match.last_event_id:
            stream, feed, snapshot = _follow(node, request, caller, match.id, after, cleanup)
            with gevent.Timeout(query.wait, False):
                while after >= snapshot.match.last_event_id and not stream.is_ended:
                    stream.news.wait()
                    if not stream.is_ended:
                        snapshot = feed.newer_than(snapshot.match.version) or snapshot
        match = snapshot.match
        seat = match.viewing_seat(match.admit(caller))
        entries = _entries_after(node, who, feed, snapshot, after)
    if query.seat is None:
        events = events_for(entries, seat, after)
    else:
        events = events_as_seat(entries, match_access.borrowed_seat(match, query.seat), seat, after)
    return page_of_events(match, events)


def page_of_events(match: Match, events: tuple[ShownEvent, ...]) -> Page[ShownEvent]:
    more = events and events[-1].id < match.last_event_id
    return Page(events, str(events[-1].id) if more else None)


@routes.operation(
    "GET",
    "/v1/matches/<match_id>/stream",
    headers=["Last-Event-ID"],
    errors={422: ["no_such_event"], 429: ["too_many_streams"]},
)
def stream_match(
    node: Node, request: Request, caller: StreamingAnyone, match_id: str, query: Following
) -> Response:
    """Follow a match as server-sent events.

    Each event comes as an unnamed frame with its id. After them, and at the start, the fresh Match
    comes in a frame named `match`, with no id. Any node resumes from `Last-Event-ID`, with no gap
    and no repeat. The stream ends with the match, and resuming at its end gets 204. A `presence`
    frame holds `{"connected": [seat, ...]}`.
    """
    after = streaming.resume_point(request, query.after)
    with ExitStack() as cleanup:
        stream, feed, snapshot = _follow(node, request, caller, match_id, after, cleanup)
        match = snapshot.match
        if not match.is_open and after == match.last_event_id:
            return reply(None, 204)
        if match.status == "playing":
            position_of(match)  # Without its plugin, say so: an empty stream is retried for ever.
        reader = _StreamReader(node, stream, feed, caller, snapshot, after)
        frames = reader.next_frames_and_presence if query.presence else reader.next_frames
        if query.presence:
            feed.presence_followers.add(stream.news)
        gzip = query.compress and bool(request.accept_encodings["gzip"])
        return streaming.stream(stream, frames, cleanup, gzip)


def _require_known(match: Match, event_id: int) -> None:
    """After a restore a client may hold events that the match no longer has. It must not wait."""
    if event_id > match.last_event_id:
        raise Illegal("no_such_event", f"The match's last event is {match.last_event_id}.")


def _follow(
    node: Node,
    request: Request,
    caller: Caller | None,
    match_id: str,
    after: int,
    cleanup: ExitStack,
) -> tuple[OpenStream, Feed, Snapshot]:
    stream = streaming.register_stream(node.streams, request, caller, cleanup)
    feed = node.feeds.follow(match_id, stream.news)
    cleanup.callback(node.feeds.unfollow, match_id, feed, stream.news)
    match, seat = match_access.load_for_caller(node.repository, match_id, caller)
    _require_known(match, after)
    node.feeds.loaded(feed, match)
    if caller and match.is_open and seat is not None:
        cleanup.enter_context(node.presence.connected(match_id, caller.id))
    return stream, feed, Snapshot(match)


def _entries_after(
    node: Node, who: str, feed: Feed | None, snapshot: Snapshot, after: int
) -> Sequence[Entry]:
    """From the feed's memory if it has them, or else a page of the log."""
    if feed and (recent := feed.entries_after(snapshot, after)) is not None:
        return recent
    is_long = snapshot.match.last_event_id - after > SHORT_READ_EVENTS
    with node.costly_work.in_worker(who) if is_long else nullcontext():
        return node.repository.entries(snapshot.match, after, PAGE_STEPS)


class _StreamReader:
    """One stream's place in a match. Readers with the same seat and place share their frames."""

    __slots__ = (
        "_after",
        "_caller",
        "_connected",
        "_feed",
        "_node",
        "_stream",
        "_unsent",
        "_version",
    )

    def __init__(
        self,
        node: Node,
        stream: OpenStream,
        feed: Feed,
        caller: Caller | None,
        snapshot: Snapshot,
        after: int,
    ) -> None:
        self._node, self._stream, self._feed, self._caller = node, stream, feed, caller
        self._version, self._after = snapshot.match.version, after
        self._unsent: Snapshot | None = snapshot
        self._connected: tuple[int, ...] | None = None

    def next_frames_and_presence(self) -> bytes:
        data, latest = self.next_frames(), self._feed.latest
        connected = self._node.renderer.connected_seats(latest.match) if latest else ()
        if connected != self._connected:
            self._connected = connected
            data += named_frame(pack({"connected": connected}), b"presence")
        return data

    def next_frames(self) -> bytes:
        snapshot = self._feed.newer_than(self._version) or self._unsent
        if not snapshot:
            return b""
        match = snapshot.match
        seat = match.admit(self._caller)
        snapshot.streamed_to.add(seat)
        data = snapshot.frames.get((seat, self._after))
        if data is None:
            node, who = self._node, self._stream.owner
            entries = _entries_after(node, who, self._feed, snapshot, self._after)
            data = node.renderer.frames(snapshot, seat, entries, self._after)
            if entries and (last_id := entries[-1].events[-1].id) < match.last_event_id:
                self._after, self._version, self._unsent = last_id, match.version, snapshot
                self._stream.news.set()  # Another page follows.
                return data
        self._after, self._version, self._unsent = match.last_event_id, match.version, None
        if not match.is_open:
            self._stream.end()
        return data
