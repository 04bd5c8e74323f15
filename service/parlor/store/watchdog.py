"""Giving up on a database that has stopped answering.

A frozen Postgres runs none of its own timeouts, and its kernel keeps the connections alive.
"""

import logging
import os
import socket
from contextlib import closing, suppress
from typing import Any
from weakref import WeakSet

import gevent
import psycopg
from psycopg.errors import ConnectionTimeout
from psycopg.pq import TransactionStatus

log = logging.getLogger(__name__)

TICK_SECONDS = 0.25
"""Waits are counted in ticks, so a worker that was itself held up doesn't blame the database."""
DOUBT_SECONDS = 1
PROBE_SECONDS = 2
LONGEST_SECONDS = 12
"""Past the statement timeout, which a commit on a hung disk does not heed."""


class Link(psycopg.Connection[Any]):
    waited = 0.0
    """For the answer to its present statement."""

    def wait(self, *args: Any, **kwargs: Any) -> Any:
        self.waited = 0.0
        return super().wait(*args, **kwargs)

    @property
    def is_waiting(self) -> bool:
        return self.pgconn.transaction_status == TransactionStatus.ACTIVE

    def sever(self) -> None:
        """Whoever waits on it, or uses it next, finds that the server has hung up."""
        with suppress(OSError, psycopg.Error), socket.socket(fileno=os.dup(self.fileno())) as line:
            line.shutdown(socket.SHUT_RDWR)


class Watchdog:
    """A slow statement may only be waiting for a lock. A new connection tells which it is."""

    def __init__(self) -> None:
        self.hung = False
        self._links: WeakSet[Link] = WeakSet()
        self._address: tuple[list[Any], dict[str, Any]] = ([], {})

    def connect(self, dialect: object, record: object, args: Any, kwargs: Any) -> Link:
        """SQLAlchemy's `do_connect`."""
        if self.hung:
            raise psycopg.OperationalError("It does not answer.")
        self._address = args, kwargs
        link = Link.connect(*args, **kwargs)
        self._links.add(link)
        return link

    def run(self) -> None:
        probe: object = None  # A greenlet is true while it runs.
        while True:
            gevent.sleep(TICK_SECONDS)
            for link in list(self._links):
                link.waited = link.waited + TICK_SECONDS if link.is_waiting else 0
                if self.hung or link.waited > LONGEST_SECONDS:
                    link.sever()
            if not probe and (self.hung or self._someone_has_waited(DOUBT_SECONDS)):
                probe = gevent.spawn(self._probe)

    def _probe(self) -> None:
        if self._answers():
            self.hung = False
            gevent.sleep(DOUBT_SECONDS)
        elif not self.hung and self._someone_has_waited(PROBE_SECONDS):
            log.warning("The database does not answer")
            self.hung = True

    def _answers(self) -> bool:
        """A refusal is an answer. A pooler greets by itself, so the query is needed too."""
        args, kwargs = self._address
        with gevent.Timeout(PROBE_SECONDS, False):
            try:
                with closing(psycopg.connect(*args, **kwargs)) as link:
                    link.execute("SELECT 1")
            except psycopg.Error as error:
                return not isinstance(error, ConnectionTimeout)
            return True
        return False

    def _someone_has_waited(self, seconds: float) -> bool:
        return any(link.is_waiting and link.waited >= seconds for link in self._links)
