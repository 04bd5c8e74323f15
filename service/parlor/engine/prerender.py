"""Rendering a batch of moves while Postgres commits it.

The worker would otherwise be idle. And the same few functions run quicker in a loop over many moves
than they do when each request's greenlet calls them once.
"""

from parlor import timestamps
from parlor.engine.feeds import Feeds
from parlor.engine.snapshot import MatchRenderer, Snapshot
from parlor.matches.log import Change
from parlor.wakeup import Wakeup

FRESH_SECONDS = 0.1
"""Clients count down from a Match's `server_time`, so an older rendering is not sent."""


class Prerenderer:
    """It only fills the caches of snapshots. Nothing is sent unless the move commits."""

    def __init__(self, renderer: MatchRenderer, feeds: Feeds) -> None:
        self._renderer, self._feeds = renderer, feeds
        self._waiting: list[tuple[Change, Snapshot]] = []
        self._batch_sent = Wakeup()

    def add(self, move: Change, snapshot: Snapshot) -> None:
        self._waiting.append((move, snapshot))

    def start(self) -> None:
        """Call it just before the moves go to the writer."""
        self._batch_sent.set()

    def unless_stale(self, snapshot: Snapshot) -> Snapshot:
        """After the commit: the snapshot, or one with empty caches if the commit was slow."""
        if timestamps.now() < snapshot.match.at + FRESH_SECONDS:
            return snapshot
        return Snapshot(snapshot.match, snapshot.entry)

    def run(self) -> None:
        while True:
            self._batch_sent.wait()
            self._render_waiting()

    def _render_waiting(self) -> None:
        renderer, moves, self._waiting = self._renderer, self._waiting, []
        for _, snapshot in moves:
            renderer.outline(snapshot)
        for move, snapshot in moves:
            renderer.after_step(snapshot, move.entry.cause.seat)
        for move, snapshot in moves:
            renderer.with_events(snapshot, move.entry.cause.seat)
        for move, snapshot in moves:
            for seat in self._feeds.streamed_seats(move.match.id):
                renderer.frames(snapshot, seat, (move.entry,), move.before.last_event_id)
