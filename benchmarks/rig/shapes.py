"""Three shapes of traffic, all of two-seat Anagrams. Each method of `Traffic` times one pass."""

import json
import subprocess
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from ipaddress import IPv4Address
from itertools import count
from pathlib import Path

from benchmarks.rig import stage
from benchmarks.rig.client import Connection, EventLoop, MatchStream, Task, request

CLIENTS = 32
"""How many requests are in flight at once."""
COLD_MATCHES = 2000
WHOLE_MATCH_MOVES = 20
MOST_MOVES = 100
"""For one match. A game of Anagrams has more."""

_MATCHES = "/v1/games/anagrams/matches"
_addresses = (str(IPv4Address("198.18.0.0") + n % 2**17) for n in count())

Figures = dict[str, float]


@dataclass
class Player:
    """Each claims an address of their own, so that limits by address count as in real play."""

    address: str
    token: str = ""

    def request(self, method: str, path: str, body: object = None, key: str = "") -> bytes:
        return request(method, path, self.token, body, key, self.address)


@dataclass
class Match:
    players: list[Player] = field(default_factory=list)
    id: str = ""
    first_version: int = 0
    first_to_act: int = 0
    moves_made: int = 0
    streams: list[MatchStream] = field(default_factory=list)

    def move(self, seat: int, action: str, body: object) -> bytes:
        self.moves_made += 1
        path = f"{_MATCHES}/{self.id}/{action}"
        return self.players[seat].request("POST", path, body, str(uuid.uuid4()))


