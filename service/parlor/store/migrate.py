"""Bringing the schema up to date."""

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, NullPool, text
from sqlalchemy.exc import OperationalError

from parlor.errors import CannotStart
from parlor.store.database import engine_for


def migrate(url: str | URL) -> None:
    """Nodes that start together take turns, and a failed migration leaves nothing behind."""
    try:
        with engine_for(url, poolclass=NullPool).begin() as connection:
            connection.execute(text("SELECT pg_advisory_xact_lock(0, 0)"))
            command.upgrade(alembic_config(connection), "head")
    except OperationalError as error:
        raise CannotStart(f"The database can't be used: {error.orig}") from None
    except CommandError as error:
        raise CannotStart(f"The database is from a later Parlor than this: {error}") from None


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "parlor_migrations:")
    return config
