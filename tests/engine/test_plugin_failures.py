"""Plugins that raise, vanish or change under a running service."""

import time

import pytest

from tests.engine.faulty_games import SECRET
from tests.harness import Server, eventually, play_out, refused
from tests.harness.clients import route
from tests.harness.operating import complaints, lay, only, parlor

GAMES = "tests.engine.faulty_games"


@pytest.fixture(scope="module")
def house(migrated, tmp_path_factory):
    games = only(
        tmp_path_factory.mktemp("plugins"),
        missing="no_such_module:Game",
        unloadable=f"{GAMES}:Unloadable",
        bad_action=f"{GAMES}:BadAction",
        bad_view=f"{GAMES}:BadView",
        bad_timeout=f"{GAMES}:BadTimeout",
        bad_bot=f"{GAMES}:BadBot",
        endless_action=f"{GAMES}:EndlessAction",
        endless_bot=f"{GAMES}:EndlessBot",
        crashing_bot=f"{GAMES}:CrashingBot",
        mistyped=f"{GAMES}:Mistyped",
        bad_deadline=f"{GAMES}:BadDeadline",
        bad_terms=f"{GAMES}:BadTerms",
        hopeless=f"{GAMES}:Hopeless",
    )
    with Server(migrated(), workers=2, **games) as server:
        yield server
        assert SECRET not in server.log


def wait_until_put_off(server, match, until):
    later = "SELECT wake_at >= %s FROM matches WHERE id = %s"
    eventually(lambda: server.sql(later, until, match["id"])[0][0])


def test_one_that_fails_to_load_is_named_and_the_others_run(house):
    assert house.anonymous.ok("GET", "/readyz")["failed_games"] == ["missing", "unloadable"]
    assert len(complaints(house, "missing did not load from no_such_module:Game")) == 1
    assert len(complaints(house, "It needs a licence.")) == 1
    assert len(house.anonymous.ok("GET", "/v1/games")["items"]) == 11
    assert refused(house.guest().post("/v1/games/unloadable/matches")) == (404, "game_not_found")


def test_an_action_that_raises_changes_nothing(house):
    match, players = house.table("bad-action")
    response = players[0].attempt(match, "lay", {"card": 99})
    assert refused(response) == (500, "game_failed")
    assert SECRET not in response.text
    line, *again = complaints(house, "bad-action")
    assert len(again) <= 1  # A move that fails on a cached match is judged on a fresh one.
    assert line["request_id"] == response.headers["X-Request-Id"]
    assert line["error"].endswith("KeyError")
    assert refused(players[0].attempt(match, "lay", {"card": 98})) == (500, "game_failed")
    assert players[0].read(match)["version"] == match["version"]
    assert play_out(match, players)["status"] == "finished"


def test_an_action_that_never_returns_fails_and_no_worker_is_replaced(house):
    workers = [worker.pid for worker in house.workers]
    match, players = house.table("endless-action")
    for _ in range(6):
        assert refused(players[0].attempt(match, "lay", {"card": 99})) == (500, "game_failed")
    assert 1 <= len(complaints(house, "endless-action")) <= len(workers)  # Once in each, at most.
    assert play_out(*house.table("endless-action"))["status"] == "finished"
    assert [worker.pid for worker in house.workers] == workers


@pytest.mark.parametrize("game", ["endless-bot", "crashing-bot"])
def test_a_bot_that_never_answers_has_its_move_made_for_it(house, game):
    workers, ada = [worker.pid for worker in house.workers], house.guest()
    match = ada.create(game, seats=2, bots=2, clock={"bot_seconds": 0})
    assert play_out(*house.table("bad-action"))["status"] == "finished"
    ada.until(match, lambda now: now["status"] == "finished", seconds=60)
    kinds = [step["kind"] for step in ada.ok("GET", f"/v1/matches/{match['id']}/replay")["steps"]]
    assert kinds[:3] == ["start", "force", "move"]
    assert [worker.pid for worker in house.workers] == workers


def test_nothing_commits_that_cannot_be_read_back(house):
    match, players = house.table("mistyped", visibility="public")
    for card in (98, 99):
        assert refused(players[0].attempt(match, "lay", {"card": card})) == (500, "game_failed")
    assert players[0].read(match)["version"] == match["version"]
    play_out(match, players)
    [listed] = house.anonymous.ok("GET", "/v1/matches", params={"game": "mistyped"})["items"]
    assert listed["result"]["scores"] == [0.5, 0.5]


@pytest.mark.parametrize("people", [2, 3])
def test_a_deadline_that_cannot_be_shown_does_not_commit(house, people):
    match, players = house.table("bad-deadline", people, visibility="public")
    response = players[0].attempt(match, "lay", {"card": match["view"]["hand"][0]})
    assert house.anonymous.get("/v1/matches").status_code == 200
    assert refused(response) == (500, "game_failed")
    assert players[0].read(match)["version"] == match["version"]


def test_a_lobby_stores_only_teams_and_ratedness_that_can_be_read_back(house):
    ada = house.guest()
    assert ada.read(ada.create("bad-terms", seats=2))["rated"] is True
    assert refused(ada.post("/v1/games/bad-terms/matches", {"seats": 3})) == (500, "game_failed")


def test_one_damaged_row_fails_no_list(house):
    ada = house.guest()
    first, damaged, last = (ada.create("bad-bot") for _ in range(3))
    house.sql("UPDATE matches SET record = '{\"id\": 1}' WHERE id = %s", damaged["id"])
    page = ada.ok("GET", "/v1/matches", params={"mine": True, "limit": 2})
    rest = ada.ok("GET", "/v1/matches", params={"mine": True, "cursor": page["next"]})
    assert [each["id"] for each in page["items"] + rest["items"]] == [last["id"], first["id"]]
    assert refused(ada.get(route(damaged))) == (500, "match_unreadable")


