"""This worker's copies of matches: a live feed for each that it streams, and a cache of the rest.

A step that this worker commits reaches its feed directly. For a step that another worker commits,
a pub/sub message gives the match's id and version, and `run` reads the step from Postgres.
"""

from collections import OrderedDict, deque
from collections.abc import Collection, Sequence
from itertools import islice

import gevent
from gevent.event import Event

from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import RECENT_STEPS, Snapshot
from parlor.errors import Unavailable
from parlor.matches.log import Entry
from parlor.matches.record import Match
from parlor.store.pubsub import MATCH, Listener
from parlor.wakeup import Wakeup

CACHED_MATCHES = 4096
MATCHES_PER_QUERY = 200
WOKEN_AT_ONCE = 16
UNKNOWN_VERSION = 2**31


class Feed:
    """A match that streams or long polls in this worker are following."""

    __slots__ = (
        "_waking",
        "followers",
        "is_lost",
        "latest",
        "presence_followers",
        "recent",
        "stepped_while_loading",
        "version",
    )

    def __init__(self) -> None:
        self.latest: Snapshot | None = None
        """None until its first follower has loaded the match."""
        self.version = 0
        self.recent: deque[Entry] = deque(maxlen=RECENT_STEPS)
        self.followers: set[Wakeup] = set()
        self.presence_followers: set[Wakeup] = set()
        """Those of the followers who also want to know when players come and go."""
        self.is_lost = self.stepped_while_loading = False
        self._waking: object = None  # A greenlet is true while it runs.

    def newer_than(self, version: int) -> Snapshot | None:
        if self.is_lost:
            raise Unavailable("history_changed", "The match has changed. Load it again.")
        return self.latest if self.version > version else None

    def entries_after(self, snapshot: Snapshot, event_id: int) -> Sequence[Entry] | None:
        """The snapshot's steps with events after this id. None if the log must be read for them."""
        if event_id >= snapshot.match.last_event_id:
            return ()
        if snapshot is self.latest and self.recent and self.recent[0].events[0].id <= event_id + 1:
            return [entry for entry in self.recent if entry.events[-1].id > event_id]
        return None

    def advance(self, snapshot: Snapshot, entries: Sequence[Entry]) -> None:
        version = self.version
        if snapshot.match.version <= version:
            return
        # Making a lobby public rewrites its chat in the log, so the copies here are out of date.
        published = self.latest and self.latest.match.visibility != snapshot.match.visibility
        if published or not entries or entries[0].version > version + 1:
            self.recent.clear()
        for entry in entries:
            if entry.version > version:
                self.recent.append(entry)
        self.latest, self.version = snapshot, snapshot.match.version
        if len(self.followers) <= WOKEN_AT_ONCE:
            for follower in self.followers:
                follower.set()
        elif not self._waking:
            self._waking = gevent.spawn(self._wake_in_groups)

    def forget_steps(self) -> None:
        self.recent.clear()
        if self.latest:
            self.latest.frames.clear()

    def _wake_in_groups(self) -> None:
        """Pause between groups, so that many spectators don't hold up other matches' moves."""
        woken_for = 0
        while woken_for < self.version:
            woken_for = self.version
            for count, follower in enumerate(list(self.followers), start=1):
                follower.set()
                if count % WOKEN_AT_ONCE == 0:
                    gevent.sleep(0.0001)


