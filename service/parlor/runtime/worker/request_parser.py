"""A connection's requests, parsed by llhttp and read whole, within their limits.

The event loop itself reads and parses the requests that have arrived, and only then wakes their
greenlets. The parser runs quicker over several in a row than between the rest of each one's work.
"""

import os
import re
import time
from collections import deque
from functools import lru_cache
from io import BytesIO
from socket import socket
from urllib.parse import unquote
from wsgiref.types import WSGIEnvironment

import gevent
from gevent.ssl import SSLSocket
from httptools import HttpParserError, HttpParserUpgrade, HttpRequestParser, parse_url
from msgspec import Struct

from parlor.runtime import request_limits as limits
from parlor.runtime.worker.sender import Sender
from parlor.wakeup import Wakeup

MOST_BYTES = 65_536
"""Of one request as it is sent, with its headers and chunk sizes."""

_READABLE = 1
_READ_BYTES = 16_384
_NOT_ASCII = re.compile(rb"[\x80-\xff]")


class Request(Struct):
    environ: WSGIEnvironment
    keep_alive: bool


class RequestReader:
    """The `on_` methods are the parser's callbacks."""

    def __init__(self, client: socket, sender: Sender, base_environ: WSGIEnvironment) -> None:
        self._client, self._sender, self._base_environ = client, sender, base_environ
        self._descriptor = client.fileno()
        self._is_tls = isinstance(client, SSLSocket)
        """A TLS read may have to wait for the rest of a record, which only a greenlet can do."""
        self._readable = gevent.get_hub().loop.io(self._descriptor, _READABLE)
        self._wakeup = Wakeup()
        self._is_waiting = self._is_closed = False
        self._parser = HttpRequestParser(self)
        self._complete: deque[Request] = deque()
        self._failure: BaseException | None = None
        # The rest describe the request that is arriving.
        self._environ: WSGIEnvironment = {}
        self._bytes_received, self._began_at = 0, 0.0
        self._in_request_line = False
        self._url = self._body = b""

    @property
    def is_mid_request(self) -> bool:
        return bool(self._environ)

    def read(self) -> Request | None:
        """The next request, or None once the client has closed the connection."""
        while not self._complete:
            if self._failure:
                raise self._failure
            if self._is_closed:
                if self._environ:
                    raise limits.cut_short()
                return None
            if self._environ:
                self._take(self._receive_more())
            else:
                self._receive_first()
        return self._complete.popleft()

    def close(self) -> None:
        self._readable.close()

    def _receive_first(self) -> None:
        """The watcher is left running between requests, because starting it is a system call."""
        self._is_waiting = True
        if not self._readable.active:  # type: ignore[attr-defined]
            self._readable.start(self._on_readable)
        self._wakeup.wait()
        if self._is_tls:
            self._take(self._client.recv(_READ_BYTES))

    def _on_readable(self) -> None:
        """Called by the event loop, so it must not wait."""
        if not self._is_waiting:  # A request is being served, and this would fire again and again.
            self._readable.stop()
            return
        try:
            if not self._is_tls:
                self._take(os.read(self._descriptor, _READ_BYTES))
        except BlockingIOError:
            return
        except Exception as error:
            self._failure = error
        self._is_waiting = False
        self._wakeup.set()

    def _receive_more(self) -> bytes:
        if self._bytes_received > MOST_BYTES:
            raise limits.body_too_large() if self._body else limits.headers_too_large()
        expects_continue = self._environ.pop("HTTP_EXPECT", "").lower() == "100-continue"
        if expects_continue and self._environ["SERVER_PROTOCOL"] == "HTTP/1.1":
            self._sender.send(b"HTTP/1.1 100 Continue\r\n\r\n")
        seconds_left = max(self._began_at + limits.REQUEST_SECONDS - time.monotonic(), 0.001)
        with gevent.Timeout(seconds_left, limits.too_slow()):
            return self._client.recv(_READ_BYTES)

    def _take(self, data: bytes) -> None:
        """Empty lines before a request are skipped, as RFC 9112 advises."""
        self._is_closed = not data
        if not self._environ:
            data, self._in_request_line = data.lstrip(b"\r\n"), True
        self._bytes_received += len(data)
        if self._in_request_line:
            self._in_request_line = b"\n" not in data
            data = data if data.isascii() else _with_escaped_first_line(data)
        self._feed(data)

    def _feed(self, data: bytes) -> None:
        try:
            self._parser.feed_data(data)
        except HttpParserUpgrade as upgrade:
            # Java and curl offer HTTP/2 this way. The parser stops before the body, so a new one
            # is given the request again, without the offer.
            kept = [b"%b: %b\r\n" % h for h in self._headers if h[0].lower() != b"upgrade"]
            protocol = self._environ["SERVER_PROTOCOL"].encode()
            line = b"%b %b %b\r\n" % (self._parser.get_method(), self._url, protocol)
            self._parser = HttpRequestParser(self)
            self._feed(b"".join([line, *kept, b"\r\n", data[upgrade.args[0] :]]))
        except HttpParserError as error:
            is_ours = isinstance(error.__context__, limits.Rejection)
            self._failure = error.__context__ if is_ours else limits.bad_request()

    def on_message_begin(self) -> None:
        self._environ = self._base_environ.copy()
        self._began_at = time.monotonic()
        self._url = self._body = b""
        self._headers: list[tuple[bytes, bytes]] = []

    def on_url(self, part: bytes) -> None:
        self._url += part
        if len(self._url) > limits.URL_BYTES:
            raise limits.url_too_long()

    def on_header(self, name: bytes, value: bytes) -> None:
        self._headers.append((name, value))

    def on_headers_complete(self) -> None:
        environ, url = self._environ, parse_url(self._url)
        if len(self._headers) > limits.MOST_HEADERS:
            raise limits.headers_too_large()
        for name, value in self._headers:
            if len(name) + len(value) > limits.HEADER_BYTES:
                raise limits.headers_too_large()
            if key := _environ_key(name):
                text = value.rstrip(b" \t").decode("latin-1")
                environ[key] = f"{environ[key]},{text}" if key in environ else text
        method, version = self._parser.get_method().decode(), self._parser.get_http_version()
        if version not in ("1.0", "1.1") or method == "CONNECT":
            raise limits.bad_request()
        environ["REQUEST_METHOD"], environ["SERVER_PROTOCOL"] = method, f"HTTP/{version}"
        limits.check_headers(environ)
        path = (url.path or b"/").decode("latin-1")
        environ["PATH_INFO"] = unquote(path, "latin-1") if "%" in path else path
        environ["QUERY_STRING"] = (url.query or b"").decode("latin-1")

    def on_body(self, part: bytes) -> None:
        self._body += part
        if len(self._body) > limits.BODY_BYTES:
            raise limits.body_too_large()

    def on_message_complete(self) -> None:
        if not self._parser.should_upgrade():
            self._environ["wsgi.input"] = BytesIO(self._body)
            self._complete.append(Request(self._environ, self._parser.should_keep_alive()))
            self._environ, self._headers, self._body, self._bytes_received = {}, [], b"", 0


def _with_escaped_first_line(data: bytes) -> bytes:
    """Some clients send a URL's UTF-8 without percent-encoding it, which llhttp refuses."""
    line, newline, rest = data.partition(b"\n")
    return _NOT_ASCII.sub(lambda byte: b"%%%02X" % ord(byte[0]), line) + newline + rest


@lru_cache(maxsize=128)
def _environ_key(name: bytes) -> str | None:
    """A name with an underscore could pass for one that a proxy sets, so it is dropped."""
    if b"_" in name:
        return None
    key = name.decode("latin-1").upper().replace("-", "_")
    return key if key in ("CONTENT_TYPE", "CONTENT_LENGTH") else f"HTTP_{key}"
