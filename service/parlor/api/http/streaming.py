"""Server-sent events, for any kind of stream."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from flask import Request, Response
from sqlalchemy.exc import SQLAlchemyError

from parlor.api.http.addresses import address_of
from parlor.api.http.inputs import invalid_request
from parlor.engine.frames import numbered_frames
from parlor.runtime.request_disconnects import on_disconnect
from parlor.runtime.streams import OpenStream, OpenStreams
from parlor.runtime.token_cache import Caller
from parlor.sdk import Refusal
from parlor.sdk.wire import publish

HEARTBEAT = b":\n\n"


def register_stream(
    streams: OpenStreams, request: Request, caller: Caller | None, cleanup: ExitStack
) -> OpenStream:
    """Count a stream or a long poll against its caller's limit, until `cleanup` is closed."""
    opened = streams.open(caller, address_of(request))
    cleanup.callback(streams.close, opened)
    cleanup.callback(on_disconnect(request.environ, opened.end))
    return opened


def resume_point(request: Request, after: int) -> int:
    """Last-Event-ID overrides `after`, because EventSource reconnects to its original URL."""
    header = request.headers.get("Last-Event-ID", "").strip()
    if header and not (header.isascii() and header.isdigit() and len(header) < 19):
        raise invalid_request([(("Last-Event-ID",), "Must be an event's id.")])
    return int(header) if header else after


def frame(value: object, event_id: int) -> bytes:
    return numbered_frames([(event_id, publish(value))])


def stream(
    opened: OpenStream, new_frames: Callable[[], bytes], cleanup: ExitStack, gzip: bool = False
) -> Response:
    """Send what `new_frames` returns, at once and then each time that the stream is woken.

    If it has more to send straight away, `new_frames` wakes the stream itself.
    """

    def chunks() -> Iterator[bytes]:
        yield b"retry: 1000\n\n"
        has_news = True
        while not opened.is_ended:
            if_no_frames = HEARTBEAT if opened.is_heartbeat_due else b""
            opened.is_heartbeat_due = False
            try:
                yield (has_news and new_frames()) or if_no_frames
            except (Refusal, SQLAlchemyError):
                return  # The client reconnects, and then either resumes or gets the error.
            has_news = opened.news.wait()

    headers = {"X-Accel-Buffering": "no", "Cache-Control": "no-store, no-transform"}
    if gzip:
        headers["Content-Encoding"] = "gzip"
    body = _Body(_gzipped(chunks()) if gzip else chunks(), cleanup.pop_all())
    return Response(
        body, headers=headers, content_type="text/event-stream", direct_passthrough=True
    )


class _Body:
    """A server calls `close` when the response ends, even if it never began to read it."""

    def __init__(self, chunks: Iterator[bytes], cleanup: ExitStack) -> None:
        self._chunks, self.close = chunks, cleanup.close

    def __iter__(self) -> Iterator[bytes]:
        return self._chunks


def _gzipped(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Each chunk is flushed at once. A Match mostly repeats the last, so it shrinks to little."""
    # 16 asks for gzip's framing. An 8 KB window holds a few frames, and keeps a stream near 50 KB.
    compressor = zlib.compressobj(wbits=16 + 13, memLevel=4)
    for chunk in filter(None, chunks):
        yield compressor.compress(chunk) + compressor.flush(zlib.Z_SYNC_FLUSH)
    yield compressor.flush()
