"""Bringing each step to the streams and long polls in this worker, whichever worker took it."""

from collections import deque
from collections.abc import Sequence
from itertools import islice

from gevent.event import Event

from parlor.hall.archive import Archive
from parlor.hall.hall import Hall
from parlor.hall.update import Update
from parlor.matches.log import Entry
from parlor.store.hints import MATCH, Listener

WINDOW = 16
"""Steps kept for a followed match. A reader further behind reads the log: none has a buffer."""
MOST_AT_ONCE = 200


class Feed:
    __slots__ = ("followers", "latest", "recent")

    def __init__(self) -> None:
        self.latest: Update | None = None
        self.recent: deque[Entry] = deque(maxlen=WINDOW)
        self.followers: set[Event] = set()

    def advance(self, update: Update, entries: Sequence[Entry]) -> None:
        known = self.latest.match.version if self.latest else 0
        if update.match.version <= known:
            return
        if not entries or entries[0].version > known + 1:
            self.recent.clear()
        self.recent.extend(entry for entry in entries if entry.version > known)
        self.latest = update
        for follower in self.followers:
            follower.set()


class Feeds:
    def __init__(self, archive: Archive, hall: Hall, listener: Listener) -> None:
        self._archive = archive
        self._hall = hall
        self._feeds: dict[str, Feed] = {}
        self._behind: set[str] = set()
        self._work = Event()
        hall.watchers.append(self._stepped_here)
        hall.on_doubt = self._stepped_elsewhere
        listener.on(MATCH, self._stepped_elsewhere, self._missed)

    def follow(self, match_id: str, wake: Event) -> Update:
        """Set `wake` at each step from now on, and give the match as it stands."""
        feed = self._feeds.setdefault(match_id, Feed())
        feed.followers.add(wake)
        current = Update(self._archive.load(match_id))
        if not feed.latest:
            feed.advance(current, [])
        return current

    def unfollow(self, match_id: str, wake: Event) -> None:
        if feed := self._feeds.get(match_id):
            feed.followers.discard(wake)
            if not feed.followers:
                del self._feeds[match_id]

    def newer(self, known: Update) -> Update:
        latest = self._feeds[known.match.id].latest
        return latest if latest and latest.match.version > known.match.version else known

    def entries(self, update: Update, after: int, most: int) -> Sequence[Entry]:
        """The steps with events after this one, up to the update's version."""
        feed = self._feeds.get(update.match.id)
        if feed and feed.latest is update and feed.recent:
            if feed.recent[-1].events[0].id == after + 1:
                return (feed.recent[-1],)
            if feed.recent[0].events[0].id <= after + 1:
                return [entry for entry in feed.recent if entry.events[-1].id > after]
        return self._archive.entries(update.match, after, most)

    def run(self) -> None:
        """Catch up on every match that other workers have stepped, in one query for many."""
        while True:
            self._work.clear()
            if not self._behind:
                self._work.wait()
            taken = list(islice(self._behind, MOST_AT_ONCE))
            self._behind.difference_update(taken)
            try:
                self._catch_up(taken)
            except BaseException:
                self._behind.update(taken)
                raise

    def _catch_up(self, match_ids: list[str]) -> None:
        seen = {
            match_id: feed.latest.match.last_event_id if feed.latest else 0
            for match_id in match_ids
            if (feed := self._feeds.get(match_id))
        }
        for match, entries in self._archive.news(seen, WINDOW) if seen else ():
            self._hall.remember(match)
            if feed := self._feeds.get(match.id):
                feed.advance(Update(match), entries)

    def _stepped_here(self, update: Update) -> None:
        if feed := self._feeds.get(update.match.id):
            if (
                update.entry
                and feed.latest
                and feed.latest.match.version + 1 >= update.match.version
            ):
                feed.advance(update, (update.entry,))
            else:
                self._mark(update.match.id)

    def _stepped_elsewhere(self, match_id: str) -> None:
        self._hall.forget(match_id)
        if match_id in self._feeds:
            self._mark(match_id)

    def _missed(self) -> None:
        self._hall.forget_all()
        for match_id in self._feeds:
            self._mark(match_id)

    def _mark(self, match_id: str) -> None:
        self._behind.add(match_id)
        self._work.set()
