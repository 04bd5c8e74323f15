"""Every operation and background job, timed on a small database and on a large one in turn.

See "Every route" in docs/benchmarks.md.
"""

import argparse
import random
import statistics
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import astuple
from datetime import UTC, datetime
from itertools import product
from pathlib import Path

import psycopg

from benchmarks.rig import stage
from benchmarks.rig.width import games, lists, tour
from benchmarks.rig.width.crowd import Crowd, Size, StandIns, fill
from benchmarks.rig.width.jobs import Jobs, sweeps
from benchmarks.rig.width.stopwatch import Stopwatch, Times
from parlor.store.embedded.cluster import Cluster
from tests.harness import Server, new_database
from tests.harness.apps import Receiver
from tests.harness.floors import offer, open_floor
from tests.harness.providers import Apple
from tests.harness.push import Fcm
from tests.harness.servers import GUNICORN

SMALL, LARGE = Size(1000, 2000, own=100), Size(100_000, 200_000, own=5000)
PARTS = ("routes", "games", "lists", "jobs", "history")
READS_OF_A_PAGE = 15
WARM_UP_ROUNDS = 12
"""Until then, a worker is still compiling its statements and preparing them on each connection."""
ENVIRON = stage.PRODUCTION | {"PARLOR_SANDBOX": "on", "PARLOR_BUDGET_SCALE": 1000}

Crowds = Mapping[str, Crowd]


def filled_database(
    cluster: Cluster, label: str, size: Size, stand_ins: StandIns, keep: bool
) -> str:
    """With `keep`, it is a copy of one that is filled once a day, since daily puzzles are dated."""
    name = "_".join(map(str, [label, *astuple(size), f"{datetime.now(UTC):%Y%m%d}"]))
    with psycopg.connect(cluster.url.render_as_string(), autocommit=True) as admin:
        if not admin.execute("SELECT 1 FROM pg_database WHERE datname = %s", [name]).fetchall():
            with Server(new_database(cluster)) as server:
                fill(server, size, stand_ins)
                [(filled,)] = server.sql("SELECT current_database()")
            admin.execute(f"ALTER DATABASE {filled} RENAME TO {name}")
        if keep:
            admin.execute(f"DROP DATABASE IF EXISTS {name}_copy")
            admin.execute(f"CREATE DATABASE {name}_copy TEMPLATE {name} STRATEGY FILE_COPY")
        admin.execute("CHECKPOINT")
    return cluster.url.set(database=name + "_copy" * keep).render_as_string()


def timed_node(database_url: str, job_log: Path) -> Server:
    command = [*GUNICORN[:-1], "--bind=127.0.0.1:0", "--workers=1"]
    command.append("benchmarks.rig.width.timed_node:app")
    return Server(database_url, command=command, JOB_TIMES=job_log, **ENVIRON)


def forget_throttles(crowd: Crowd) -> None:
    """The limits stay on, so that their queries are timed, but one address makes every request."""
    crowd.server.sql("DELETE FROM throttles WHERE key NOT LIKE 'earlier:%'")


def time_routes(crowds: Crowds, watch: Stopwatch, rounds: int, warm_up: int) -> None:
    for _, each_tour, crowd in product(range(warm_up), tour.TOURS, crowds.values()):
        each_tour(crowd, watch)
    for _, each_tour, (size, crowd) in product(range(rounds), tour.TOURS, crowds.items()):
        with watch.on(size):
            each_tour(crowd, watch)


def time_games(crowds: Crowds, watch: Stopwatch, rounds: int, seed: int) -> None:
    anyone = crowds["small"].server.anonymous
    for game in anyone.ok("GET", "/v1/games")["items"]:
        taken: dict[str, Counter[str]] = defaultdict(Counter)
        for number, (size, crowd) in product(range(rounds), crowds.items()):
            with watch.on(size):
                games.play(crowd.server, game["id"], seed + number, taken[size])
        for size, crowd in crowds.items():
            with watch.on(size):
                games.play_rare_actions(crowd.server, game["id"], taken[size])
            forget_throttles(crowd)


