"""Firing what is due. Every worker does; the lease shares the work and the swap makes it once."""

import logging

from gevent.event import Event
from gevent.pool import Pool

from parlor import ids
from parlor.catalogue import Catalogue
from parlor.errors import Unavailable
from parlor.hall.hall import Hall
from parlor.hall.update import Update
from parlor.matches import clocks
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk import Refusal
from parlor.store import wakes
from parlor.store.database import OUTAGES, Database

log = logging.getLogger(__name__)

LOOK_SECONDS = 0.15
"""The longest between looks, which bounds the delay for a deadline set by a node that then died."""
SLICE_SECONDS = 0.05
"""How long one match may go on stepping before it joins the back of the queue."""
LONGEST_WAIT_SECONDS = 300


class Timekeeper:
    """Bot-only matches have a narrow one of their own, so they can't delay a person's clock."""

    def __init__(
        self, database: Database, catalogue: Catalogue, hall: Hall, bots_only: bool
    ) -> None:
        self._database = database
        self._catalogue = catalogue
        self._hall = hall
        self._bots_only = bots_only
        self._width = 2 if bots_only else 16
        self._next_look = 0.0
        self._sooner = Event()
        hall.watchers.append(self._notice)

    def run(self) -> None:
        pool = Pool(self._width)
        games = list(self._catalogue.games)
        while True:
            while (wait := self._next_look - ids.now()) > 0:
                self._sooner.clear()
                self._sooner.wait(wait)
            pool.wait_available()
            now, room = ids.now(), pool.free_count()
            self._next_look = now + LOOK_SECONDS
            claimed, upcoming = wakes.claim(self._database, games, self._bots_only, room, now)
            self._expect(now if len(claimed) == room else upcoming)
            for match_id in claimed:
                pool.spawn(self._attend, match_id)

    def _notice(self, update: Update) -> None:
        position = update.match.position
        timed = position and (position.deadline or any(position.bots))
        if timed and update.match.bots_only == self._bots_only:
            self._expect(clocks.next_due(update.match))

    def _expect(self, due: float | None) -> None:
        if due is not None and due < self._next_look:
            self._next_look = due
            self._sooner.set()

    def _attend(self, match_id: str) -> None:
        """If this fails, the lease runs out and some worker tries again."""
        asked, unreadable = 0.0, False

        def tick(match: Match, now: float) -> Change | None:
            nonlocal asked, unreadable
            asked, unreadable = now, False
            try:
                return clocks.tick(match, self._catalogue[match.game], now)
            except Unavailable:
                unreadable = True
                return None

        until = ids.now() + SLICE_SECONDS
        try:
            while True:
                update = self._hall.change(match_id, tick, timed=True)
                match = update.match
                due = clocks.next_due(match) if update.entry else clocks.next_due(match, asked)
                if not update.entry or due is None or not due <= ids.now() < until:
                    break
            if unreadable:
                # Another node's plugin may read it. Waiting as long as it is late doubles the wait.
                late = max(asked - (clocks.next_due(match) or asked), wakes.LEASE_SECONDS)
                due = asked + min(late, LONGEST_WAIT_SECONDS)
                log.warning("Match %s must wait for a plugin that can read it", match_id)
            wakes.release(self._database, match_id, match.version, due)
            self._expect(due)
        except (*OUTAGES, Refusal) as error:
            log.warning("Match %s must wait: %s", match_id, error)
        except Exception:
            log.exception("Match %s could not take its timed step", match_id)
