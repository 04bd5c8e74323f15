"""How the kit reports a broken game."""


class Nonconformance(AssertionError):
    """`check` names the promise that was broken."""

    def __init__(self, check: str, detail: str) -> None:
        super().__init__(f"{check}: {detail}")
        self.check = check


def require(holds: object, check: str, detail: str) -> None:
    if not holds:
        raise Nonconformance(check, detail)
