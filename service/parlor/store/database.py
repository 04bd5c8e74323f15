"""Connections."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from sqlalchemy import URL, Engine, Executable, Row, create_engine, event, make_url
from sqlalchemy.exc import InterfaceError, InternalError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeout
from sqlalchemy.orm import Session

from parlor.errors import CannotStart
from parlor.store.watchdog import Watchdog

AnyRow = Row[*tuple[Any, ...]]

OUTAGES = (OperationalError, InterfaceError, InternalError, PoolTimeout)
"""The database is down, busy or read-only, or has ended a session. No bug: try again."""

# A dead peer is noticed within seconds, not the kernel's hours.
_LINK = {
    "application_name": "parlor",
    "client_encoding": "utf8",
    "connect_timeout": 2,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 10,
    "keepalives_interval": 2,
}

# A frozen node must not keep its locks, and a commit must be on disk whatever the server's default.
_SESSION = """
SELECT set_config('idle_in_transaction_session_timeout', '5s', false),
       set_config('statement_timeout', '10s', false),
       set_config('jit', 'off', false),
       set_config('timezone', 'UTC', false),
       CASE current_setting('synchronous_commit')
           WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END
"""


def engine_for(url: str | URL, **options: Any) -> Engine:
    """Parameters are kept out of error messages, since they hold hidden cards."""
    try:
        parsed = make_url(url).set(drivername="postgresql+psycopg")
    except ValueError:  # Its text may quote the password.
        raise CannotStart("DATABASE_URL is not valid. Its port must be a number.") from None
    link = {name: value for name, value in _LINK.items() if name not in parsed.query}
    return create_engine(parsed, connect_args=link, hide_parameters=True, **options)


class Database:
    """Nothing connects until it is used, so it is safe to make before workers fork."""

    def __init__(self, url: str | URL, pool_size: int = 10) -> None:
        self.engine = engine_for(
            url, isolation_level="AUTOCOMMIT", pool_size=pool_size, max_overflow=0, pool_timeout=5
        )
        self.watchdog = Watchdog()
        event.listen(self.engine, "do_connect", self.watchdog.connect)
        event.listen(self.engine, "connect", _prepare)
        self._transactional = self.engine.execution_options(isolation_level="READ COMMITTED")

    def run(
        self, statement: Executable, parameters: Mapping[str, object] | None = None
    ) -> Sequence[AnyRow]:
        """One statement, committed by itself, in one round trip."""
        with self.engine.connect() as connection:
            result = connection.execute(statement, parameters)
            return result.all() if result.returns_rows else []

    def reading(self) -> Session:
        """For queries that need no transaction, and so none of its round trips. Close it."""
        return Session(self.engine)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """While you hold one, use it for every query: waiting on a second can drain the pool."""
        with Session(self._transactional, expire_on_commit=False) as session:
            with session.begin():
                yield session
            callbacks = session.info.get("after_commit", ())
        for callback in callbacks:
            callback()


def after_commit(session: Session, callback: Callable[[], object]) -> None:
    session.info.setdefault("after_commit", []).append(callback)


def _prepare(connection: Any, record: object) -> None:
    connection.execute(_SESSION)
