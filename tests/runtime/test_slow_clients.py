"""Idle streams behind nginx, and clients that send or read too slowly.

The waits run side by side. IDLE_SECONDS=70 waits in earnest, with nginx's timeouts as they ship.
"""

import os
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from parlor.runtime.streams import HEARTBEAT_SECONDS
from tests.harness import Server, eventually, play_out
from tests.harness.nginx import SITE, Nginx
from tests.harness.operating import answer, connect, lay, log_lines, only
from tests.harness.servers import free_ports

IDLE_SECONDS = int(os.environ.get("IDLE_SECONDS", 0))
# Without the heartbeat, nginx would cut these streams.
PROXY_SECONDS = HEARTBEAT_SECONDS + 3


@pytest.fixture(scope="module")
def nginx(nodes):
    """The shipped site, and one that has nothing but `proxy_pass`."""
    upstream, bare_port = nodes[0].port, free_ports(1)
    timeout = "" if IDLE_SECONDS else f"proxy_read_timeout {PROXY_SECONDS}s;"
    site = SITE.read_text()
    assert "proxy_read_timeout 75s;" in site
    if timeout:
        site = site.replace("proxy_read_timeout 75s;", timeout)
    bare = f"""server {{
        listen 127.0.0.1:{bare_port}; {timeout}
        location / {{ proxy_pass http://127.0.0.1:{upstream}; }}
    }}"""
    with Nginx(upstream, site=site, tls=True, more_sites=bare) as nginx:
        nginx.urls = {"shipped": nginx.url, "bare": f"http://127.0.0.1:{bare_port}"}
        yield nginx


@pytest.fixture(scope="module", autouse=True)
def waits(nodes, stock, nginx):
    with ThreadPoolExecutor(5) as pool:
        yield {
            "headers": pool.submit(send_slowly, nodes[1], b"Accept:"),
            "body": pool.submit(send_slowly, nodes[1], b"Content-Length: 100\r\n\r\n"),
            "body, stock worker": pool.submit(send_slowly, stock, b"Content-Length: 100\r\n\r\n"),
            **{site: pool.submit(follow, nodes[0], nginx, site) for site in nginx.urls},
        }


def send_slowly(server, start):
    with connect(server) as connection:
        began = time.monotonic()
        connection.sendall(b"POST /v1/players HTTP/1.1\r\nHost: x\r\n" + start)
        for _ in range(9):
            connection.sendall(b" ")
            time.sleep(1)
        return answer(connection), time.monotonic() - began


def follow(server, nginx, site):
    """Two moves with a silence between. A buffered stream would hold them back until it ended."""
    match, players = server.table("toy")
    ticket = players[0].ok("POST", "/v1/stream-tickets")["ticket"]
    url = f"{nginx.urls[site]}/v1/matches/{match['id']}/stream?ticket={ticket}"
    with nginx.client.stream("GET", url) as response:
        lines = response.iter_lines()

        def until_shown(match):
            wanted = f"id: {match['last_event_id']}"
            heard = list(iter(lambda: next(lines), wanted))
            assert any(line.startswith("event: match") for line in lines), "The stream ended."
            return heard

        until_shown(match)
        match = lay(match, players)
        before = until_shown(match)
        time.sleep(IDLE_SECONDS or PROXY_SECONDS + 1)
        after = until_shown(lay(match, players))
    return ticket, before.count(":"), after.count(":")


def impatient(seconds):
    """The command for a server that lets a connection idle or stall only this long."""
    patch = "from gevent import monkey; monkey.patch_all()"
    limit = f"import parlor.runtime.request_limits as limits; limits.SOCKET_SECONDS = {seconds}"
    program = f"{patch}; {limit}; from parlor.cli import main; main()"
    return [sys.executable, "-c", program, "serve", "--port=0", "--workers=1"]


def test_an_idle_connection_is_closed_and_a_waiting_one_is_not(database, toy):
    with Server(database, command=impatient(1), **toy) as server:
        with connect(server) as silent, connect(server) as served:
            served.sendall(b"GET /healthz HTTP/1.1\r\nHost: x\r\n\r\n\r\n")
            assert server.guest().ok("GET", "/v1/inbox?wait=2")["items"] == []
            head = served.recv(1000)
            assert head.startswith(b"HTTP/1.1 200") and b"Connection: close" not in head
            assert (silent.recv(1), served.recv(1)) == (b"", b"")
        assert server.anonymous.get("/healthz").is_success


def test_a_slow_reader_is_dropped_with_little_queued_and_can_resume(database, tmp_path):
    games = only(tmp_path, bulky="tests.engine.faulty_games:Bulky")
    with Server(database, command=impatient(3), **games) as server, socket.socket() as reader:
        match, players = server.table("bulky")
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        reader.connect(("127.0.0.1", server.port))
        head = f"GET /v1/matches/{match['id']}/stream HTTP/1.1\r\nHost: x\r\n"
        head += "X-Request-Id: sleeper\r\n"
        reader.sendall(f"{head}Authorization: Bearer {players[0].token}\r\n\r\n".encode())
        eventually(lambda: "sleeper" in server.log)
        match = play_out(match, players)  # 6 MB of frames.
        eventually(lambda: "Dropped a slow reader" in server.log)
        queued = 0
        with suppress(ConnectionResetError):
            while data := reader.recv(65_536):
                queued += len(data)
        assert 0 < queued < 300_000
        with players[0].stream(match, after=1) as stream:
            events, _ = stream.through(match["version"])
        assert [event["id"] for event in events] == list(range(2, match["last_event_id"] + 1))


def test_the_shipped_site_passes_the_clients_address_and_hides_metrics(nginx, proxied):
    site = nginx.urls["shipped"]
    response = nginx.client.get(f"{site}/v1/games", headers={"X-Forwarded-For": "192.0.2.99"})
    ours = response.headers["X-Request-Id"]
    assert [e["address"] for e in log_lines(proxied) if e.get("request_id") == ours] == [
        "127.0.0.1"
    ]
    scrape = nginx.client.get(f"{site}/metrics", headers={"Authorization": "Bearer sesame"})
    assert scrape.status_code == 404


@pytest.mark.parametrize("part", ["headers", "body", "body, stock worker"])
def test_a_request_that_trickles_in_is_refused(waits, part):
    (status, _, problem), seconds = waits[part].result()
    assert (status, problem["code"]) == (408, "request_too_slow")
    assert seconds >= 9.9


@pytest.mark.parametrize("site", ["shipped", "bare"])
def test_a_stream_through_nginx_delivers_at_once_and_outlasts_a_silence(
    waits, nginx, proxied, site
):
    ticket, heartbeats_before, heartbeats_after = waits[site].result()
    assert heartbeats_before == 0
    assert heartbeats_after >= (IDLE_SECONDS or PROXY_SECONDS) // HEARTBEAT_SECONDS
    access = nginx.folder / "parlor.log"
    eventually(lambda: "/stream" in access.read_text())
    assert ticket not in access.read_text() + proxied.log
