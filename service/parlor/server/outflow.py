"""A response on the wire. Its head leaves in one packet with its first bytes."""

import time
from functools import lru_cache
from socket import socket
from typing import Any
from wsgiref.handlers import format_date_time
from wsgiref.types import WSGIApplication, WSGIEnvironment


def respond(app: WSGIApplication, environ: WSGIEnvironment, client: socket, keep: bool) -> bool:
    """Serve one request. Returns whether the connection can take another."""
    started: list[Any] = []

    def start_response(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
        started[:] = status, headers

    body = app(environ, start_response)
    try:
        status, headers = started
        lines = "".join([f"{name}: {value}\r\n" for name, value in headers])
        bodiless = environ["REQUEST_METHOD"] == "HEAD" or status[:3] in ("204", "304")
        endless = not bodiless and "Content-Length: " not in lines
        chunked = endless and environ["SERVER_PROTOCOL"] == "HTTP/1.1"
        keep = keep and endless == chunked
        if chunked:
            lines += "Transfer-Encoding: chunked\r\n"
        lines += f"Date: {_date(int(time.time()))}\r\n"
        lines += "Connection: keep-alive\r\n" if keep else "Connection: close\r\n"
        unsent = f"HTTP/1.1 {status}\r\n{lines}\r\n".encode("latin-1")
        for part in () if bodiless else body:
            if part:
                _send(client, unsent + (b"%x\r\n%b\r\n" % (len(part), part) if chunked else part))
                unsent = b""
        if unsent or chunked:
            _send(client, unsent + (b"0\r\n\r\n" if chunked else b""))
        return keep
    finally:
        if close := getattr(body, "close", None):
            close()


def _send(client: socket, data: bytes) -> None:
    """One `send` nearly always does, and costs a third of gevent's `sendall`."""
    sent = client.send(data)
    if sent < len(data):
        client.sendall(data[sent:])


_date = lru_cache(maxsize=1)(format_date_time)