class Traffic:
    def __init__(self, site: stage.Site) -> None:
        self._site = site
        self._plans = _plans_by(site.python)
        self._cold_matches: list[Match] = []
        self._latencies: list[float] = []

    def live(self, moves: int = MOST_MOVES) -> Figures:
        """32 matches are played at once, with both seats on streams."""

        def play(match: Match, plan: list, seats: list[Connection]) -> Task:
            for seat, action, body in plan[:moves]:
                yield from self._timed(seats[seat], match.move(seat, action, body))

        matches = self._seeded_matches(CLIENTS)
        with closing(EventLoop()) as loop:
            for match in matches:
                self._open_streams(loop, match)
            loop.run(lambda: _delivered(matches))
            seats = [self._connections(loop, 2) for _ in matches]
            figures = self._measure(loop, map(play, matches, self._plans, seats), matches)
        self._check(matches)
        return figures

    def cold(self) -> Figures:
        """One move in each of 2,000 matches, with no streams.

        Every pass uses the same matches, until the shortest of them has no moves left.
        """

        def play(connection: Connection) -> Task:
            for number, match in queue:
                move = self._plans[number % CLIENTS][match.moves_made]
                yield from self._timed(connection, match.move(*move))

        shortest = min(map(len, self._plans))
        if not self._cold_matches or self._cold_matches[0].moves_made == shortest:
            self._cold_matches = self._seeded_matches(COLD_MATCHES)
        queue = enumerate(self._cold_matches)
        with closing(EventLoop()) as loop:
            figures = self._measure(loop, map(play, self._connections(loop)), [])
        self._check(self._cold_matches)
        return figures

    def whole(self, matches_each: int = 3) -> Figures:
        """Create, join, open two streams, draw 20 tiles and resign. All of it is timed."""

        def play(connection: Connection) -> Task:
            for match in queue:
                yield from _start(connection, match, {})
                self._open_streams(loop, match)
                seat = match.first_to_act
                for _ in range(WHOLE_MATCH_MOVES):
                    reply = yield from self._timed(connection, match.move(seat, "draw", {}))
                    seat = json.loads(reply)["to_act"][0]
                path = f"/v1/matches/{match.id}/seats/me"
                yield connection, match.players[0].request("DELETE", path)

        matches = [Match() for _ in range(CLIENTS * matches_each)]
        self._prepare(matches, _sign_up)
        queue = iter(matches)
        with closing(EventLoop()) as loop:
            tasks = map(play, self._connections(loop))
            figures = self._measure(loop, tasks, matches, other_steps=1)
        self._check(matches, other_steps=1)
        return figures

    def _seeded_matches(self, how_many: int) -> list[Match]:
        """Matches whose deals are those of the plans, in turn."""
        matches = [Match() for _ in range(how_many)]
        seeds = {id(match): f"{number % CLIENTS:064x}" for number, match in enumerate(matches)}
        self._prepare(matches, _sign_up)
        self._prepare(matches, lambda link, match: _start(link, match, {"seed": seeds[id(match)]}))
        return matches

    def _prepare(self, matches: list[Match], step: Callable[[Connection, Match], Task]) -> None:
        def work(connection: Connection, queue: Iterator[Match]) -> Task:
            for match in queue:
                yield from step(connection, match)

        queue = iter(matches)
        with closing(EventLoop()) as loop:
            loop.run_tasks(work(each, queue) for each in self._connections(loop, 16))

    def _connections(self, loop: EventLoop, how_many: int = CLIENTS) -> list[Connection]:
        return [Connection(loop, self._site.port) for _ in range(how_many)]

    def _open_streams(self, loop: EventLoop, match: Match) -> None:
        match.streams = [
            MatchStream(loop, self._site.port, match.id, player.token) for player in match.players
        ]

    def _timed(self, connection: Connection, move: bytes) -> Task:
        began = time.perf_counter()
        reply = yield connection, move
        self._latencies.append(time.perf_counter() - began)
        return reply

    def _measure(
        self, loop: EventLoop, tasks: Iterable[Task], followed: list[Match], other_steps: int = 0
    ) -> Figures:
        """The clock stops when every stream has its match's last step."""

        def play() -> list[float]:
            self._latencies = []
            loop.run_tasks(tasks)
            loop.run(lambda: _delivered(followed, other_steps))
            return self._latencies

        return stage.timed_pass(play, self._site.cpu_seconds)

    def _check(self, matches: Sequence[Match], other_steps: int = 0) -> None:
        """Every acknowledged move is in the log with its key, and every event reached each seat."""
        sql, ids = self._site.server.sql, [match.id for match in matches]
        of_each = "WHERE match_id = ANY(%s) GROUP BY match_id"
        steps = sql(f"SELECT match_id, count(*), max(last_event_id) FROM steps {of_each}", ids)
        logged = {match_id: counts for match_id, *counts in steps}
        keys = dict(sql(f"SELECT match_id, count(*) FROM idempotency_keys {of_each}", ids))
        for match in matches:
            step_count, event_count = logged[match.id]
            assert step_count == match.first_version + match.moves_made + other_steps, match
            assert keys[match.id] == match.moves_made, match
            assert all(stream.events == event_count for stream in match.streams), match


def _sign_up(connection: Connection, match: Match) -> Task:
    match.players = [Player(next(_addresses)), Player(next(_addresses))]
    for player in match.players:
        reply = yield connection, player.request("POST", "/v1/players", {"name": "Ada"})
        player.token = json.loads(reply)["token"]


def _start(connection: Connection, match: Match, terms: dict[str, object]) -> Task:
    host, guest = match.players
    lobby = json.loads((yield connection, host.request("POST", _MATCHES, terms)))
    path, code = f"/v1/matches/{lobby['id']}/seats", {"invite_code": lobby["invite_code"]}
    started = json.loads((yield connection, guest.request("POST", path, code)))
    match.id, match.first_version = started["id"], started["version"]
    match.first_to_act = started["to_act"][0]


def _delivered(matches: list[Match], other_steps: int = 0) -> bool:
    return all(
        stream.version == match.first_version + match.moves_made + other_steps
        for match in matches
        for stream in match.streams
    )


@cache
def _plans_by(python: Path) -> list[list]:
    """The moves to make for each seed from 0 to 31."""
    script = Path(__file__).with_name("anagrams_moves.py")
    command = [python, "-P", script, str(CLIENTS), str(MOST_MOVES)]
    return json.loads(subprocess.check_output(command))
