"""Moves that are queued for one match share a swap."""

from functools import partial

import pytest

from tests.harness import Server, refused
from tests.harness.floors import offer, open_floor, queued


@pytest.fixture
def node(other_server):
    """It has one worker, so all of a match's moves meet in one queue."""
    return other_server


def commits(node, match):
    """How many steps each commit held, since the match was read."""
    since = """SELECT count(*) FROM steps WHERE match_id = %s AND last_event_id > %s
               GROUP BY xmin::text ORDER BY min(last_event_id)"""
    return [count for (count,) in node.sql(since, match["id"], match["last_event_id"])]


def test_they_commit_together_and_each_has_its_own_reply_key_and_events(node, server):
    match, players = open_floor(node, 5)
    offers = [offer(player, match, key="k") for player in players]
    with players[0].on(server).stream(match, after=match["last_event_id"]) as stream:
        replies = [response.json() for response in queued(node, match, *offers)]
        heard, last = stream.through(match["version"] + 5)
    assert commits(node, match) == [1, 4]
    for seat, (reply, again) in enumerate(zip(replies, offers, strict=True)):
        assert (reply["you"], reply["version"]) == (seat, match["version"] + seat + 1)
        assert len(reply["view"]["offers"]) == seat + 1
        assert again().json()["events"] == reply["events"]
    assert heard == players[0].events(match, match["last_event_id"])
    assert [each["seat"] for each in last["view"]["offers"]] == [0, 1, 2, 3, 4]


def test_of_two_takers_in_one_queue_the_first_wins_and_the_other_holds_nobody_up(node):
    match, (ada, bo, cy, di, ed) = open_floor(node, 5)
    match = offer(ada, match)().json()
    [standing] = match["view"]["offers"]
    takes = [offer(player, match, offer=standing["id"]) for player in (cy, di)]
    _, won, lost, after = queued(node, match, offer(bo, match), *takes, offer(ed, match))
    assert (won.status_code, refused(lost), after.status_code) == (200, (409, "offer_gone"), 200)
    assert commits(node, match) == [1, 2]


def test_a_repeat_in_the_queue_has_no_second_effect(node):
    match, (ada, bo, cy, di) = open_floor(node, 4)
    earlier, twice = offer(cy, match, key="k"), offer(di, match, key="k")
    match = earlier().json()
    replies = queued(node, match, offer(ada, match), offer(bo, match), earlier, twice, twice)
    assert [each.status_code for each in replies] == [200] * 5
    repeats = [each.headers.get("Idempotent-Replayed") for each in replies]
    assert repeats == [None, None, "true", None, "true"]
    assert ada.read(match)["version"] == match["version"] + 3


def test_none_overtakes_a_step_that_changes_the_seats(node):
    match, (ada, bo, cy, di) = open_floor(node, 4)
    leave = partial(cy.send, "DELETE", f"/v1/matches/{match['id']}/seats/me")
    queued(node, match, offer(ada, match), offer(bo, match), leave, offer(di, match))
    steps = {event["version"]: event["seat"] for event in ada.events(match, match["last_event_id"])}
    assert list(steps.values())[:4] == [0, 1, 2, 3]


def test_turns_taken_in_one_swap_give_their_notices_in_order(node):
    match, players = node.table("anagrams")
    first, second = players[match["to_act"][0]], players[1 - match["to_act"][0]]
    draws = [partial(player.attempt, match, "draw") for player in (first, second) * 3]
    assert all(response.is_success for response in queued(node, match, *draws))
    assert commits(node, match) == [1, 5]
    notices = sorted(second.ok("GET", "/v1/inbox")["items"], key=lambda notice: notice["id"])
    notices = [notice for notice in notices if notice["type"] == "your_turn"]
    assert [notice["data"]["version"] - match["version"] for notice in notices] == [1, 3, 5]


def test_they_land_though_the_writers_connection_died_while_idle(database):
    """It has a database of its own, or the shared servers' writers would be cut off too."""
    cut = """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
             WHERE datname = current_database() AND starts_with(query, 'CALL swap_steps')"""
    with Server(database) as node:
        match, players = open_floor(node, 4)
        offers = [offer(player, match) for player in players]
        replies = queued(node, match, *offers, meanwhile=partial(node.sql, cut))
        assert [each.status_code for each in replies] == [200] * 4
        assert commits(node, match) == [1, 3]
