"""Logs: one JSON object a line, on standard error."""

import atexit
import logging
import os
import re
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import gevent
from gunicorn import glogging
from msgspec import Struct

from parlor.ids import guessable_id
from parlor.runtime.log_output import LogOutput
from parlor.sdk.wire import pack

REQUEST_ID = ContextVar("request_id", default="")
"""Of the request that this greenlet is serving, so that all its lines carry it."""

MOST_HELD_LINES = 64

_request_log = logging.getLogger("parlor.requests")

_VALID_REQUEST_ID = re.compile(r"[\w.-]{1,64}", re.ASCII)
_QUOTES_A_REQUEST = re.compile(
    r"(Invalid request from ip=\S*(?=: )|Error handling request).*", re.S
)


class _RequestLine(Struct, omit_defaults=True):
    time: datetime
    level: str
    message: str
    request_id: str
    method: str | None = None
    path: str | None = None
    status: int = 0
    ms: float | None = None
    address: str | None = None
    cause: str | None = None


_held_lines: list[_RequestLine] = []


def begin_request(given_id: str | None = None) -> str:
    """Set and return the request's id: the one that the client gave if it is valid."""
    request_id = given_id if given_id and _VALID_REQUEST_ID.fullmatch(given_id) else None
    REQUEST_ID.set(request_id := request_id or guessable_id())
    return request_id


def log_request(
    status: int,
    address: str | None,
    method: str | None = None,
    path: str | None = None,
    ms: float | None = None,
    cause: str | None = None,
) -> None:
    """Every request has a line, so it is written without making a `LogRecord` first.

    It is held until the event loop's next turn, so that a batch of moves has one write.
    """
    if not _request_log.isEnabledFor(logging.INFO):
        return
    if not _held_lines:
        gevent.get_hub().loop.run_callback(_write_held_lines)
    now, request_id = datetime.now(UTC), REQUEST_ID.get()
    _held_lines.append(
        _RequestLine(now, "info", "request", request_id, method, path, status, ms, address, cause)
    )
    if len(_held_lines) >= MOST_HELD_LINES:
        _write_held_lines()


def _write_held_lines() -> None:
    lines = [pack(line) + b"\n" for line in _held_lines]
    _held_lines.clear()
    _output.write(*lines)


def configure(whole_errors: bool = False) -> None:
    """`whole_errors` is for development, where an exception's text need not be kept secret."""
    logging.basicConfig(level=logging.WARNING, handlers=[JsonHandler(whole_errors)], force=True)
    logging.captureWarnings(True)
    logging.getLogger("parlor").setLevel(logging.INFO)
    # No line shows these, so they are not collected. The logging HOWTO documents each switch.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None


class JsonHandler(logging.Handler):
    """A record's `extra={"in_plugin": True}` marks an exception that a game raised."""

    def __init__(self, whole_errors: bool) -> None:
        super().__init__()
        self._whole_errors = whole_errors

    def emit(self, record: logging.LogRecord) -> None:
        try:
            self._write(record)
        except Exception:
            self.handleError(record)

    def _write(self, record: logging.LogRecord) -> None:
        request_id, error = REQUEST_ID.get(), record.exc_info and record.exc_info[1]
        facts: dict[str, object] = {"request_id": request_id} if request_id else {}
        facts["logger"] = record.name
        if error and not self._whole_errors:
            facts["error"] = _redacted_traceback(error, getattr(record, "in_plugin", False))
        message = record.getMessage().encode(errors="replace").decode()
        _write_held_lines()
        _output.write(_line(record.levelname.lower(), message, facts))
        if error and self._whole_errors:  # As plain text, for a person to read.
            _output.write("".join(traceback.format_exception(error)).encode(errors="replace"))


class GunicornLogger(glogging.Logger):  # type: ignore[misc]
    """Sends gunicorn's own messages to the JSON log."""

    def setup(self, cfg: Any) -> None:
        self.loglevel = logging.INFO
        self.error_log.setLevel(self.loglevel)
        self.error_log.propagate = True
        self.error_log.addFilter(_remove_request_text)


def _remove_request_text(record: logging.LogRecord) -> bool:
    """gunicorn's stock worker quotes a request that it can't serve, tokens included."""
    record.msg, record.args = _QUOTES_A_REQUEST.sub(r"\1", record.getMessage()), ()
    return True


def _redacted_traceback(error: BaseException, in_plugin: bool) -> str:
    """A plugin's message may quote a hand, and Postgres quotes rows after its first line."""
    text = "" if in_plugin else ": " + ascii(str(error).partition("\n")[0])
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__qualname__ + text


def _line(level: str, message: str, facts: dict[str, object]) -> bytes:
    return pack({"time": datetime.now(UTC), "level": level, "message": message, **facts}) + b"\n"


_output = LogOutput(lambda count: _line("warning", "Log lines were lost", {"count": count}))
atexit.register(_write_held_lines)
os.register_at_fork(after_in_child=_held_lines.clear)
