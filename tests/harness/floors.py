"""Gammut's floor, where every seat may move at once."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from threading import Semaphore

import psycopg

from tests.harness.clients import eventually


def open_floor(server, seats):
    match, players = server.table("gammut", seats)
    return players[match["view"]["dealer"]].act(match, "to-business"), players


def one_card(player, match):
    return {"cards": player.read(match)["view"]["hand"][:1]}


def offer(player, match, key=None, **more):
    """A request, ready to be made."""
    return partial(player.attempt, match, "trade", one_card(player, match) | more, key=key)


def queued(server, match, *requests, meanwhile=lambda: None):
    """Their responses, once they have lined up in this order while the match's row was held.

    The first is then written alone, and the second leads the rest.
    """
    blocked = "SELECT pid FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
    sent, waits = Semaphore(0), []

    def trace(step, facts):
        if step == "http11.receive_response_headers.started":
            sent.release()

    with ThreadPoolExecutor(len(requests)) as pool, psycopg.connect(server.database_url) as gate:
        gate.execute("SELECT FROM matches WHERE id = %s FOR UPDATE", [match["id"]])
        for request in requests:
            waits.append(pool.submit(request, extensions={"trace": trace}))
            assert sent.acquire(timeout=10)
            eventually(lambda: server.sql(blocked, gate.info.backend_pid))
            server.anonymous.get(f"/v1/matches/{match['id']}")  # Its worker has read the request.
        meanwhile()
        gate.rollback()
        return [wait.result() for wait in waits]
