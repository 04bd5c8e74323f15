"""Within a worker, one match's moves queue rather than collide."""

from collections import deque
from typing import Any

from gevent.event import Event


class Queues:
    """First come, first served. A match that nobody is changing costs nothing."""

    def __init__(self) -> None:
        self._waiting: dict[str, deque[Any]] = {}

    def enter(self, match_id: str) -> None:
        if match_id not in self._waiting:
            self._waiting[match_id] = deque()
            return
        turn = Event()
        self._waiting[match_id].append(turn)
        try:
            turn.wait()
        except BaseException:
            if turn.is_set():
                self.leave(match_id)
            else:
                self._waiting[match_id].remove(turn)
            raise

    def leave(self, match_id: str) -> None:
        if waiting := self._waiting[match_id]:
            waiting.popleft().set()
        else:
            del self._waiting[match_id]
