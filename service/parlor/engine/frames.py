"""The frames of server-sent events. Their data is JSON that has already been encoded."""

from collections.abc import Iterable

_LINE_BREAK_ESCAPES = {char.encode(): b"\\u%04x" % ord(char) for char in "\x85\u2028\u2029"}
"""JSON allows these unescaped, but line readers such as httpx's split a frame at them."""


def numbered_frames(events: Iterable[tuple[int, bytes]]) -> bytes:
    """A frame for each pair of an id and its data."""
    frames = b"".join(map(b"id: %d\ndata: %b\n\n".__mod__, events))
    return frames if frames.isascii() else _escaped(frames)


def named_frame(data: bytes, name: bytes) -> bytes:
    """It has no id, so it does not change where a client resumes."""
    return b"event: %b\ndata: %b\n\n" % (name, data if data.isascii() else _escaped(data))


def _escaped(data: bytes) -> bytes:
    for line_break, escape in _LINE_BREAK_ESCAPES.items():
        data = data.replace(line_break, escape)
    return data
