"""gunicorn's gevent worker, taught to run a node."""

import logging
import socket
from contextlib import suppress
from typing import Any

import gevent
from gunicorn import glogging
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

from parlor.logs import REQUEST_ID, write_line
from parlor.server.rejections import reject

SOCKET_SECONDS = 80
"""No read outlasts the keep-alive. A write that stalls this long drops a slow reader."""
UNSENT_BYTES = 65_536
"""The kernel would queue megabytes for a slow reader before a write stalled."""


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        self._idle: set[Any] = set()
        self.wsgi.extensions["parlor"].start()
        for listener in self.sockets:  # Connections inherit it.
            if listener.family != socket.AF_UNIX:
                listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, UNSENT_BYTES)
        super().run()

    def handle(self, listener: Any, client: Any, addr: Any) -> None:
        client.settimeout(SOCKET_SECONDS)
        self._idle.add(client)
        try:
            AsyncWorker.handle(self, listener, client, addr)
        finally:
            self._idle.discard(client)

    def handle_request(self, listener_name: Any, req: Any, sock: Any, addr: Any) -> None:
        self._idle.discard(sock)
        try:
            super().handle_request(listener_name, req, sock, addr)
        except TimeoutError:
            write_line("info", "Dropped a slow reader", request_id=REQUEST_ID.get())
            raise StopIteration from None
        self._idle.add(sock)
        if not self.alive:
            raise StopIteration  # gunicorn's word for closing the connection.

    def handle_error(self, req: Any, client: Any, addr: Any, exc: BaseException) -> None:
        reject(client, addr[0] if addr else None, exc)

    def handle_exit(self, sig: int, frame: object) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._drain)

    def _drain(self) -> None:
        """Requests under way finish. Streams and idle connections would outstay the grace."""
        self.wsgi.extensions["parlor"].lines.drain()
        while True:
            gevent.sleep(0.2)
            for client in list(self._idle):
                # On the socket itself, gevent would raise in its reader, which gunicorn logs.
                with suppress(OSError), client.dup() as twin:
                    twin.shutdown(socket.SHUT_RD)


class Logger(glogging.Logger):  # type: ignore[misc]
    """gunicorn's own messages join the JSON log."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.INFO
        self.error_log.setLevel(self.loglevel)
        self.error_log.propagate = True

    def access(self, *request: object) -> None:
        """The application logs its requests, with their ids."""
