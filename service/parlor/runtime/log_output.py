"""Writing log lines to standard error, without ever failing or blocking a request."""

import atexit
import os
import select
import stat
from collections import deque
from collections.abc import Callable

from gevent.monkey import get_original

MOST_QUEUED_BYTES = 2_000_000
_STDERR = 2
_BATCH_SECONDS = 0.02
_EXIT_WAIT_SECONDS = 1

_start_thread = get_original("_thread", "start_new_thread")
_new_lock = get_original("_thread", "allocate_lock")
_sleep = get_original("time", "sleep")


class LogOutput:
    """A file is written at once. A pipe, socket or terminal blocks while its reader is stalled,
    so a real thread writes to those. Lines that can't be written or queued are dropped, and
    `report_loss` makes the line that says how many, once writing works again.
    """

    def __init__(self, report_loss: Callable[[int], bytes]) -> None:
        self._report_loss = report_loss
        self._reset()
        os.register_at_fork(after_in_child=self._reset)
        atexit.register(self._wait_until_written)

    def _reset(self) -> None:
        """A forked process has no writer thread, and its parent writes what was queued."""
        self._is_file: bool | None = None
        self._queue: deque[bytes] = deque()
        self._bytes_added = self._bytes_taken = 0  # Two counts, so each thread changes only one.
        self._writing = _new_lock()
        """Held for as long as a writer thread runs."""
        self._lost_lines = 0
        self._ends_mid_line = False

    def write(self, *lines: bytes) -> None:
        if self._is_file is None:  # Not known sooner, since gunicorn's --daemon redirects it.
            self._is_file = stat.S_ISREG(os.fstat(_STDERR).st_mode)
        if self._is_file:
            self._write_now(b"".join(lines))
        elif self._bytes_added - self._bytes_taken > MOST_QUEUED_BYTES:
            self._lost_lines += len(lines)
        elif lines:
            self._queue.extend(lines)
            self._bytes_added += sum(map(len, lines))
            if self._writing.acquire(blocking=False):
                _start_thread(self._write_queued, ())

    def _write_queued(self) -> None:
        """Runs in the writer thread, which ends when nothing has been logged for a moment."""
        while True:
            while self._queue:
                # Up to PIPE_BUF bytes are written in one piece, so workers' lines don't mix.
                lines = self._queue.popleft()
                while self._queue and len(lines) + len(self._queue[0]) <= select.PIPE_BUF:
                    lines += self._queue.popleft()
                self._bytes_taken += len(lines)
                self._write_now(lines)
            _sleep(_BATCH_SECONDS)
            self._writing.release()
            if not (self._queue and self._writing.acquire(blocking=False)):
                return

    def _write_now(self, lines: bytes) -> None:
        unwritten, lost_before = lines, self._lost_lines
        if lost_before:
            unwritten = b"\n" * self._ends_mid_line + self._report_loss(lost_before) + lines
        try:
            while unwritten:
                written = os.write(_STDERR, unwritten)
                self._ends_mid_line = unwritten[written - 1 : written] != b"\n"
                unwritten = unwritten[written:]
            self._lost_lines -= lost_before
        except OSError:
            self._lost_lines += lines.count(b"\n")

    def _wait_until_written(self) -> None:
        if self._writing.acquire(timeout=_EXIT_WAIT_SECONDS):
            self._writing.release()
