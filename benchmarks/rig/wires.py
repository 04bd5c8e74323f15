"""A light HTTP client: many kept-alive sockets on one selector, and no parsing but framing."""

import json
import re
import selectors
import socket
import time
from collections.abc import Callable

Answered = Callable[[int, bytes], None]

_LENGTH = re.compile(rb"Content-Length: (\d+)")
_LAST_VERSION = re.compile(rb'event: match\ndata: \{[^{]*?"version":(\d+)')


def request(method: str, path: str, token: str, body: object = None, key: str = "") -> bytes:
    data = b"" if body is None else json.dumps(body).encode()
    lines = [f"{method} {path} HTTP/1.1", "Host: parlor"]
    lines += [f"Authorization: Bearer {token}"] * bool(token)
    lines += [f"Idempotency-Key: {key}"] * bool(key)
    lines += ["Content-Type: application/json", f"Content-Length: {len(data)}"] * bool(data)
    return "\r\n".join([*lines, "", ""]).encode() + data


class Board:
    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()

    def connect(self, port: int, heard: Callable[[bytes], None]) -> socket.socket:
        link = socket.create_connection(("127.0.0.1", port))
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self._selector.register(link, selectors.EVENT_READ, heard)
        return link

    def run(self, done: Callable[[], object], seconds: float = 120) -> None:
        give_up = time.monotonic() + seconds
        while not done():
            if time.monotonic() > give_up:
                raise TimeoutError("The server did not answer in time.")
            for key, _ in self._selector.select(0.005):
                if data := key.fileobj.recv(65536):
                    key.data(data)
                else:
                    self._selector.unregister(key.fileobj)
                    key.fileobj.close()

    def close(self) -> None:
        for key in list(self._selector.get_map().values()):
            key.fileobj.close()
        self._selector.close()


class Wire:
    """One request at a time."""

    def __init__(self, board: Board, port: int) -> None:
        self._link = board.connect(port, self._heard)
        self._data = b""

    def send(self, message: bytes, answered: Answered) -> None:
        self._answered = answered
        self._link.sendall(message)

    def _heard(self, data: bytes) -> None:
        self._data = data = self._data + data
        head = data.find(b"\r\n\r\n") + 4
        length = _LENGTH.search(data, 0, head)
        if head > 3 and len(data) >= head + (int(length[1]) if length else 0):
            self._data = b""
            self._answered(int(data[9:12]), data[head:])


class Watch:
    """A match's stream. It keeps count of events, and the last Match's version and arrival."""

    def __init__(self, board: Board, port: int, match_id: str, token: str) -> None:
        self.version = self.events = 0
        self.arrived = 0.0
        self._rest = b""
        self.link = board.connect(port, self._heard)
        self.link.sendall(request("GET", f"/v1/matches/{match_id}/stream", token))

    def _heard(self, data: bytes) -> None:
        whole, end, self._rest = (self._rest + data).rpartition(b"\n\n")
        self.events += whole.count(b"\ndata: ") - whole.count(b"event: match\n")
        if end and (shown := _LAST_VERSION.match(whole, max(0, whole.rfind(b"event: match")))):
            self.version, self.arrived = int(shown[1]), time.perf_counter()
