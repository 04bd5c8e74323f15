"""Messages between workers, over Postgres's LISTEN and NOTIFY.

A message can be lost, and any role that can connect may listen. So it holds only ids and versions,
and tells its receivers what to read again.
"""

import logging
import os
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import closing
from functools import cache

import gevent
from gevent.event import Event
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.store.database import Database
from parlor.store.watchdog import WatchedConnection

log = logging.getLogger(__name__)

CHANNEL = "parlor"
MOST_BYTES = 7900  # A payload must be under 8,000 bytes, and starts with the sender's id.
MOST_MESSAGES = 200
"""This many messages about matches and inboxes always fit in `MOST_BYTES`."""
PING_SECONDS = 0.5
DELIVERY_SECONDS = 1
"""The listener waits twice this long for its own test message."""

MATCH, INBOX, PLAYER = "m", "i", "p"
"""Topics: a match took a step; a player has a notice; a player's name or tokens changed."""

_NOTIFY = select(func.pg_notify(CHANNEL, bindparam("payload")))
_NO_SENDER = "nobody"

# It takes no lock, which the watchdog relies on. A table has a new file after it has been dropped
# or truncated, which is the only sign of a restore that leaves the connections open.
_PING = """
SELECT date_part('epoch', clock_timestamp()),
       pg_relation_filenode(to_regclass('matches')), pg_relation_filenode(to_regclass('tokens'))
"""


def this_worker() -> str:
    """The sender id by which a worker recognises its own messages."""
    return _sender_id(os.getpid())


@cache
def _sender_id(pid: int) -> str:
    return secrets.token_hex(6)


def send(session: Session, topic: str, *subjects: str) -> None:
    """Every worker, this one included, receives the message when the session commits."""
    session.execute(_NOTIFY, _payload(topic, subjects))


def broadcast(database: Database, topic: str, subjects: Iterable[str]) -> None:
    """Send several messages at once, outside any transaction. They must fit in `MOST_BYTES`."""
    database.run(_NOTIFY, _payload(topic, subjects))


def _payload(topic: str, subjects: Iterable[str]) -> dict[str, str]:
    return {"payload": " ".join([this_worker(), *(f"{topic}:{each}" for each in subjects)])}


class Resender:
    """Sends the messages of a failed batch, which may have committed before it could send them.

    They are sent without a sender id, so this worker handles them too. If the batch rolled back,
    listeners make one needless read.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._unsent: set[str] = set()
        self._work = Event()

    def resend(self, messages: Iterable[str]) -> None:
        self._unsent.update(messages)
        self._work.set()

    def run(self) -> None:
        while True:
            while self._unsent:
                messages = self._unsent.pop()
                try:
                    self._database.run(_NOTIFY, {"payload": f"{_NO_SENDER} {messages}"})
                except BaseException:
                    self._unsent.add(messages)
                    raise
            self._work.clear()
            self._work.wait()


class Listener:
    """A worker's LISTEN connection. Its callbacks must not block."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._on_message: dict[str, list[Callable[[str], object]]] = defaultdict(list)
        self._on_reset: dict[str, list[Callable[[], object]]] = defaultdict(list)
        self.connected = False
        """Messages are reaching this worker. While they are not, no cache may be trusted."""
        self.behind_pooler = False
        database.on_loss.append(self._connection_lost)
        database.on_recovery.append(self._reset)

    def on(
        self, topic: str, on_message: Callable[[str], object], on_reset: Callable[[], object]
    ) -> None:
        """Subscribe to a topic.

        `on_reset` must drop whatever it has cached. It is called whenever messages may have been
        missed, or the database may have gone back to an earlier state.
        """
        self._on_message[topic].append(on_message)
        self._on_reset[topic].append(on_reset)

    def run(self) -> None:
        while True:
            try:
                with closing(self._database.connect(is_monitor=True)) as connection:
                    self._listen(connection)
            except Exception as error:
                if self.connected:
                    self.connected = False
                    log.warning("Lost the database: %s", error)
                    self._database.connection_lost()
            gevent.sleep(0.25)

    def _listen(self, connection: WatchedConnection) -> None:
        connection.execute(f"LISTEN {CHANNEL}")
        self.connected = self._database.has_own_sessions = self._hears_own_message(connection)
        if not self.connected and not self.behind_pooler:
            log.warning(
                "Notifications do not arrive, as happens behind a transaction pooler. "
                "DATABASE_URL must name Postgres itself, or a pooler in session mode."
            )
        self.behind_pooler = not self.connected
        # Behind a pooler this runs at every attempt, so streams still get their news, only late.
        self._reset()
        known_files = self._ping(connection)
        while self.connected:
            for notification in connection.notifies(timeout=PING_SECONDS):
                self._dispatch(notification.payload)
            if (files := self._ping(connection)) != known_files:
                known_files = files
                self._reset()

    def _hears_own_message(self, connection: WatchedConnection) -> bool:
        """It is sent on another connection, since a pooler would pass one sent on this one."""
        expected = f"{_NO_SENDER} test:{secrets.token_hex(6)}"
        self._database.run(_NOTIFY, {"payload": expected})
        for _ in range(2):  # The first wait may have run out while this process was paused.
            with closing(connection.notifies(timeout=DELIVERY_SECONDS)) as notifications:
                if any(each.payload == expected for each in notifications):
                    return True
        return False

    def _ping(self, connection: WatchedConnection) -> list[int | None]:
        """Set the clock, and return a value that changes if the tables are replaced."""
        asked_at = time.monotonic()
        [(database_time, *files)] = connection.execute(_PING)
        timestamps.synchronize(database_time, asked_at)
        return list(files)

    def _reset(self) -> None:
        for callbacks in self._on_reset.values():
            for on_reset in callbacks:
                on_reset()

    def _connection_lost(self) -> None:
        """A lost connection may have committed a step, or may yet, without this worker knowing.

        So the worker reads its matches again now. It also takes a new sender id, so that it will
        not skip that step's message as one of its own.
        """
        _sender_id.cache_clear()
        for on_reset in self._on_reset[MATCH]:
            on_reset()

    def _dispatch(self, payload: str) -> None:
        sender, *messages = payload.split()
        is_own = sender == this_worker()
        for message in messages:
            topic, _, subject = message.partition(":")
            if not (is_own and topic == MATCH):  # A worker already knows of its own steps.
                for on_message in self._on_message.get(topic, ()):
                    on_message(subject)
