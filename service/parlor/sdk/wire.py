"""Values as JSON."""

import re
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar

import msgspec
import msgspec.inspect as kinds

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


def body_of(move: object) -> bytes:
    """A move as a client posts it. A field named for a keyword, as `from_` is, loses its `_`."""
    data = publish(move)
    return publish(_as_posted(move)) if b'_":' in data else data


def _as_posted(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_as_posted(item) for item in value]
    if (names := field_names(value.__class__)) is not None:
        return {name.removesuffix("_"): _as_posted(getattr(value, name)) for name in names}
    return value


@cache
def field_names(kind: Any) -> tuple[str, ...] | None:
    """Those of a dataclass or a `Struct`. None for any other class."""
    if is_dataclass(kind):
        return tuple(each.name for each in fields(kind))
    return kind.__struct_fields__ if issubclass(kind, msgspec.Struct) else None


def move_from(body: Mapping[str, object], kind: type[T]) -> T:
    """The move that `body_of` gave this JSON for."""
    return from_published(body, kind)


def from_published(value: object, kind: type[T]) -> T:
    """Read back decoded JSON that `publish` or `body_of` wrote.

    They leave out a field that is None, so a missing `X | None` with no default is None.
    """
    return msgspec.convert(_completed(value, _type_info(kind)), kind, str_keys=True)  # type: ignore[arg-type]


_type_info = cache(kinds.type_info)


def _completed(value: Any, kind: kinds.Type) -> Any:
    """The JSON with each dataclass's fields under their Python names, and the Nones put back."""
    match kind, value:
        case kinds.Metadata(type=inner), _:
            return _completed(value, inner)
        case kinds.UnionType(types=choices), _:
            for choice in choices:
                value = _completed(value, choice)
        case kinds.VarTupleType(item_type=item), list() | tuple():
            return [_completed(each, item) for each in value]
        case kinds.TupleType(item_types=items), list() | tuple() if len(items) == len(value):
            return list(map(_completed, value, items))
        case kinds.DictType(value_type=item), Mapping():
            return {key: _completed(each, item) for key, each in value.items()}
        case kinds.DataclassType(fields=members) | kinds.StructType(fields=members), Mapping():
            completed = {}
            for member in members:
                key = member.name if member.name in value else member.name.removesuffix("_")
                if key in value:
                    completed[member.name] = _completed(value[key], member.type)
                elif member.required and _may_be_none(member.type):
                    completed[member.name] = None
            return completed
    return value


def _may_be_none(kind: kinds.Type) -> bool:
    if isinstance(kind, kinds.Metadata):
        return _may_be_none(kind.type)
    return isinstance(kind, kinds.UnionType) and kind.includes_none


def unpack(data: bytes | str | msgspec.Raw, kind: type[T]) -> T:
    value: T = _decoder(kind).decode(data)  # type: ignore[arg-type]
    return value


@cache
def _decoder(kind: Any) -> "msgspec.json.Decoder[Any]":
    return msgspec.json.Decoder(kind)
