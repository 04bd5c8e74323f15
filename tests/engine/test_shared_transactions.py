"""Steps that open, fill or finish different matches at the same moment share a transaction."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from threading import Semaphore

import psycopg
import pytest

from tests.harness import refused

MATCHES = "/v1/games/anagrams/matches"


@pytest.fixture
def node(other_server):
    """It has one worker, so all the steps meet."""
    return other_server


def guests(node, count):
    """Each has made a request, so that the worker has no token to look up."""
    players = [node.guest() for _ in range(count)]
    for player in players:
        player.ok("GET", "/v1/matches")
    return players


@contextmanager
def sent_together(node, requests):
    """Futures of their responses. The worker is paused until all have been sent."""
    sent, [worker] = Semaphore(0), node.workers

    def trace(step, facts):
        if step == "http11.receive_response_headers.started":
            sent.release()

    with ThreadPoolExecutor(len(requests)) as pool:
        worker.suspend()
        try:
            futures = [pool.submit(request, extensions={"trace": trace}) for request in requests]
            assert all(sent.acquire(timeout=10) for _ in requests)
        finally:
            worker.resume()
        yield futures


def together(node, requests):
    with sent_together(node, requests) as futures:
        return [future.result() for future in futures]


def joining(player, match):
    path = f"/v1/matches/{match['id']}/seats"
    return partial(player.post, path, {"invite_code": match["invite_code"]})


def last_commits(node, matches):
    """How many transactions wrote these matches' latest steps."""
    count = "SELECT count(DISTINCT xmin::text) FROM matches WHERE id = ANY(%s)"
    return node.sql(count, [match["id"] for match in matches])[0][0]


def test_matches_are_created_joined_and_rated_together(node):
    hosts, joiners = guests(node, 6), guests(node, 6)
    lobbies = [each.json() for each in together(node, [partial(h.post, MATCHES) for h in hosts])]
    assert [lobby["host_id"] for lobby in lobbies] == [host.id for host in hosts]
    assert last_commits(node, lobbies) < 6

    hosts[2].ok("POST", f"/v1/matches/{lobbies[2]['id']}/invitations", {"player_id": joiners[2].id})
    started = [each.json() for each in together(node, list(map(joining, joiners, lobbies)))]
    assert [(each["id"], each["you"]) for each in started] == [(each["id"], 1) for each in lobbies]
    assert last_commits(node, lobbies) < 6
    answers = "SELECT status FROM invitations WHERE match_id = %s"
    assert node.sql(answers, lobbies[2]["id"]) == [("accepted",)]

    for match, *players in zip(started, hosts, joiners, strict=True):
        for seat in (match["to_act"][0], 1 - match["to_act"][0]):
            players[seat].act(match, "draw")
    paths = [f"/v1/matches/{match['id']}/seats/me" for match in started]
    resigning = [partial(h.send, "DELETE", path) for h, path in zip(hosts, paths, strict=True)]
    assert {each.status_code for each in together(node, resigning)} == {204}
    assert last_commits(node, lobbies) < 6
    records = "SELECT wins, losses FROM ratings WHERE player_id = %s"
    for host, joiner, match in zip(hosts, joiners, started, strict=True):
        assert (node.sql(records, host.id), node.sql(records, joiner.id)) == ([(0, 1)], [(1, 0)])
        finished = joiner.ok("GET", "/v1/matches", params={"status": "finished"})["items"]
        assert [each["id"] for each in finished] == [match["id"]]


def test_one_refusal_is_nobody_elses_and_a_block_across_two_tables_stops_nobody(node):
    hosts, joiners = guests(node, 4), guests(node, 4)
    lobbies = [host.create("anagrams") for host in hosts]
    hosts[1].ok("POST", "/v1/blocks", {"player_id": joiners[1].id})
    hosts[2].ok("POST", "/v1/blocks", {"player_id": joiners[3].id})
    replies = together(node, list(map(joining, joiners, lobbies)))
    assert refused(replies.pop(1)) == (409, "kept_apart")
    assert [each.json()["version"] for each in replies] == [2, 2, 2]
    assert hosts[1].read(lobbies[1])["version"] == 1


def test_a_player_whose_lock_is_held_keeps_only_their_own_step_waiting(node):
    players = guests(node, 4)
    with psycopg.connect(node.database_url) as gate:
        gate.execute("SELECT pg_advisory_xact_lock(1, hashtext(%s))", [players[0].id])
        with sent_together(node, [partial(each.post, MATCHES) for each in players]) as futures:
            assert [future.result().status_code for future in futures[1:]] == [201] * 3
            assert not futures[0].done()
            gate.rollback()
            assert futures[0].result().status_code == 201


def test_a_key_that_is_sent_thrice_at_once_creates_one_match_and_leaves_no_other_row(node):
    ada, bo = guests(node, 2)
    create = partial(ada.post, MATCHES, key="once")
    *repeats, other = together(node, [create, create, create, partial(bo.post, MATCHES)])
    assert other.status_code == 201
    assert len({each.json()["id"] for each in repeats}) == 1
    assert sum("Idempotent-Replayed" in each.headers for each in repeats) == 2
    assert len(ada.ok("GET", "/v1/matches")["items"]) == 1
    assert node.sql("SELECT id FROM matches WHERE version = 0") == []
    assert refused(ada.post(MATCHES, {"seats": 3}, key="once")) == (422, "idempotency_key_reused")


def test_repeating_a_refused_step_does_not_keep_the_others_from_sharing(node):
    host, rude, *others = guests(node, 8)
    lobby = host.create("anagrams")
    rude.ok("POST", "/v1/blocks", {"player_id": host.id})
    assert refused(joining(rude, lobby)()) == (409, "kept_apart")
    again, *created = together(
        node, [joining(rude, lobby), *(partial(each.post, MATCHES) for each in others)]
    )
    assert refused(again) == (409, "kept_apart")
    assert last_commits(node, [each.json() for each in created]) < 6
