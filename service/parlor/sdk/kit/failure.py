"""How the kit reports a broken game."""

from reprlib import repr as shortened

from parlor.sdk.wire import field_names


class Nonconformance(AssertionError):
    """`check` names the check that failed. The message says where, and how to mend it."""

    def __init__(self, check: str, detail: str) -> None:
        super().__init__(f"{check}: {detail}")
        self.check = check


def require(holds: object, check: str, detail: str) -> None:
    if not holds:
        raise Nonconformance(check, detail)


def member(game: object, name: str) -> str:
    """A method or fact of a game, as its author would search for it: `Bluff.view`."""
    return f"{type(game).__name__}.{name}"


def difference(one: object, other: object, place: str = "it") -> str:
    """Where two unequal values first differ: "View.dice is (1, 2) and then (2, 5)"."""
    kind: type = type(one)
    if type(one) is type(other):
        for name in field_names(kind) or ():
            first, second = getattr(one, name), getattr(other, name)
            if first != second:
                return difference(first, second, f"{type(one).__name__}.{name}")
    if isinstance(one, tuple | list) and isinstance(other, tuple | list):
        for first, second in zip(one, other, strict=False):
            if first != second and field_names(first.__class__):
                return difference(first, second, place)
    return f"{place} is {shortened(one)} and then {shortened(other)}"
