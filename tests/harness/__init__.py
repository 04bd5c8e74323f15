"""Real servers on real Postgres, and clients to play on them."""

from tests.harness.clients import Client, Stream, eventually, refused
from tests.harness.playing import at_once, play_out
from tests.harness.servers import Server, new_database, plugin_path

__all__ = [
    "Client",
    "Server",
    "Stream",
    "at_once",
    "eventually",
    "new_database",
    "play_out",
    "plugin_path",
    "refused",
]
