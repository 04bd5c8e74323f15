"""Values as JSON."""

import re
from functools import cache
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")

pack = msgspec.json.Encoder().encode
"""JSON for storage: every field is kept."""

# Inside a JSON string every quote is escaped, so only real members can match.
_NULL_MEMBER = re.compile(rb',"\w+":null')
_NULL_FIRST_MEMBER = re.compile(rb'\{"\w+":null,?')


def publish(value: object) -> bytes:
    """JSON for clients: a field that is None is left out."""
    data = pack(value)
    if b'":null' in data:
        return _NULL_FIRST_MEMBER.sub(b"{", _NULL_MEMBER.sub(b"", data))
    return data


def unpack(data: bytes | str | msgspec.Raw, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(kind)
