"""A worker's long-lived objects, handed to whichever function asks for them by type.

A route, an effect or a job lists what it needs as annotated parameters, such as
`matches: MatchService`, and so depends on those objects and not on the whole node.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, get_type_hints

T = TypeVar("T")


class Services:
    """Holds one instance of each class."""

    def __init__(self) -> None:
        self._by_class: dict[object, Any] = {}
        self._bound: dict[object, Callable[..., Any]] = {}

    def __getitem__(self, kind: type[T]) -> T:
        instance: T = self._by_class[kind]
        return instance

    def add(self, instance: T) -> T:
        self._by_class[type(instance)] = instance
        return instance

    def build(self, kind: type[T]) -> T:
        """Construct the class from the services that its `__init__` asks for, and add it."""
        return self.add(kind(**self._arguments_for(kind.__init__)))

    def bind(self, function: Callable[..., T]) -> Callable[..., T]:
        """The function with its services filled in. Its other parameters must come first."""
        if function not in self._bound:
            self._bound[function] = partial(function, **self._arguments_for(function))
        return self._bound[function]

    def _arguments_for(self, function: Callable[..., object]) -> dict[str, Any]:
        wanted = get_type_hints(function)
        wanted.pop("return", None)
        return {name: self[kind] for name, kind in wanted.items() if kind in self._by_class}
