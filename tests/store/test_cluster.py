"""`parlor serve` with no DATABASE_URL."""

import os
import signal
import stat
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from parlor.store.embedded.cluster import Cluster
from tests.chaos.processes import kill_postgres, postmaster
from tests.harness import Server, eventually
from tests.harness.servers import PARLOR, ROOT


def test_acknowledged_moves_outlive_the_server_and_postgres(tmp_path):
    folder = tmp_path / "a folder" / ("deep" * 20)
    cluster, before = Cluster(folder), tmp_path.stat().st_mode
    with Server(PARLOR_DATA_DIR=folder, PARLOR_GAMES="anagrams") as server:
        match, players = server.table("anagrams")

        def draw_some(match):
            for _ in range(5):
                match = players[match["to_act"][0]].act(match, "draw")
            return match

        match, adopted = draw_some(match), postmaster(cluster)
        server.kill()
        server.start()
        assert postmaster(cluster) == adopted
        assert players[0].read(match)["version"] == match["version"]

        match = draw_some(match)
        kill_postgres(cluster)
        eventually(lambda: players[0].get(f"/v1/matches/{match['id']}").is_success, seconds=60)
        assert players[0].read(match)["version"] == match["version"]
        eventually(lambda: players[match["to_act"][0]].attempt(match, "draw").is_success)

        assert psutil.Process(postmaster(cluster)).net_connections("tcp") == []
        assert stat.S_IMODE(cluster.sockets.stat().st_mode) == 0o700
        os.killpg(server.process.pid, signal.SIGINT)  # As Ctrl-C does.
        assert server.process.wait(30) == 0
    assert not (folder / "postgres/postmaster.pid").exists()
    assert tmp_path.stat().st_mode == before


def test_gunicorn_alone_is_a_whole_node(tmp_path):
    command = [Path(sys.executable).parent / "gunicorn", "wsgi:app", "-b", "127.0.0.1:0", "-w", "1"]
    with Server(
        command=command, cwd=ROOT, PARLOR_DATA_DIR=tmp_path, PARLOR_GAMES="anagrams"
    ) as server:
        ada = server.guest()
        match = ada.create("anagrams", bots=2, clock={"bot_seconds": 0})
        ada.until(match, lambda now: now["version"] > 3)
    assert not (tmp_path / "postgres/postmaster.pid").exists()


def test_nodes_that_start_together_migrate_once(empty_database):
    url = empty_database.replace("postgresql://", "postgres://")
    servers = [Server(url, PARLOR_GAMES="pit").launch() for _ in range(3)]
    try:
        assert all(server.wait().guest().id for server in servers)
    finally:
        assert [server.stop(signal.SIGTERM) for server in servers] == [0, 0, 0]


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("DATABASE_URL", "sqlite:///parlor.db", "DATABASE_URL"),
        ("DATABASE_URL", "postgres:///none?host=/nonexistent", "database can't be used"),
    ],
)
def test_a_bad_setting_stops_the_start_and_says_why(name, value, said):
    environ = {**os.environ, "PARLOR_GAMES": "pit", name: value}
    run = subprocess.run([PARLOR, "serve", "--port=0"], env=environ, capture_output=True, text=True)
    assert run.returncode == 1
    assert said in run.stderr
    assert "Traceback" not in run.stderr
