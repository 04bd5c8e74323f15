"""Real two-seat Anagrams, worked out beforehand and then played as fast as the server answers."""

import json
import time
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from benchmarks.rig.wires import Board, Watch, Wire, request
from parlor.sdk.kit import Scene
from parlor.sdk.wire import body_of
from parlor_words.anagrams import Anagrams
from tests.harness import Client, Server

GAME = Anagrams()


@dataclass
class Script:
    match_id: str
    players: Sequence[Client]
    first_version: int
    moves: list[tuple[int, str, bytes]]
    """Seat, action and request."""


def script(server: Server, players: Sequence[Client], most: int, **terms: object) -> Script:
    """A new match, and up to `most` moves that medium bots would make in it, short of the last.

    The seed is read from the database, so the server needs no sandbox.
    """
    lobby = players[0].create("anagrams", **terms)
    code = {"invite_code": lobby["invite_code"]}
    match = players[1].ok("POST", f"/v1/matches/{lobby['id']}/seats", code)
    [(seed,)] = server.sql("SELECT record::json ->> 'seed' FROM matches WHERE id = %s", match["id"])
    scene = Scene(GAME, bots=["medium"] * 2, seed=int(seed, 16))
    moves = []
    while len(moves) < most:
        seat = scene.position.to_act[0]
        move = scene.referee.bot_move(scene.position, seat)
        scene.play(seat, move)
        if scene.result:
            break
        action = GAME.action_for(move).name
        path = f"/v1/games/anagrams/matches/{match['id']}/{action}"
        body, key = json.loads(body_of(move)), str(uuid.uuid4())
        moves.append((seat, action, request("POST", path, players[seat].token, body, key)))
    return Script(match["id"], players, match["version"], moves)


class Lane:
    """Two players, each with a connection and a stream, who play matches one after another."""

    def __init__(self, board: Board, server: Server, players: Sequence[Client], moves: int) -> None:
        self.scripts: list[Script] = []
        while moves > 0:
            self.scripts.append(script(server, players, moves))
            moves -= len(self.scripts[-1].moves)
        self.watches = [
            (each, Watch(board, server.port, each.match_id, player.token))
            for each in self.scripts
            for player in players
        ]
        self._wires = [Wire(board, server.port) for _ in players]
        self._moves: Iterator[tuple[int, str, bytes]] = (m for s in self.scripts for m in s.moves)
        self.latencies: list[float] = []
        self.finished = False

    def play(self) -> None:
        if move := next(self._moves, None):
            self._sent = time.perf_counter()
            self._wires[move[0]].send(move[2], self._answered)
        else:
            self.finished = True

    def _answered(self, status: int, body: bytes) -> None:
        self.latencies.append(time.perf_counter() - self._sent)
        assert status == 200, body
        self.play()

    def subscribed(self) -> bool:
        return all(watch.version for _, watch in self.watches)

    def delivered(self) -> bool:
        return self.finished and all(
            watch.version == each.first_version + len(each.moves) for each, watch in self.watches
        )

    def check(self, server: Server) -> None:
        """Every acknowledged move is in the log with its key, and every event reached each seat."""
        for each, watch in self.watches:
            stored = server.sql(
                """SELECT count(*), max(last_event_id), (
                       SELECT count(*) FROM idempotency_keys
                       WHERE owner = ANY(%s) AND match_id = %s)
                   FROM steps WHERE match_id = %s""",
                *([player.id for player in each.players], each.match_id, each.match_id),
            )
            moves = len(each.moves)
            assert stored == [(each.first_version + moves, watch.events, moves)], stored

    def actions(self) -> Counter[str]:
        return Counter(action for each in self.scripts for _, action, _ in each.moves)
