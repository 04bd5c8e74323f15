"""One worker's parts, wired together. It is built before the workers fork, and started in each."""

import logging
from collections.abc import Callable
from functools import partial

import gevent
from sqlalchemy import URL
from sqlalchemy.orm import Session

from parlor.callers import Callers
from parlor.catalogue import Catalogue
from parlor.hall.archive import Archive
from parlor.hall.feeds import Feeds
from parlor.hall.hall import Hall
from parlor.hall.history import History
from parlor.hall.members import record_members
from parlor.hall.timekeeper import Timekeeper
from parlor.janitor import Janitor
from parlor.limits import Limits
from parlor.lines import Lines
from parlor.settings import Settings
from parlor.store import hints
from parlor.store.database import OUTAGES, Database, after_commit
from parlor.store.writer import Writer

log = logging.getLogger(__name__)


class Node:
    def __init__(self, settings: Settings, database_url: str | URL, catalogue: Catalogue) -> None:
        self.settings = settings
        self.catalogue = catalogue
        self.database = database = Database(database_url, settings.pool_size)
        self.listener = hints.Listener(database)
        self.limits = Limits(settings, database)
        self.callers = Callers(database, self.listener)
        self.lines = Lines(settings, database, self.listener)
        self.janitor = Janitor(database)
        self.archive = Archive(database, catalogue)
        self.history = History(self.archive, catalogue)
        self.feeds = Feeds(self.archive, self.listener)
        repeater = hints.Repeater(database)
        writer = Writer(database, repeater)
        self.hall = Hall(database, catalogue, self.archive, self.feeds, writer)
        self.hall.effects.append(partial(record_members, settings))
        timekeeper = Timekeeper(database, catalogue, self.hall)
        workers = (self.listener, repeater, writer, self.feeds, self.lines, self.janitor)
        self.background: list[Callable[[], object]] = [each.run for each in workers]
        """Loops for each worker to run. One that raises is started again."""
        self.background += [database.watchdog.run, self.lines.beat]
        self.background += [lane.run for lane in timekeeper.lanes.values()]

    def start(self) -> None:
        for loop in self.background:
            gevent.spawn(_keep_running, loop)

    def player_changed(self, session: Session, player_id: str) -> None:
        """Their name or tokens did: every worker looks again, and cuts revoked streams."""
        hints.send(session, hints.PLAYER, player_id)
        after_commit(session, self.callers.forget)


def _keep_running(loop: Callable[[], object]) -> None:
    while True:
        try:
            loop()
        except OUTAGES:
            gevent.sleep(0.25)  # The listener reports a lost database, once.
        except Exception:
            log.exception("Background work failed")
            gevent.sleep(1)