def time_lists(crowds: Crowds, watch: Stopwatch) -> None:
    for pages in zip(*(list(lists.pages(crowd)) for crowd in crowds.values()), strict=True):
        for _, (size, (description, read)) in product(
            range(READS_OF_A_PAGE), zip(crowds, pages, strict=True)
        ):
            with watch.on(size), watch.case(description):
                read()


def time_jobs(crowds: Crowds, logs: Path, rounds: int) -> None:
    times = Times()
    for size, crowd in crowds.items():
        forget_throttles(crowd)
        Jobs(crowd, size, logs / size, times).time_all(rounds)
    for tables in zip(*map(sweeps, crowds.values()), strict=True):
        for _, (size, (table, sweep)) in product(range(rounds), zip(crowds, tables, strict=True)):
            times.add(f"The expiry sweep: {table}", size, sweep())
    times.report("Background jobs")


def long_match(server: Server) -> None:
    """Two matches are timed in turn, so that the machine's changes of speed fall on both."""
    trades = []
    for steps in (0, 1980):
        match, players = open_floor(server, 3)
        trades.append(offer(players[0], match))
        for _ in range(steps):
            trades[-1]().raise_for_status()
    times = [[trade().raise_for_status().elapsed for trade in trades] for _ in range(40)]
    early, late = (
        statistics.median(each.total_seconds() for each in column) * 1000
        for column in zip(*times, strict=True)
    )
    print(f"\nAround a match's 20th step: {early:.2f} ms. Around its 2,000th: {late:.2f} ms.")


def export_and_delete(crowd: Crowd) -> None:
    export = crowd.busy.get("/v1/me/export").raise_for_status()
    with psycopg.connect(crowd.server.database_url, autocommit=True) as connection:
        began = time.perf_counter()
        crowd.busy.ok("DELETE", "/v1/me")
        left = "SELECT 1 FROM players WHERE id = %s"
        while connection.execute(left, [crowd.busy.id]).fetchall():
            assert time.perf_counter() < began + 600, crowd.server.errors
            time.sleep(0.05)
        took = time.perf_counter() - began
    print(
        f"A player with {crowd.size.own:,} matches: a {len(export.content) / 1e6:.0f} MB export in "
        f"{export.elapsed.total_seconds():.1f} s, deleted in {took:.1f} s."
    )


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=9, choices=range(1, 16), metavar="1 to 15")
    parser.add_argument("--cold", action="store_true", help="time the routes with no warm-up")
    parser.add_argument("--scale", type=float, default=1, help="of the large database")
    parser.add_argument("--seed", type=int, default=random.randrange(10**6))
    parser.add_argument("--only", nargs="*", choices=PARTS, default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder that keeps the filled databases")
    return parser.parse_args()


def main() -> None:
    given = arguments()
    scaled = (
        max(int(large * given.scale), small)
        for small, large in zip(astuple(SMALL), astuple(LARGE), strict=True)
    )
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="parlor-bench-")))
        cluster = Cluster(given.keep or folder)
        stack.enter_context(cluster.running())
        stand_ins = StandIns(*map(stack.enter_context, (Receiver(), Fcm(), Apple())))
        crowds = {}
        for name, size in {"small": SMALL, "large": Size(*scaled)}.items():
            url = filled_database(cluster, name, size, stand_ins, bool(given.keep))
            server = stack.enter_context(timed_node(url, folder / name))
            crowds[name] = Crowd(server, size, stand_ins, given.seed)
        print(f"Seed {given.seed}. The large database has {crowds['large'].size}.", flush=True)

        watch = Stopwatch(server.anonymous.ok("GET", "/openapi.json"))
        if "routes" in given.only:
            time_routes(crowds, watch, given.rounds, 0 if given.cold else WARM_UP_ROUNDS)
        if "games" in given.only:
            time_games(crowds, watch, given.rounds, given.seed)
        if "lists" in given.only:
            time_lists(crowds, watch)
        watch.times.report("Operations")
        if "jobs" in given.only:
            time_jobs(crowds, folder, given.rounds)
        if "history" in given.only:
            long_match(crowds["large"].server)
            export_and_delete(crowds["large"])
    if {"routes", "games", "lists"} <= set(given.only) and watch.not_reached:
        sys.exit(f"These operations were not reached: {', '.join(watch.not_reached)}")


if __name__ == "__main__":
    main()