class Feeds:
    def __init__(self, repository: MatchRepository, listener: Listener) -> None:
        self._repository = repository
        self._feeds: dict[str, Feed] = {}
        self._unfollowed: OrderedDict[str, Match] = OrderedDict()
        """Open matches that this worker has lately seen, the oldest first."""
        self._stale: dict[str, int] = {}
        """Followed matches that have moved on, each with the version that it has reached."""
        self._being_read: dict[str, int] = {}
        self._has_stale, self._read_done = Event(), Event()
        listener.on(MATCH, self._on_message, self._mark_all_stale)

    def publish(self, before: Match, snapshot: Snapshot) -> None:
        """This worker has committed a step."""
        match = snapshot.match
        feed = self._feeds.get(match.id)
        if not feed:
            self._remember(match)
        elif snapshot.entry and feed.latest and feed.latest.match.step_id == before.step_id != "":
            feed.advance(snapshot, (snapshot.entry,))
        else:
            self.mark_stale(match.id)

    def cached(self, match_id: str) -> Match | None:
        """The match as this worker last saw it, which may be out of date.

        If it is about to be read for its followers anyway, this waits for that read.
        """
        if match_id in self._stale and self._being_read and match_id not in self._being_read:
            self._read_done.wait()
        if match_id in self._stale or match_id in self._being_read:
            self._read_done.wait()
        feed = self._feeds.get(match_id)
        return feed.latest.match if feed and feed.latest else self._unfollowed.get(match_id)

    def streamed_seats(self, match_id: str) -> Collection[int | None]:
        feed = self._feeds.get(match_id)
        return feed.latest.streamed_to if feed and feed.latest else ()

    def follow(self, match_id: str, wakeup: Wakeup) -> Feed:
        """Set `wakeup` at each step from now on. Then call `loaded`, and at last `unfollow`."""
        feed = self._feeds.setdefault(match_id, Feed())
        feed.followers.add(wakeup)
        return feed

    def loaded(self, feed: Feed, match: Match) -> None:
        """`match` must have been read after `follow`, so that no step can fall between the two."""
        self._unfollowed.pop(match.id, None)
        if not feed.latest:
            feed.advance(Snapshot(match), [])
            if feed.stepped_while_loading:
                self.mark_stale(match.id)

    def unfollow(self, match_id: str, feed: Feed, wakeup: Wakeup) -> None:
        feed.followers.discard(wakeup)
        feed.presence_followers.discard(wakeup)
        if not feed.followers and self._feeds.get(match_id) is feed:
            del self._feeds[match_id]
            # It stays cached, because a client whose long poll has just ended often moves next.
            if feed.latest and match_id not in self._stale:
                self._remember(feed.latest.match)

    def mark_stale(self, match_id: str, version: int = UNKNOWN_VERSION) -> None:
        """The match may have moved on without this worker."""
        self._unfollowed.pop(match_id, None)
        feed = self._feeds.get(match_id)
        if feed and not feed.latest:
            feed.stepped_while_loading = True
        elif feed:
            self._stale[match_id] = max(version, self._stale.get(match_id, 0))
            self._has_stale.set()

    def presence_changed(self, match_id: str) -> None:
        if feed := self._feeds.get(match_id):
            for follower in feed.presence_followers:
                follower.set()

    def forget_steps(self, match_id: str) -> None:
        """Some of its logged steps were rewritten, so readers must get them from the log."""
        if feed := self._feeds.get(match_id):
            feed.forget_steps()

    def forget_all_steps(self) -> None:
        for feed in self._feeds.values():
            feed.forget_steps()

    def run(self) -> None:
        """Bring stale feeds up to date, many in each query."""
        while True:
            if not self._stale:
                self._has_stale.clear()
                self._has_stale.wait()
            taken = list(islice(self._stale, MATCHES_PER_QUERY))
            self._being_read = {match_id: self._stale.pop(match_id) for match_id in taken}
            try:
                self._catch_up()
            except BaseException:
                self._stale |= dict.fromkeys(taken, UNKNOWN_VERSION)
                raise
            finally:
                done, self._read_done, self._being_read = self._read_done, Event(), {}
                done.set()

    def _remember(self, match: Match) -> None:
        self._unfollowed.pop(match.id, None)
        if match.is_open:
            self._unfollowed[match.id] = match
            if len(self._unfollowed) > CACHED_MATCHES:
                self._unfollowed.popitem(last=False)

    def _catch_up(self) -> None:
        behind = {
            match_id: feed
            for match_id, version in self._being_read.items()
            if (feed := self._feeds.get(match_id)) and feed.version < version
        }
        known = [feed.latest.match for feed in behind.values() if feed.latest]
        for match_id, found in self._repository.since(known, RECENT_STEPS).items() if known else ():
            if found:
                behind[match_id].advance(Snapshot(found.match), found.entries)
            else:
                self._end(match_id, behind[match_id])

    def _end(self, match_id: str, feed: Feed) -> None:
        """Its followers have seen steps that Postgres no longer has, so they must start again."""
        if self._feeds.get(match_id) is feed:
            del self._feeds[match_id]
        feed.is_lost = True
        for follower in feed.followers:
            follower.set()

    def _on_message(self, subject: str) -> None:
        match_id, _, version = subject.partition(":")
        self.mark_stale(match_id, int(version))

    def _mark_all_stale(self) -> None:
        self._unfollowed.clear()
        for match_id in self._feeds:
            self.mark_stale(match_id)
