"""Writing to a client's socket.

A write may hand the core to its reader, such as nginx. So the replies and stream frames that one
commit gives rise to are all rendered first, and the event loop then writes them in a run.
"""

import logging
import socket
from contextlib import suppress

import gevent
from gevent.socket import socket as GeventSocket
from gevent.ssl import SSLSocket

log = logging.getLogger(__name__)

_queued: list["Sender"] = []


class ConnectionLost(OSError):
    """A write to the client has failed, or timed out."""


class Sender:
    """It holds one piece of data at most, so a slow reader makes its own response wait."""

    __slots__ = ("_client", "_has_failed", "_is_tls", "_slow_write", "_unsent")

    def __init__(self, client: GeventSocket) -> None:
        self._client, self._is_tls = client, isinstance(client, SSLSocket)
        self._unsent = b""
        self._slow_write: gevent.Greenlet[..., None] | None = None
        self._has_failed = False

    def send(self, data: bytes) -> None:
        """Queue the data, once whatever came before it has been written."""
        if self._unsent or self._has_failed:
            self.finish()
        if data:
            self._unsent = data
            if not _queued:
                gevent.get_hub().loop.run_callback(_write_queued)
            _queued.append(self)

    def finish(self) -> None:
        """Wait until everything has been written. Raises `ConnectionLost` if it can't be."""
        while self._unsent:
            if self._slow_write is None:
                gevent.sleep(0)
            else:
                self._slow_write.join()
        if self._has_failed:
            raise ConnectionLost

    def write_without_blocking(self) -> None:
        """Called by the event loop. What the socket has no room for is left to a greenlet."""
        if not self._is_tls:  # gevent's would wait, whatever the timeout.
            try:
                sent = self._client.send(self._unsent, timeout=0.0)  # type: ignore[call-arg]
                self._unsent = self._unsent[sent:]
            except OSError:
                pass  # If the socket is not merely full, the slow write meets the error again.
        if self._unsent:
            self._slow_write = gevent.spawn(self._write_the_rest)

    def _write_the_rest(self) -> None:
        try:
            self._client.sendall(self._unsent)
        except OSError as error:
            if isinstance(error, TimeoutError):
                log.info("Dropped a slow reader")
            self._has_failed = True
            with suppress(OSError):  # Whoever waits on this connection then finds it closed.
                self._client.shutdown(socket.SHUT_RDWR)
        finally:
            self._unsent, self._slow_write = b"", None


def _write_queued() -> None:
    senders = _queued.copy()
    _queued.clear()
    for sender in senders:
        sender.write_without_blocking()
