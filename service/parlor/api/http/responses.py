"""JSON responses."""

from collections.abc import Iterable
from wsgiref.types import StartResponse

from flask import Response
from msgspec import Struct
from werkzeug.http import HTTP_STATUS_CODES

from parlor.api.http.conditions import etag
from parlor.engine.snapshot import Snapshot
from parlor.matches.record import Match, Person
from parlor.runtime.node import Node
from parlor.sdk.wire import publish

JSON = "application/json"
REPLAYED = "Idempotent-Replayed"

_STATUS_LINES = {status: f"{status} {words.upper()}" for status, words in HTTP_STATUS_CODES.items()}


class Reply(Struct):
    """A whole JSON body, or none. It costs less to send than a `Response`."""

    body: bytes
    status: int
    headers: list[tuple[str, str]] = []

    @classmethod
    def of(cls, value: object, status: int) -> "Reply":
        return cls(b"" if value is None else publish(value), status)

    def start(self, start_response: StartResponse) -> Iterable[bytes]:
        """Answer a WSGI request."""
        headers = self.headers.copy()
        if self.body:
            headers += ("Content-Type", JSON), ("Content-Length", str(len(self.body)))
        start_response(_STATUS_LINES[self.status], headers)
        return (self.body,)

    def as_response(self) -> Response:
        response = Response(self.body, self.status, self.headers, content_type=JSON)
        if not self.body:
            del response.headers["Content-Type"]
        return response


def reply(value: object, status: int = 200) -> Response:
    """For a route that goes on to set headers of its own."""
    return Reply.of(value, status).as_response()


def replayed(body: bytes, status: int) -> Reply:
    """The stored reply to a request that has been repeated."""
    return Reply(body, status, [(REPLAYED, "true")])


def match_reply(node: Node, snapshot: Snapshot, caller: object, status: int = 200) -> Reply:
    """A caller who is not a player, such as an app's backend, sees what a spectator does."""
    match = snapshot.match
    seat = match.admit(caller) if isinstance(caller, Person) else None
    headers = cache_headers(match, seat)
    if snapshot.repeated:
        headers.append((REPLAYED, "true"))
    return Reply(node.renderer.with_events(snapshot, seat), status, headers)


def cache_headers(match: Match, seat: int | None) -> list[tuple[str, str]]:
    """The ETag is for clients that send conditions themselves.

    No cache may store the reply: after a 304, a browser would hand the page the stored body, whose
    old `server_time` makes a countdown run long.
    """
    return [("ETag", etag(match, seat)), ("Cache-Control", "private, no-store")]
