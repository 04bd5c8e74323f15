"""Streams, clocks and bots under load. Name the scenes to run, or none for all but the soak."""

import resource
import sys
import time
from collections import Counter
from datetime import datetime
from itertools import pairwise

from benchmarks.rig import stage
from benchmarks.rig.anagrams import script
from benchmarks.rig.client import Connection, EventLoop, MatchStream, request
from benchmarks.rig.floor import Trader
from benchmarks.rig.shapes import Traffic
from parlor.store.embedded.cluster import Cluster
from tests.harness import Server, new_database
from tests.harness.servers import ROOT


def spread(seconds: list[float]) -> str:
    p50, p99, most = (stage.quantile(seconds, share) * 1000 for share in (0.5, 0.99, 1))
    return f"p50 {p50:.1f} ms, p99 {p99:.1f} ms, most {most:.1f} ms, of {len(seconds)}"


def timed(loop: EventLoop, connection: Connection, message: bytes) -> float:
    statuses: list[int] = []
    began = time.perf_counter()
    connection.send(message, lambda status, body: statuses.append(status))
    loop.run(lambda: statuses)
    assert statuses == [200], statuses
    return time.perf_counter() - began


def moves_alone(server: Server, loop: EventLoop, count: int = 300) -> list[float]:
    """One move at a time, in matches of their own."""
    pair, connection, times = [server.guest(), server.guest()], Connection(loop, server.port), []
    while len(times) < count:
        times += [timed(loop, connection, move) for move in script(server, pair, count).moves]
    return times


def delivery(cluster: Cluster) -> None:
    """From sending a move to its arrival on a stream at another node."""
    database, loop, times = new_database(cluster), EventLoop(), []
    with stage.parlor(database, 1) as one, stage.parlor(database, 1) as other:
        pair, connection = [one.guest(), one.guest()], Connection(loop, one.port)
        while len(times) < 2000:
            each = script(one, pair, 100)
            stream = MatchStream(loop, other.port, each.match_id, pair[1].token)
            loop.run(lambda w=stream: w.version)
            for version, move in enumerate(each.moves, each.first_version + 1):
                began = time.perf_counter()
                timed(loop, connection, move)
                loop.run(lambda w=stream, v=version: w.version == v)
                times.append(stream.arrived - began)
                time.sleep(0.002)
        loop.close()
    print("A move reaches another node's subscriber:", spread(times))


def idle(cluster: Cluster) -> None:
    """10,000 streams, both seats of 5,000 matches, held through two heartbeats."""
    loop = EventLoop()
    with stage.parlor(new_database(cluster), 1) as server:
        pairs = [[server.guest(), server.guest()] for _ in range(50)]
        matches = [(script(server, pair, 0), pair) for pair in pairs * 100]
        before, streams = stage.resident_bytes(server), []
        for each, pair in matches:
            streams += [MatchStream(loop, server.port, each.match_id, p.token) for p in pair]
            if len(streams) % 100 == 0:
                loop.run(lambda new=streams[-100:]: all(stream.version for stream in new))
        moves, health, until = [], [], time.monotonic() + 32
        connection = Connection(loop, server.port)
        while time.monotonic() < until:
            for move in script(server, pairs[0], 50).moves:
                moves.append(timed(loop, connection, move))
                health.append(timed(loop, connection, request("GET", "/readyz", "")))
        each_kb = (stage.resident_bytes(server) - before) / len(streams) / 1000
        still_open = sum(stream.link.fileno() >= 0 for stream in streams)
        loop.close()
    print(f"{still_open} idle streams: {each_kb:.1f} KB each")
    print(f"  moves: {spread(moves)}\n  readiness: {spread(health)}")


def spectators(cluster: Cluster) -> None:
    """1,000 watch a match that moves five times a second, beside another played flat out."""
    loop, spectator_loop = EventLoop(), EventLoop()
    with stage.parlor(new_database(cluster), 1) as server:
        print("Another match, with no spectators about:", spread(moves_alone(server, loop)))
        pair = [server.guest(), server.guest()]
        shown = script(server, pair, 40, visibility="public")
        streams = [
            MatchStream(spectator_loop, server.port, shown.match_id, "") for _ in range(1000)
        ]
        spectator_loop.run(lambda: all(stream.version for stream in streams))
        others = iter([move for _ in range(200) for move in script(server, pair, 100).moves])
        connection, shown_connection = Connection(loop, server.port), Connection(loop, server.port)
        beside = []
        for version, move in enumerate(shown.moves, shown.first_version + 1):
            until = time.monotonic() + 0.2
            shown_connection.send(move, lambda status, body: None)
            while time.monotonic() < until:
                beside.append(timed(loop, connection, next(others)))
            spectator_loop.run(lambda v=version: all(stream.version == v for stream in streams))
        loop.close()
        spectator_loop.close()
    print("Beside 1,000 spectators:", spread(beside))


