"""A worker's connections to Postgres, and the three ways to run a query on them."""

import logging
import mmap
import re
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import psycopg
from psycopg.errors import DiskFull
from sqlalchemy import (
    ARRAY,
    URL,
    ColumnElement,
    Engine,
    Executable,
    Row,
    Text,
    any_,
    bindparam,
    cast,
    create_engine,
    event,
    select,
)
from sqlalchemy.exc import DisconnectionError, InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session
from sqlalchemy.types import TypeEngine

from parlor.store.connections import MAINTENANCE_SETTINGS, connection_parameters, prepare_session
from parlor.store.watchdog import Watchdog, WatchedConnection

log = logging.getLogger(__name__)

AnyRow = Row[*tuple[Any, ...]]

OUTAGES = (OperationalError, InterfaceError, InternalError, PoolTimeout)
"""The database is down, busy or read-only, or has ended a session. The caller should retry."""

DEDICATED_CONNECTIONS = 2
"""The listener and the writer each keep one, outside the pool but within `pool_size`."""
SHORTAGE_SECONDS = 10
"""How long a node counts as short of disk space or connections after Postgres last said so."""
RUNS_BEFORE_PREPARING = 1
MOST_PREPARED = 500
"""On each connection. psycopg's default of 100 is too few: it would forget a statement of a less
common route before its next run, and Postgres would have to plan it every time."""

_DIALECT = "postgresql+psycopg://"
# psycopg gives no SQLSTATE for an error while connecting, so only the text tells this one.
_NO_FREE_CONNECTION = re.compile(r"too many (connections|clients)|connection slots are reserved")


def engine_for(url: str | URL, **options: Any) -> Engine:
    """An engine for maintenance, whose statements have no time limit."""
    engine = _create_engine(connection_parameters(url), **options)

    @event.listens_for(engine, "connect", insert=True)
    def prepare(connection: Any, record: object) -> None:
        prepare_session(connection, MAINTENANCE_SETTINGS)
        connection.autocommit = False

    return engine


def _create_engine(parameters: dict[str, Any], **options: Any) -> Engine:
    """A statement's parameters are kept out of error messages, since they hold hidden cards."""
    return create_engine(_DIALECT, connect_args=parameters, hide_parameters=True, **options)


class Database:
    """Nothing connects until it is used, so it is safe to create before the workers fork."""

    def __init__(self, url: str | URL, pool_size: int = 10) -> None:
        self.pool_size = pool_size
        self.watchdog = Watchdog()
        self.has_own_sessions = False
        """The listener has shown that no transaction pooler stands between us and Postgres.

        Until then no statement is prepared. Behind such a pooler, its name could refer to another
        client's statement.
        """
        self.on_loss: list[Callable[[], object]] = []
        """Called when a connection breaks."""
        self.on_recovery: list[Callable[[], object]] = []
        """Called when the first connection opens after that. The data may have gone back."""
        self._losses = self._losses_recovered = 0
        # Shared memory, so that every worker of the node knows what one of them was refused.
        self._shortage_until = memoryview(mmap.mmap(-1, 8)).cast("d")
        self._parameters = connection_parameters(url)
        self.engine = _create_engine(
            self._parameters,
            isolation_level="AUTOCOMMIT",
            pool_size=pool_size - DEDICATED_CONNECTIONS,
            max_overflow=0,
            pool_timeout=5,
            pool_use_lifo=True,  # The connection that was used last has the most plans ready.
        )
        self._transactional = self.engine.execution_options(isolation_level="READ COMMITTED")
        event.listen(self.engine, "do_connect", self._connect_for_pool)
        event.listen(self.engine, "checkout", self._check_out)
        event.listen(self.engine, "invalidate", self._invalidated)
        event.listen(
            self.engine, "handle_error", lambda at: self.statement_failed(at.original_exception)
        )

    def run(
        self, statement: Executable, parameters: Mapping[str, object] | None = None
    ) -> Sequence[AnyRow]:
        """Run one statement, committed by itself, in one round trip."""
        with self.engine.connect() as connection:
            result = connection.execute(statement, parameters)
            return result.all() if result.returns_rows else []

    def reading(self) -> Session:
        """A session with no transaction, which saves its round trips. The caller closes it."""
        return Session(self.engine)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Use this session for every query in the block.

        If requests that each hold one connection all wait for a second, the pool runs out.
        """
        with Session(self._transactional, expire_on_commit=False) as session:
            with session.begin():
                yield session
            callbacks = session.info.get("after_commit", ())
        for callback in callbacks:
            try:
                callback()
            except Exception:  # Raising would make the caller take the commit to have failed.
                log.exception("Work after a commit failed")

    def connect(self, is_monitor: bool = False) -> WatchedConnection:
        """Open a psycopg connection in autocommit mode, outside the pool."""
        try:
            connection = self.watchdog.connect(self._parameters, is_monitor)
        except psycopg.OperationalError as error:
            if _NO_FREE_CONNECTION.search(str(error)):
                self._note_shortage()
            raise
        if self._losses_recovered < self._losses:
            self._losses_recovered = self._losses
            for callback in self.on_recovery:
                callback()
        return connection

    def connection_lost(self) -> None:
        """Whatever broke one connection has probably broken the idle ones, so all are replaced."""
        self._losses += 1
        for callback in self.on_loss:
            callback()

    def prepare_if_safe(self, connection: psycopg.Connection[Any]) -> None:
        """Let psycopg prepare the statements that it repeats, unless there may be a pooler."""
        connection.prepare_threshold = RUNS_BEFORE_PREPARING if self.has_own_sessions else None
        connection.prepared_max = MOST_PREPARED

    def statement_failed(self, error: BaseException) -> None:
        if isinstance(error, DiskFull):
            self._note_shortage()

    @property
    def is_short_of_resources(self) -> bool:
        return time.monotonic() < self._shortage_until[0]

    def _note_shortage(self) -> None:
        self._shortage_until[0] = time.monotonic() + SHORTAGE_SECONDS

    def _connect_for_pool(self, dialect: object, record: Any, *arguments: object) -> object:
        connection = self.connect()
        record.info["losses"] = self._losses
        return connection

    def _check_out(self, connection: Any, record: Any, proxy: object) -> None:
        if record.info["losses"] < self._losses:
            raise DisconnectionError  # The pool closes it, and then opens another in its place.
        self.prepare_if_safe(connection)

    def _invalidated(self, connection: object, record: object, error: object) -> None:
        if not isinstance(error, DisconnectionError):
            self.connection_lost()


def any_key_in(parameter: str, kind: type[TypeEngine[Any]] = Text) -> ColumnElement[Any]:
    """`ANY` of a short list of keys, for a statement that runs often.

    Postgres plans a statement anew each time if it can see the list's length. A subquery hides it.
    """
    keys = select(bindparam(parameter, type_=ARRAY(kind))).scalar_subquery()
    return any_(cast(keys, ARRAY(kind)))


def after_commit(session: Session, callback: Callable[[], object]) -> None:
    session.info.setdefault("after_commit", []).append(callback)
