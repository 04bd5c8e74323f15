"""HTTP requests to other servers, through the address guard and within a fixed time."""

import math
import ssl
import time
from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import gevent
import httpcore
from h2.exceptions import H2Error
from urllib3 import HTTPHeaderDict, Retry
from urllib3.exceptions import InvalidHeader
from urllib3.util import parse_url

from parlor.features.outbox.guard import AddressGuard
from parlor.sdk import Illegal

LOOK_UP_SECONDS = 5
CONNECT_SECONDS = 3
"""For each of the host's addresses."""
REQUEST_SECONDS = 20
"""For connecting, sending and reading the answer together."""
IDLE_SECONDS = 300
"""A connection that has been idle for longer is not used again, as a firewall may have cut it."""


class NoAnswer(Exception):
    """Its `code` is `private_target`, `unknown_host`, `connection_failed`, `tls_failed` or
    `timeout`."""

    def __init__(self, code: str) -> None:
        super().__init__(code)
        self.code = code


@dataclass(frozen=True)
class Answer:
    status: int
    headers: Mapping[str, str]
    body: bytes

    @property
    def retry_after(self) -> float | None:
        """The `Retry-After` header in seconds, whether it was a number or a date."""
        try:
            return Retry().parse_retry_after(self.headers.get("Retry-After", ""))
        except (InvalidHeader, ValueError, OverflowError):
            return None


class Connections:
    """Connections that stay open between requests. Redirects are not followed, and proxy
    variables, which would get around the guard, are ignored."""

    def __init__(self, addresses_of: Callable[[str], Sequence[str]], http2: bool = False) -> None:
        """With `http2` it speaks HTTP/2 alone, and concurrent requests share one connection."""
        self._new_pool = partial(
            httpcore.ConnectionPool,
            ssl_context=tls_context(),
            max_connections=None,
            keepalive_expiry=IDLE_SECONDS,
            http1=not http2,
            http2=http2,
            network_backend=_PinnedBackend(addresses_of),
        )
        self._shared = self._new_pool() if http2 else None
        self._idle: deque[tuple[httpcore.ConnectionPool, float]] = deque()
        """Each with the time of its last use, oldest first."""

    @classmethod
    def through(cls, guard: AddressGuard, http2: bool = False) -> "Connections":
        """The guard checks the host's addresses whenever a new connection is made."""
        return cls(partial(_permitted_addresses, guard), http2)

    def request(
        self,
        method: str,
        url: str,
        headers: Mapping[str, str],
        body: bytes | None = None,
        read: int = 0,
        seconds: float | None = None,
    ) -> Answer:
        """At most `read` bytes of the answer's body are read."""
        try:
            with gevent.Timeout(seconds or REQUEST_SECONDS, False):
                return self._request(method, url, headers, body, read)
        except (httpcore.NetworkError, httpcore.ProtocolError, H2Error, ValueError) as error:
            in_tls = isinstance(error.args[0] if error.args else None, ssl.SSLError)
            raise NoAnswer("tls_failed" if in_tls else "connection_failed") from None
        except httpcore.TimeoutException:
            pass
        raise NoAnswer("timeout")

    def close(self) -> None:
        """A later request opens a new connection."""
        if self._shared:
            self._shared.close()
        self._close_idle(since=math.inf)

    def _close_idle(self, since: float) -> None:
        while self._idle and self._idle[0][1] < since:
            self._idle.popleft()[0].close()

    @contextmanager
    def _pool(self) -> Iterator[httpcore.ConnectionPool]:
        """Over HTTP/1.1, each concurrent request gets a pool of its own.

        httpcore polls all of a pool's idle sockets as any request begins or ends, so with 50 in one
        pool, a request would cost several times as much.
        """
        if self._shared:
            yield self._shared
            return
        self._close_idle(since=time.monotonic() - IDLE_SECONDS)
        pool = self._idle.pop()[0] if self._idle else self._new_pool()
        try:
            yield pool
        finally:
            self._idle.append((pool, time.monotonic()))

    def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes | None, read: int
    ) -> Answer:
        parts = parse_url(url)
        host, port = (parts.host or "").strip("[]"), parts.port
        where = httpcore.URL(
            scheme=parts.scheme or "", host=host, port=port, target=parts.request_uri
        )
        sent = {"Host": parts.netloc or "", "User-Agent": "Parlor", **headers}
        with (
            self._pool() as pool,
            pool.stream(
                method,
                where,
                headers=list(sent.items()),
                content=body,
                extensions={
                    "timeout": dict.fromkeys(("connect", "read", "write"), REQUEST_SECONDS)
                },
            ) as response,
        ):
            content = b""
            for chunk in response.iter_stream() if read else ():
                content += chunk
                if len(content) >= read:
                    break
        received = [(n.decode("latin-1"), v.decode("latin-1")) for n, v in response.headers]
        return Answer(response.status, HTTPHeaderDict(received), content[:read])


@dataclass(frozen=True)
class Target:
    """A URL, with the addresses of its host that the guard permits. Use it for a short time."""

    url: str
    addresses: Sequence[str]

    @classmethod
    def resolve(cls, guard: AddressGuard, url: str) -> "Target":
        return cls(url, _permitted_addresses(guard, parse_url(url).host or ""))

    def request(
        self, method: str, headers: Mapping[str, str], body: bytes | None = None, read: int = 0
    ) -> Answer:
        """One request on a connection of its own. At most `read` bytes of the body are read."""
        with closing(Connections(lambda host: self.addresses)) as connections:
            return connections.request(method, self.url, headers, body, read)


class _PinnedBackend(httpcore.SyncBackend):
    """Connects to the addresses that were checked, so that the name is not resolved again."""

    def __init__(self, addresses_of: Callable[[str], Sequence[str]]) -> None:
        self._addresses_of = addresses_of

    def connect_tcp(self, host: str, port: int, *_: Any, **__: Any) -> httpcore.NetworkStream:
        for address in self._addresses_of(host):
            with suppress(httpcore.ConnectError, httpcore.ConnectTimeout):
                return super().connect_tcp(address, port, CONNECT_SECONDS)
        raise NoAnswer("connection_failed")


def _permitted_addresses(guard: AddressGuard, host: str) -> Sequence[str]:
    try:
        with gevent.Timeout(LOOK_UP_SECONDS, False):
            if addresses := guard.addresses(host):
                return addresses
    except Illegal as refusal:
        raise NoAnswer(refusal.code) from None
    raise NoAnswer("unknown_host")


@cache
def tls_context() -> ssl.SSLContext:
    """It is cached because loading the system's certificates takes tens of milliseconds."""
    return ssl.create_default_context()