def audience(cluster: Cluster) -> None:
    """The node's CPU for a move that 1,000 spectators watch."""
    loop = EventLoop()
    with stage.parlor(new_database(cluster), 1) as server:
        shown = script(server, [server.guest(), server.guest()], 100, visibility="public")
        streams = [MatchStream(loop, server.port, shown.match_id, "") for _ in range(1000)]
        loop.run(lambda: all(stream.version for stream in streams))
        connection, before = Connection(loop, server.port), stage.cpu_seconds(server.process.pid)
        for version, move in enumerate(shown.moves, shown.first_version + 1):
            timed(loop, connection, move)
            loop.run(lambda v=version: all(stream.version == v for stream in streams))
        used = stage.cpu_seconds(server.process.pid) - before
        loop.close()
    print(f"A move with 1,000 spectators: {used / len(shown.moves) * 1000:.1f} ms of CPU")


def clocks(cluster: Cluster) -> None:
    """How late timeouts fire on two nodes, with and without 20 bot matches at zero pause."""
    database, loop = new_database(cluster), EventLoop()
    with stage.parlor(database, 1, PARLOR_BOT_MATCHES=100) as one, stage.parlor(database, 1):
        ada, bo = one.guest(), one.guest()
        for bot_matches in (0, 20):
            for _ in range(bot_matches):
                ada.create("gammut", seats=10, bots=10, clock={"bot_seconds": 0})
            timed_ones = [script(one, [ada, bo], 0, clock={"turn_seconds": 1}) for _ in range(100)]
            moves = moves_alone(one, loop)
            time.sleep(6)
            late = []
            for each in timed_ones:
                events = ada.events({"id": each.match_id})
                at = [e["at"] for e in events if e["type"] in ("started", "timed_out")]
                seconds = [datetime.fromisoformat(moment).timestamp() for moment in at]
                late += [after - before - 1 for before, after in pairwise(seconds)]
            playing = "SELECT count(*) FROM matches WHERE status = 'playing' AND game = 'gammut'"
            [(running,)] = one.sql(playing)
            print(f"With {running} bot matches, timeouts are late by", spread(late), end="")
            print(f" (least {min(late) * 1000:.2f} ms)\n  a person's moves: {spread(moves)}")


def floor(cluster: Cluster) -> None:
    """Ten seats of Gammut trade flat out across two nodes, each with a stream, for 15 seconds."""
    database, loop = new_database(cluster), EventLoop()
    with stage.parlor(database, 1) as one, stage.parlor(database, 1) as other:
        match, players = one.table("gammut", 10)
        players[match["view"]["dealer"]].act(match, "to-business")
        ports = [(one, other)[seat % 2].port for seat in range(10)]
        traders = [Trader(loop, port, p, match) for port, p in zip(ports, players, strict=True)]
        began = time.perf_counter()
        for trader in traders:
            trader.trade()
        loop.run(lambda: time.perf_counter() > began + 15)
        outcomes = sum((trader.outcomes for trader in traders), Counter())
        loop.close()
    times = [each for trader in traders for each in trader.latencies]
    print(f"A ten-seat floor: {outcomes['ok'] / 15:.0f} actions/s, {spread(times)}; {outcomes}")


def restart(cluster: Cluster) -> None:
    """From starting `parlor serve` to its first ready answer, its own Postgres included."""
    times = []
    for _ in range(6):
        began = time.perf_counter()
        with Server(PARLOR_DATA_DIR=cluster.folder / "restart"):
            times.append(time.perf_counter() - began)
    print(f"First start {times[0]:.1f} s; restarts {min(times[1:]):.1f} to {max(times[1:]):.1f} s")


def soak(cluster: Cluster) -> None:
    """The live shape, with new matches all the while, for ten minutes."""
    with stage.site(cluster, ROOT, 2) as site:
        traffic, began, moves = Traffic(site), time.monotonic(), 0
        for minute in range(1, 11):
            while time.monotonic() < began + 60 * minute:
                moves += traffic.live()["moves"]
            megabytes = stage.resident_bytes(site.server) / 1e6
            print(f"Minute {minute}: {moves} moves, workers {megabytes:.0f} MB", flush=True)


SCENES = (delivery, idle, spectators, audience, clocks, floor, restart)

if __name__ == "__main__":
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    named = {scene.__name__: scene for scene in (*SCENES, soak)}
    for scene in [named[name] for name in sys.argv[1:]] or SCENES:
        with stage.postgres() as postgres:
            scene(postgres)
