"""gunicorn's gevent worker, taught to run a node."""

import logging
import socket
from contextlib import suppress
from typing import Any

import gevent
from gunicorn import glogging
from gunicorn.workers.base_async import AsyncWorker
from gunicorn.workers.ggevent import GeventWorker

SOCKET_SECONDS = 80
"""No read outlasts the keep-alive. A write that stalls this long drops a slow reader."""


class Worker(GeventWorker):  # type: ignore[misc]
    def run(self) -> None:
        self._idle: set[Any] = set()
        self.wsgi.extensions["parlor"].start()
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
        super().handle_request(listener_name, req, sock, addr)
        self._idle.add(sock)
        if not self.alive:
            raise StopIteration  # gunicorn's word for closing the connection.

    def handle_exit(self, sig: int, frame: object) -> None:
        super().handle_exit(sig, frame)
        gevent.spawn(self._drain)

    def _drain(self) -> None:
        """Requests under way finish. Streams and idle connections would outstay the grace."""
        self.wsgi.extensions["parlor"].lines.drain()
        while True:
            gevent.sleep(0.2)
            for client in list(self._idle):
                with suppress(OSError):
                    client.shutdown(socket.SHUT_RD)


class Logger(glogging.Logger):  # type: ignore[misc]
    """gunicorn's own messages join the JSON log."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.INFO
        self.error_log.setLevel(self.loglevel)
        self.error_log.propagate = True

    def access(self, *request: object) -> None:
        """The application logs its requests, with their ids."""
