"""A match as it stands at one version, and its renderings for each viewer."""

from collections.abc import Sequence

from msgspec import Struct

from parlor.engine.frames import named_frame, numbered_frames
from parlor.engine.presence import Presence
from parlor.errors import GameFailed
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Entry
from parlor.matches.record import Match
from parlor.matches.views import ShownMatch, event_for, outline_of, show, with_view
from parlor.sdk.wire import pack

RECENT_STEPS = 16
"""How many steps a feed keeps. A reader further behind reads the log, so none needs a buffer, and
its frames are not kept for others."""


class Snapshot(Struct, eq=False):
    match: Match
    entry: Entry | None = None
    """The step that the request made, now or when its idempotency key was first used."""
    repeated: bool = False

    # A step's reply and its streams share these, so nothing is rendered twice.
    outline: ShownMatch | None = None
    renderings: dict[int | None, bytes] = {}
    """The JSON of the Match, by seat."""
    replies: dict[int | None, bytes] = {}
    """The same, with the entry's events."""
    events: dict[int | None, dict[int, bytes]] = {}
    """The JSON of the entry's events, by seat and then by id."""
    frames: dict[tuple[int | None, int], bytes] = {}
    """Stream frames, by seat and by the last event that the reader had."""
    streamed_to: set[int | None] = set()
    """The seats whose streams in this worker were sent it. They will want the next step too."""


class MatchRenderer:
    def __init__(self, catalogue: Catalogue, presence: Presence) -> None:
        self._catalogue = catalogue
        self._presence = presence

    def outline(self, snapshot: Snapshot) -> ShownMatch:
        snapshot.outline = self._outline(snapshot.match)
        return snapshot.outline

    def after_step(self, snapshot: Snapshot, seat: int | None) -> bytes:
        """The step stands even if the game's `view` fails, so it is then shown without one."""
        if seat not in snapshot.renderings:
            match, outline = snapshot.match, snapshot.outline or self.outline(snapshot)
            try:
                shown = show(match, seat, self._catalogue, outline)
            except GameFailed:
                shown = with_view(outline, match, seat, None, ())
            snapshot.renderings[seat] = pack(shown)
        return snapshot.renderings[seat]

    def with_events(self, snapshot: Snapshot, seat: int | None) -> bytes:
        """The reply to a step: the Match, with the step's events as its last member."""
        if not snapshot.entry:
            return self.after_step(snapshot, seat)
        if seat not in snapshot.replies:
            shown = self.after_step(snapshot, seat)
            events = b",".join(self._events(snapshot, snapshot.entry, seat).values())
            snapshot.replies[seat] = b'%b,"events":[%b]}' % (shown[:-1], events)
        return snapshot.replies[seat]

    def frames(
        self, snapshot: Snapshot, seat: int | None, entries: Sequence[Entry], after: int
    ) -> bytes:
        """For a stream: the events after this id, and the Match if they bring it up to date."""
        events: list[tuple[int, bytes]] = []
        for entry in entries:
            events += self._events(snapshot, entry, seat).items()
        # Ids have no gaps, and a reader may have had the first events of the first entry.
        data = numbered_frames(events[max(after + 1 - events[0][0], 0) :]) if events else b""
        if events and events[-1][0] < snapshot.match.last_event_id:
            return data
        data += named_frame(self.after_step(snapshot, seat), b"match")
        if len(entries) <= RECENT_STEPS:
            snapshot.frames[seat, after] = data
        return data

    def render(self, match: Match, seat: int | None) -> ShownMatch:
        return show(match, seat, self._catalogue, self._outline(match))

    def connected_seats(self, match: Match) -> tuple[int, ...]:
        connected = self._presence.players_in(match.id)
        return tuple([seat for seat, player in match.people.items() if player in connected])

    def _events(self, snapshot: Snapshot, entry: Entry, seat: int | None) -> dict[int, bytes]:
        """The JSON of the entry's events, by id."""
        cache = snapshot.events if entry is snapshot.entry else {}
        if seat not in cache:
            viewer = snapshot.match.viewing_seat(seat)
            cache[seat] = {each.id: pack(event_for(entry, each, viewer)) for each in entry.events}
        return cache[seat]

    def _outline(self, match: Match) -> ShownMatch:
        return outline_of(match, self._presence.players_in(match.id) if match.is_open else None)
