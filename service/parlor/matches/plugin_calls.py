"""Calling a game's code, which may raise anything or never return."""

import atexit
import logging
import signal
import time
from collections.abc import Hashable
from contextvars import ContextVar

from parlor.errors import GameFailed
from parlor.sdk import Refusal
from parlor.sdk.game import AnyGame

log = logging.getLogger(__name__)

IN_PLUGIN = {"in_plugin": True}
"""The logging `extra` for an error that a game raised, whose text might quote a hidden card."""

CHECK_SECONDS = 0.25
SUSPENSION_SECONDS = 60

_current_call: ContextVar["plugin_errors | None"] = ContextVar("plugin_call", default=None)
_suspended_until: dict[Hashable, float] = {}
"""The calls that have run out of CPU time."""


class PluginTimeout(BaseException):
    """Not an `Exception`, so that a plugin's own `except Exception` doesn't swallow it."""


class plugin_errors:
    """Turns whatever a plugin raises in the block, refusals aside, into `GameFailed`.

    `call` names what is being asked, such as one seat's move in one match. If it runs out of CPU
    time, the same call fails at once for a minute, so that retrying it can't stall the process.
    """

    __slots__ = ("_call", "_game", "_token", "cpu_seconds")

    def __init__(self, game: AnyGame, *call: Hashable) -> None:
        self._game, self._call, self.cpu_seconds = game, call, 0.0

    def __enter__(self) -> None:
        if _suspended_until and _is_suspended((self._game.id, self._call)):
            raise GameFailed(self._game.id)
        self._token = _current_call.set(self)

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        _current_call.reset(self._token)
        if error is None:
            return
        if isinstance(error, PluginTimeout):
            _suspended_until[self._game.id, self._call] = time.monotonic() + SUSPENSION_SECONDS
        elif isinstance(error, Refusal | KeyboardInterrupt):
            return
        log.error("The game %s failed", self._game.id, exc_info=error, extra=IN_PLUGIN)
        raise GameFailed(self._game.id, error) from error


def _is_suspended(call: Hashable) -> bool:
    for over in [each for each, until in _suspended_until.items() if until < time.monotonic()]:
        del _suspended_until[over]
    return call in _suspended_until


def limit_plugin_cpu(seconds: float) -> None:
    """From now on, interrupt any `plugin_errors` block in this process that runs this long.

    One repeating timer serves all calls, so a call makes no system call. It counts CPU time, so a
    busy machine doesn't make an innocent plugin look slow.
    """

    def check(signal_number: int, frame: object) -> None:
        if call := _current_call.get():
            call.cpu_seconds += CHECK_SECONDS
            if call.cpu_seconds > seconds:
                raise PluginTimeout

    signal.signal(signal.SIGVTALRM, check)
    signal.setitimer(signal.ITIMER_VIRTUAL, CHECK_SECONDS, CHECK_SECONDS)
    # Python removes its handlers as it exits, and the signal would then kill the process.
    atexit.register(signal.setitimer, signal.ITIMER_VIRTUAL, 0)
