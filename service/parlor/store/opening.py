"""The database that the settings name, ready for use."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from sqlalchemy import URL

from parlor.settings import Settings
from parlor.store.cluster import Cluster
from parlor.store.migrate import migrate


@contextmanager
def database_of(settings: Settings) -> Iterator[str | URL]:
    """Its URL, once it is migrated. A private cluster runs for as long as the block does."""
    given = settings.database_url
    with nullcontext(given) if given else Cluster(settings.data_folder).running() as url:
        migrate(url)
        yield url