def test_a_view_that_raises_costs_the_picture_of_that_step(house):
    match, players = house.table("bad-view")
    with players[1].stream(match) as stream:
        stream.through(match["version"])
        after = lay(match, players)
        assert (after["version"], after.get("view")) == (match["version"] + 1, None)
        events, pushed = stream.through(after["version"])
        assert ([event["type"] for event in events], pushed.get("view")) == (["laid"], None)
        assert refused(players[0].get(route(match))) == (500, "game_failed")
        mended = lay(after, players)
        assert stream.through(mended["version"])[1]["view"] == mended["view"]
    assert len(complaints(house, "bad-view")) == 3  # The reply, the stream and the GET.


def test_a_bot_that_raises_has_its_move_made_for_it(house):
    ada = house.guest()
    match = ada.create("bad-bot", seats=2, bots=2, clock={"bot_seconds": 0})
    ada.until(match, lambda now: now["status"] == "finished")
    steps = ada.ok("GET", f"/v1/matches/{match['id']}/replay")["steps"]
    assert [step["kind"] for step in steps] == ["start", *["force"] * 20]
    assert len(complaints(house, "The game bad-bot failed")) == 20


def test_a_timed_step_that_keeps_raising_is_tried_ever_more_seldom(house):
    clocked, players = house.table("bad-timeout", clock={"turn_seconds": 0.05})
    ada = house.guest()
    botted = ada.create("hopeless", seats=2, bots=2, clock={"bot_seconds": 0})

    def failures(player, match):
        return [event for event in player.events(match) if event["type"] == "step_failed"]

    for player, match, raises in [(players[0], clocked, 1), (ada, botted, 2)]:
        eventually(lambda player=player, match=match: len(failures(player, match)) == 2)
        times = house.sql("SELECT entry::json->>'at' FROM steps WHERE match_id = %s", match["id"])
        first, second = sorted(float(at) for (at,) in times)[-2:]
        assert second - first >= 5
        assert len(complaints(house, f"The game {match['game']} failed")) == 2 * raises
        wait_until_put_off(house, match, second + 9.9)
    assert lay(players[0].read(clocked), players)["to_act"] == [1]


def test_a_match_outlives_its_plugin_being_removed_upgraded_and_rolled_back(
    database, toy, tmp_path
):
    def install(games):
        server.stop()
        server.environ |= games
        server.start()

    with Server(database, **toy) as server:
        finished, players = server.table("toy")
        finished = players[0].read(play_out(finished, players))
        ada = players[0]
        match, clocked = [
            players[1].join(ada.create("toy", **body))
            for body in ({}, {"clock": {"turn_seconds": 3600}})
        ]
        match = ada.read(lay(match, players))
        lobby, events = ada.create("toy", visibility="public"), ada.events(match)
        replay = ada.ok("GET", f"/v1/matches/{finished['id']}/replay")

        install({"PYTHONPATH": "", "PARLOR_GAMES": "pit"})
        shared = f"/v1/matches/{match['id']}"
        for response in [
            *map(ada.get, [route(match), f"{route(match)}/moves", shared, f"{shared}/stream"]),
            players[1].attempt(match, "lay", {"card": 1}),
            ada.send("DELETE", f"{shared}/seats/me"),
            players[1].post(f"/v1/matches/{lobby['id']}/seats"),
            ada.post(f"/v1/matches/{lobby['id']}/bots"),
            ada.get(route(finished), params={"version": 3}),
        ]:
            assert refused(response) == (503, "game_unavailable"), response.url
            assert "toy" in response.json()["detail"]
            assert response.headers["Retry-After"] == "60"
        assert refused(server.guest().get(route(match))) == (404, "game_not_found")
        assert refused(ada.post(f"/v1/games/pit/matches/{match['id']}/lay")) == (404, "not_found")
        assert ada.events(match) == events
        assert len(ada.ok("GET", "/v1/matches?mine=true")["items"]) == 4
        assert ada.read(finished)["view"] == finished["view"]
        assert ada.ok("GET", f"/v1/matches/{finished['id']}/replay") == replay
        assert complaints(server, "") == []

        second_edition = only(tmp_path, toy=f"{GAMES}:ToyTwo")
        install(second_edition)
        assert ada.read(match) | {"server_time": ""} == match | {"server_time": ""}
        assert play_out(match, players)["status"] == "finished"
        download = ada.get(f"{shared}/replay")
        assert [each["rules_version"] for each in download.json()["editions"]] == [1, 2]
        assert ada.read(match, version=match["version"])["view"] == match["view"]
        (tmp_path / "replay.json").write_bytes(download.content)
        assert "Verified" in parlor("verify", tmp_path / "replay.json", **second_edition).stdout
        lay(ada.read(clocked), players)

        install(toy)
        assert refused(ada.get(route(clocked))) == (503, "game_unavailable")
        an_hour_late = "jsonb_set(record::jsonb, '{position,turn_ends}', to_jsonb(%s::float8))"
        server.sql(
            f"UPDATE matches SET wake_at = 0, record = {an_hour_late} WHERE id = %s",
            *(time.time() - 3600, clocked["id"]),
        )
        wait_until_put_off(server, clocked, time.time() + 250)
        assert len(complaints(server, clocked["id"])) == 1
