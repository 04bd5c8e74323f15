"""Values as JSON."""

import re
from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from keyword import iskeyword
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


def body_of(move: Any) -> bytes:
    """A move as a client posts it. A field named for a keyword, as `from_` is, loses its `_`."""
    return publish({key: getattr(move, name) for key, name in _keys_of(move.__class__)})


@cache
def _keys_of(kind: Any) -> list[tuple[str, str]]:
    return [(each.name.removesuffix("_"), each.name) for each in fields(kind)]


def move_from(body: Mapping[str, object], kind: type[T]) -> T:
    return msgspec.convert({f"{k}_" if iskeyword(k) else k: v for k, v in body.items()}, kind)


def unpack(data: bytes | str | msgspec.Raw, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(kind)
