"""A worker's services, wired together. They are built before the fork, and started after it."""

import logging
from collections.abc import Callable
from functools import partial

import gevent
from sqlalchemy import URL

from parlor.engine.feeds import Feeds
from parlor.engine.history import MatchHistory
from parlor.engine.match_service import MatchService
from parlor.engine.members import record_members
from parlor.engine.prerender import Prerenderer
from parlor.engine.presence import Presence
from parlor.engine.repository import MatchRepository
from parlor.engine.scheduler import Scheduler
from parlor.engine.snapshot import MatchRenderer
from parlor.matches.catalogue import Catalogue
from parlor.matches.plugin_calls import limit_plugin_cpu
from parlor.runtime.costly_work import CostlyWork
from parlor.runtime.limits import RateLimiter
from parlor.runtime.services import Services
from parlor.runtime.streams import OpenStreams
from parlor.runtime.token_cache import TokenCache
from parlor.settings import Settings
from parlor.store import pubsub
from parlor.store.database import OUTAGES, Database
from parlor.store.expiry import ExpirySweeper
from parlor.store.writer import Writer

log = logging.getLogger(__name__)

PLUGIN_CPU_SECONDS = 1
"""How long a game's rules may hold up a worker, before they are taken to be in an endless loop."""


class Node:
    """The core routes use its attributes. Features ask `services` for just the ones they need."""

    def __init__(self, settings: Settings, database_url: str | URL, catalogue: Catalogue) -> None:
        self.settings = settings
        self.catalogue = catalogue

        self.database = database = Database(database_url, settings.pool_size)
        self.listener = listener = pubsub.Listener(database)
        self.sweeper = ExpirySweeper(database)
        resender = pubsub.Resender(database)
        writer = Writer(database, resender)

        self.limits = limits = RateLimiter(settings, database)
        self.costly_work = CostlyWork(catalogue, limits)
        self.tokens = TokenCache(database, listener)
        self.streams = OpenStreams(settings, database, listener, self.tokens)

        self.repository = repository = MatchRepository(database, catalogue)
        self.history = MatchHistory(repository, catalogue)
        self.feeds = feeds = Feeds(repository, listener)
        self.presence = Presence(database, listener)
        self.presence.watchers.append(feeds.presence_changed)
        self.renderer = MatchRenderer(catalogue, self.presence)
        prerenderer = Prerenderer(self.renderer, feeds)
        self.matches = MatchService(database, catalogue, repository, feeds, writer, prerenderer)
        self.matches.effects.append(partial(record_members, settings))
        scheduler = Scheduler(
            database, catalogue, repository, feeds, self.matches, limits.charge_timed_steps
        )

        self.services = Services()
        for service in (self, *vars(self).values()):
            self.services.add(service)

        self.background: list[Callable[[], object]] = [
            *(listener.run, resender.run, database.watchdog.run, self.sweeper.run),
            *(self.matches.group_commit.run, prerenderer.run),
            *(feeds.run, self.presence.run, self.streams.run),
            *(loop.run for loop in scheduler.loops.values()),
        ]
        """Endless loops that each worker runs. One that raises is started again."""

    def start(self) -> None:
        limit_plugin_cpu(PLUGIN_CPU_SECONDS)
        for loop in self.background:
            gevent.spawn(_keep_running, loop)


def _keep_running(loop: Callable[[], object]) -> None:
    while True:
        try:
            loop()
        except OUTAGES:
            gevent.sleep(0.25)  # The listener reports a lost database, once.
        except Exception:
            log.exception("Background work failed")
            gevent.sleep(1)
