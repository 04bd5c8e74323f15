"""Real servers on real Postgres, and clients to play on them."""

from tests.harness.clients import Client, Stream, eventually, refused
from tests.harness.servers import Server, new_database, plugin_path

__all__ = ["Client", "Server", "Stream", "eventually", "new_database", "plugin_path", "refused"]
