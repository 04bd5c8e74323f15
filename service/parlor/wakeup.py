"""Waking one waiting greenlet, which every move does for its reply and for each of its streams."""

from gevent.hub import Waiter

_to_wake: list["Waiter[None]"] = []
"""One callback of the event loop wakes all of these."""


class Wakeup:
    """Like gevent's `Event`, but for a single waiter, and each `wait` clears it again."""

    __slots__ = ("_has_news", "_is_set", "_waiter")

    def __init__(self) -> None:
        self._is_set = self._has_news = False
        self._waiter: Waiter[None] | None = None

    def set(self, has_news: bool = True) -> None:
        """It never blocks. A stream is woken without news when it is time for a heartbeat."""
        self._is_set = True
        self._has_news |= has_news
        if waiter := self._waiter:
            self._waiter = None
            if not _to_wake:
                waiter.hub.loop.run_callback(_wake_all)
            _to_wake.append(waiter)

    def wait(self) -> bool:
        """Returns whether it has been set with news since the last wait."""
        if not self._is_set:
            self._waiter = Waiter()
            self._waiter.get()
        has_news, self._has_news, self._is_set = self._has_news, False, False
        return has_news


def _wake_all() -> None:
    waiters = _to_wake.copy()
    _to_wake.clear()
    for waiter in waiters:
        waiter.switch(None)
