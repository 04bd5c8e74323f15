"""The server's side of WSGI (PEP 3333), for one request."""

import time
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from wsgiref.handlers import format_date_time
from wsgiref.types import WSGIApplication, WSGIEnvironment

from parlor.runtime.worker.sender import Sender


class ResponseWriter:
    """The status line and headers leave in one packet with the body's first bytes."""

    def __init__(self, sender: Sender, environ: WSGIEnvironment, keep_alive: bool) -> None:
        self._sender, self._environ = sender, environ
        self._is_head_request = environ["REQUEST_METHOD"] == "HEAD"
        self._is_http_1_1 = environ["SERVER_PROTOCOL"] == "HTTP/1.1"
        self._keep_alive = keep_alive
        self._head = b""
        self._has_body, self._is_chunked = True, False
        self._bytes_owed: int | None = None
        """What is left of the Content-Length, if there is one."""
        self.has_sent = False

    def run(self, app: WSGIApplication) -> bool:
        """Returns whether the connection can carry another request."""
        body = app(self._environ, self._start_response)
        try:
            if self._has_body:
                for part in body:
                    self._write(part)
                    del part  # An idle stream would otherwise keep its last frame in memory.
                    if not self._has_body:  # A generator starts its response only once it runs.
                        break
            if self._is_chunked or not self.has_sent:
                self._send(b"0\r\n\r\n" if self._is_chunked else b"")
        finally:
            if close := getattr(body, "close", None):
                close()
        return self._keep_alive and not self._bytes_owed

    def _start_response(
        self, status: str, headers: list[tuple[str, str]], exc_info: Any = None
    ) -> Callable[[bytes], None]:
        if exc_info and self.has_sent:
            raise exc_info[1].with_traceback(exc_info[2])
        if not exc_info and (self._head or self.has_sent):
            raise RuntimeError("start_response was called twice.")
        head = "\r\n".join([f"HTTP/1.1 {status}", *map(": ".join, headers)])
        if not head.count("\r") == head.count("\n") == len(headers):
            raise ValueError("A response header holds a line break.")
        lowercase = head.lower()
        length = lowercase.partition("\ncontent-length: ")[2].partition("\r")[0]
        self._has_body = not self._is_head_request and status[:3] not in ("204", "304")
        self._bytes_owed = int(length) if self._has_body and length else None
        has_unknown_length = self._has_body and not length
        self._is_chunked = has_unknown_length and self._is_http_1_1
        if self._is_chunked:
            head += "\r\nTransfer-Encoding: chunked"
        elif has_unknown_length:
            self._keep_alive = False  # In HTTP/1.0, only closing can mark the body's end.
        date = "" if "\ndate: " in lowercase else _date_header(int(time.time()))
        if not self._keep_alive:
            head += "\r\nConnection: close"
        elif not self._is_http_1_1:  # In HTTP/1.1 it goes without saying.
            head += "\r\nConnection: keep-alive"
        self._head = f"{head}\r\n{date}\r\n".encode("latin-1")
        return self._write

    def _write(self, part: bytes) -> None:
        if self._bytes_owed is not None:
            part = part[: self._bytes_owed]
            self._bytes_owed -= len(part)
        if part and self._has_body:
            self._send(b"%x\r\n%b\r\n" % (len(part), part) if self._is_chunked else part)

    def _send(self, data: bytes) -> None:
        if not self.has_sent:
            if not self._head:
                raise RuntimeError("The application did not call start_response.")
            data, self._head, self.has_sent = self._head + data, b"", True
        self._sender.send(data)


@lru_cache(maxsize=1)
def _date_header(seconds: int) -> str:
    return f"Date: {format_date_time(seconds)}\r\n"
