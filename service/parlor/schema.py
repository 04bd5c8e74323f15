"""The base of the service's own JSON shapes, and the pieces that many of them share."""

from collections.abc import Mapping
from types import NoneType
from typing import Annotated, Any, Generic, TypeVar, cast, get_args

from msgspec import Meta, Struct, defstruct

T = TypeVar("T")


class Shape(Struct, frozen=True, omit_defaults=True):
    """A field at its default is left out, so in a response the only default is None."""


class Page(Shape, Generic[T], frozen=True):
    """One page of a list."""

    items: tuple[T, ...]
    next: Annotated[str | None, Meta(description="The next page's `cursor`, if any.")] = None


Id = Annotated[str, Meta(min_length=1, max_length=64)]


def shape_of(name: str, doc: str, members: Mapping[str, Any]) -> type[Shape]:
    """A shape whose members depend on the installed features. One that may be None has that
    default, so that it is left out of the JSON."""
    fields: list[Any] = [
        (member, kind, None) if NoneType in get_args(kind) else (member, kind)
        for member, kind in members.items()
    ]
    namespace = {"__doc__": doc}
    shape = defstruct(
        name, fields, bases=(Shape,), module=__name__, namespace=namespace, kw_only=True
    )
    return cast(type[Shape], shape)
