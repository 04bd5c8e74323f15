from datetime import datetime
from itertools import pairwise

from tests.harness import Server, eventually


def seconds(text):
    return datetime.fromisoformat(text).timestamp()


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def test_timeouts_fire_once_and_never_early_on_two_nodes(server, other_server):
    match, (ada, _) = server.table("anagrams", clock={"turn_seconds": 0.2})
    with ada.on(other_server).stream(match) as stream:
        events = [data for name, _, data in stream if name != "match"]
    timeouts = of_type(events, "timed_out")
    first = match["to_act"][0] if match["version"] == 2 else timeouts[0]["seat"]
    assert [event["seat"] for event in timeouts] == [first, 1 - first] * 2 + [first]
    times = [seconds(e["at"]) for e in [*of_type(events, "started"), *timeouts]]
    assert all(later - earlier > 0.1999 for earlier, later in pairwise(times))
    assert of_type(events, "left")[0]["data"] == {"reason": "timed_out"}
    assert ada.read(match)["result"]["winners"] == [1 - first]


def test_a_move_and_its_timeout_never_both_count(server, other_server):
    match, players = server.table("anagrams", clock={"turn_seconds": 0.05})
    accepted = 0
    while match["status"] == "playing" and match["version"] < 60:
        accepted += players[match["to_act"][0]].on(other_server).attempt(match, "draw").is_success
        match = players[0].read(match)
    events = players[0].events(match)
    turns = [event["seat"] for event in of_type(events, "discarded")]
    assert len(turns) == accepted + len(of_type(events, "timed_out"))
    assert all(seat == (turns[0] + n) % 2 for n, seat in enumerate(turns))


def test_a_games_own_deadline_fires_with_no_request(server):
    match, _ = server.table("gammut", 3, options={"heat_seconds": 5})
    stored = "SELECT version FROM matches WHERE id = %s"
    eventually(lambda: server.sql(stored, match["id"])[0][0] > match["version"], seconds=40)


def test_a_bot_pauses_then_moves(server):
    match, (ada,) = server.table("anagrams", 1, bots=1, clock={"bot_seconds": 0.2})
    ada.until(match, lambda now: now["to_act"] == [0])
    mine = ada.act(match, "draw")
    ada.until(match, lambda now: now["version"] > mine["version"])
    theirs = ada.events(match, mine["last_event_id"])[0]
    assert seconds(theirs["at"]) - seconds(mine["events"][0]["at"]) >= 0.1


def test_bots_alone_play_to_the_end_while_the_host_watches(server):
    ada = server.guest()
    match = ada.create("anagrams", seats=3, bots=3, clock={"bot_seconds": 0})
    assert "you" not in match
    assert ada.until(match, lambda now: now["status"] == "finished", 60)["result"]["winners"]


def test_hasty_bots_go_to_the_narrow_lane_though_a_person_is_seated(server):
    match, (ada,) = server.table("gammut", 1, bots=9, clock={"bot_seconds": 0})
    if "to-business" in ada.read(match)["actions"]:
        ada.attempt(match, "to-business")
    eventually(lambda: server.sql("SELECT busy FROM matches WHERE id = %s", match["id"])[0][0])
    ada.leave(match)


def test_a_bot_takes_over_from_a_leaver(server):
    match, players = server.table("anagrams", 3, clock={"bot_seconds": 0})
    seat = match["to_act"][0]
    players[seat].leave(match)
    players[seat - 1].until(match, lambda now: now["to_act"] == [(seat + 1) % 3])


def test_an_outage_costs_one_turn_and_the_abandoned_end(database):
    idle = {"PARLOR_LOBBY_SECONDS": 3, "PARLOR_IDLE_SECONDS": 1.5, "PARLOR_GAMES": "anagrams"}
    with Server(database, **idle) as server:
        ada = server.guest()
        lobby = ada.create("anagrams")
        bots = ada.create("anagrams", bots=2, clock={"bot_seconds": 0.1})
        untimed, (bo, _) = server.table("anagrams")
        timed, (cy, _) = server.table("anagrams", clock={"turn_seconds": 0.5})
        server.kill()
        [(killed_at, version)] = server.sql(
            "SELECT extract(epoch FROM now())::float, version FROM matches WHERE id = %s",
            bots["id"],
        )
        eventually(lambda: server.sql("SELECT extract(epoch FROM now())")[0][0] > killed_at + 1.6)
        server.start()

        cy.until(timed, lambda now: now["status"] == "finished")
        times = [seconds(event["at"]) for event in of_type(cy.events(timed), "timed_out")]
        assert all(times[n + 1] - times[n] > 0.4999 for n in range(4))
        assert ada.read(lobby)["status"] == "cancelled"
        assert ada.read(bots)["version"] > version + 2
        result = bo.read(untimed)["result"]
        assert (result["reason"], result["winners"]) == ("abandoned", [1 - untimed["to_act"][0]])


def notice_types(player):
    return [notice["type"] for notice in player.ok("GET", "/v1/inbox")["items"]]


def test_players_are_told_before_and_when_a_match_expires(database):
    """The reminder is sent only in the last quarter of the time, so that must outlast a stall."""
    idle = {"PARLOR_LOBBY_SECONDS": 10, "PARLOR_IDLE_SECONDS": 10, "PARLOR_GAMES": "anagrams"}
    with Server(database, workers=2, **idle) as server:
        ada = server.guest()
        lobby = ada.create("anagrams")
        match, players = server.table("anagrams")
        waiting = players[1 - match["to_act"][0]]
        ended = waiting.until(match, lambda now: now["status"] == "finished")
        ada.until(lobby, lambda now: now["status"] == "cancelled")
        assert notice_types(ada) == ["expiring", "cancelled"]
        assert notice_types(waiting) == ["started", "expiring", "finished"]
        assert ended["seats"][match["to_act"][0]]["left_by"] == "timed_out"
        assert seconds(ended["updated_at"]) >= seconds(match["expires_at"])


def test_whoever_uses_up_their_bank_loses_on_time(server):
    match, players = server.table("anagrams", clock={"bank_seconds": 3, "increment_seconds": 60})
    first = match["to_act"][0]
    moved = players[first].act(match, "draw")
    assert 60 < moved["seats"][first]["time_left"] < 63
    assert 0 < moved["seats"][1 - first]["time_left"] <= 3
    ended = players[0].until(match, lambda now: now["status"] == "finished")
    assert (ended["result"]["reason"], ended["result"]["winners"]) == ("timed_out", [first])
    assert ended["seats"][1 - first]["left_by"] == "timed_out"
