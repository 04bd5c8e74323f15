"""The moves that queue while one batch commits are decided and written together."""

import socket
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from functools import partial
from unittest.mock import MagicMock, Mock

import gevent
import pytest

from parlor.engine.group_commit import GroupCommit
from parlor.engine.queues import PendingStep
from parlor.errors import Unavailable
from parlor.matches.catalogue import Catalogue
from parlor.sdk import Illegal
from tests.harness import eventually, refused
from tests.harness.slow_commits import slow_commits

SLOW_SECONDS = 3


@pytest.fixture
def node(other_server):
    """It has one worker, so all moves meet in one queue."""
    return other_server


def move(match, players, action="draw", **body):
    return partial(players[match["to_act"][0]].attempt, match, action, body)


def behind_a_slow_batch(node, prepare_requests):
    """The responses to requests that are sent while the writer is busy with another match."""
    match, players = node.table("anagrams")
    asleep = "SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = %s"
    with slow_commits(node, match, SLOW_SECONDS), ThreadPoolExecutor() as pool:
        requests = prepare_requests()
        pool.submit(move(match, players))
        eventually(lambda: node.sql(asleep, "PgSleep"))
        return [wait.result() for wait in [pool.submit(request) for request in requests]]


def test_a_refused_move_does_not_keep_the_others_from_sharing_a_commit(node):
    first, refusing, last = (node.table("anagrams") for _ in range(3))
    requests = [move(*first), move(*refusing, "play-word", word="zzzz"), move(*last)]
    accepted, illegal, also_accepted = behind_a_slow_batch(node, lambda: requests)
    assert (accepted.status_code, also_accepted.status_code) == (200, 200)
    assert refused(illegal) == (422, "not_a_word")
    commits = "SELECT DISTINCT xmin::text FROM matches WHERE id = ANY(%s)"
    assert len(node.sql(commits, [first[0]["id"], last[0]["id"]])) == 1


@pytest.mark.parametrize(
    ("game", "people", "action", "status"),
    [("anagrams", 2, "draw", "playing"), ("anagram-solitaire", 1, "give-up", "finished")],
)
def test_a_move_in_time_stands_though_its_batch_begins_late(node, game, people, action, status):
    tables = []

    def prepare():
        tables.append(node.table(game, people, clock={"turn_seconds": SLOW_SECONDS - 0.5}))
        return [move(*tables[0], action)]

    [response] = behind_a_slow_batch(node, prepare)
    assert response.status_code == 200
    match, after = tables[0][0], response.json()
    assert (after["version"], after["status"]) == (match["version"] + 1, status)
    times = (after["updated_at"], match["deadline"], after["server_time"])
    judged_at, deadline, committed_by = map(datetime.fromisoformat, times)
    assert judged_at < deadline < committed_by


def test_a_batch_begins_while_answers_to_other_queries_keep_arriving():
    """psycopg waits for an answer through gevent's `select`, whose events go before all others."""
    group_commit = GroupCommit(Catalogue(), Mock(), MagicMock(), Mock(), Mock(), Mock())
    decide = Mock(return_value=None)
    reading, answering = socket.socketpair()
    answering.send(b"An answer that is always ready.")

    def read_for_ever():
        with gevent.get_hub().loop.io(reading.fileno(), 1) as readable:
            readable.priority = gevent.get_hub().loop.MAXPRI
            while True:
                gevent.get_hub().wait(readable)

    greenlets = [gevent.spawn(read_for_ever), gevent.spawn(group_commit.run)]
    try:
        gevent.with_timeout(5, group_commit.write, Mock(at=0), PendingStep(decide))
        decide.assert_called_once()
    finally:
        gevent.killall(greenlets)
        reading.close()
        answering.close()


def test_a_fault_in_the_loop_fails_its_batch_and_strands_no_request(monkeypatch):
    writer = Mock(**{"write.side_effect": ZeroDivisionError})
    queues = Mock(**{"waiting.return_value": []})
    group_commit = GroupCommit(Catalogue(), queues, writer, Mock(), Mock(), Mock())
    monkeypatch.setattr("parlor.engine.group_commit.swap_for", Mock())
    monkeypatch.setattr("parlor.engine.group_commit.needs_transaction", lambda change: False)
    loop = gevent.spawn(pytest.raises, ZeroDivisionError, group_commit.run)
    with pytest.raises(Unavailable, match="cut short"), gevent.Timeout(5):
        group_commit.write(Mock(), Mock(), Mock())
    loop.get(timeout=5)


def test_a_refused_move_is_judged_once_however_long_its_batch_gathers(monkeypatch):
    monkeypatch.setattr("parlor.engine.group_commit.LONGEST_WAIT_SECONDS", 60)
    group_commit = GroupCommit(Catalogue(), Mock(), MagicMock(), Mock(), Mock(), Mock())
    group_commit._in_flight = 5
    decides = [Mock(side_effect=Illegal("not_a_word", "No.")) for _ in range(5)]
    loop, requests = gevent.spawn(group_commit.run), []
    try:
        with gevent.Timeout(5):
            for decide in decides:
                assert not any(request.ready() for request in requests)
                requests.append(gevent.spawn(group_commit.write, Mock(at=0), PendingStep(decide)))
                while not decide.called:
                    gevent.sleep(0.001)
            assert [request.get() for request in requests] == [None] * 5
    finally:
        loop.kill()
    assert [decide.call_count for decide in decides] == [1] * 5
