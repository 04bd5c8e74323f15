"""Hints between workers, by NOTIFY. One may be lost, so each only says where to look."""

import logging
import os
import secrets
from collections import defaultdict
from collections.abc import Callable
from functools import cache

import gevent
from sqlalchemy import bindparam, event, func, select
from sqlalchemy.orm import Session

from parlor.store.database import Database
from parlor.store.direct import Direct

log = logging.getLogger(__name__)

CHANNEL = "parlor"
MOST_BYTES = 7900  # Postgres takes under 8,000, and the sender's name comes first.

MATCH, INBOX, PLAYER = "m", "i", "p"
"""Topics: a match took a step; a player has a notice; a player's name or tokens changed."""
_LOST = "l"
"""Some hints may never have been sent."""
_NOTIFY = select(func.pg_notify(CHANNEL, bindparam("hint")))


def this_worker() -> str:
    return _name_of(os.getpid())


@cache
def _name_of(pid: int) -> str:
    return secrets.token_hex(6)


def send(session: Session, topic: str, subject: str) -> None:
    """Every worker, this one included, hears of it when the session commits."""
    session.execute(_NOTIFY, {"hint": f"{this_worker()} {topic}:{subject}"})


class Listener:
    """One LISTEN connection for a worker. Its callbacks must not block."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._callbacks: dict[str, list[Callable[[str], object]]] = defaultdict(list)
        self._missed: list[tuple[str, Callable[[], object]]] = []
        self.connected = self._has_lost_hints = False
        self._callbacks[_LOST].append(lambda _: self._look_again(MATCH, INBOX))
        event.listen(database.engine, "invalidate", self._disown)

    def on(self, topic: str, heard: Callable[[str], object], missed: Callable[[], object]) -> None:
        """`missed` is called on each new connection, since any hint may have gone by."""
        self._callbacks[topic].append(heard)
        self._missed.append((topic, missed))

    def hints_lost(self) -> None:
        """A batch may have committed without its hints. Every worker will be told to look."""
        self._has_lost_hints = True

    def run(self) -> None:
        while True:
            try:
                self._listen()
            except Exception as error:
                if self.connected:
                    log.warning("Lost the database: %s", error)
            self.connected = False
            gevent.sleep(0.25)

    def _listen(self) -> None:
        link = Direct(self._database.engine, f"LISTEN {CHANNEL}")
        try:
            self.connected = True
            self._look_again(*self._callbacks)
            while True:
                with gevent.Timeout(5, False):
                    for payload in link.notifications():
                        self._dispatch(payload)
                with gevent.Timeout(5, TimeoutError("It does not answer.")):
                    self._beat(link)
        finally:
            link.close()
            # Whatever cut this connection has most likely cut the idle ones too.
            self._database.engine.pool.dispose()

    def _beat(self, link: Direct) -> None:
        if not self._has_lost_hints:
            link.run("SELECT 1")
            return
        self._has_lost_hints = False
        try:
            link.run(f"NOTIFY {CHANNEL}, 'any {_LOST}:'")
        except BaseException:
            self._has_lost_hints = True
            raise

    def _look_again(self, *topics: str) -> None:
        for topic, missed in self._missed:
            if topic in topics:
                missed()

    def _disown(self, *lost: object) -> None:
        """A lost connection may have committed a step, or may yet, that this worker never told
        itself of. It looks now, and under a new name it will take that hint for another's."""
        _name_of.cache_clear()
        self._look_again(MATCH)

    def _dispatch(self, payload: str) -> None:
        sender, *hints = payload.split()
        own = sender == this_worker()
        for hint in hints:
            topic, _, subject = hint.partition(":")
            if not (own and topic == MATCH):  # A worker has told itself of its own steps.
                for heard in self._callbacks.get(topic, ()):
                    heard(subject)
