import json

import pytest
from click.testing import CliRunner

from parlor.cli import main
from tests.features.chat.test_chat import say
from tests.harness import refused
from tests.harness.apps import Backend, all_move, items


def test_the_app_sees_a_match_in_play_exactly_as_a_spectator_does(server):
    app = Backend(server)
    ada, bo, cy, spectator = app.players(4)
    match = app.seat(ada, bo, cy, game="gammut", visibility="public")
    all_move(match, *[each for each in (ada, bo, cy) if each.moves(match)][:1])
    say(bo, match, "Hello")
    path = f"/v1/app/matches/{match['id']}"
    assert items(app, f"{path}/events") == spectator.events(match) != ada.events(match)
    assert [each["text"] for each in items(app, f"{path}/messages")] == ["Hello"]
    assert refused(app.get(f"{path}/replay")) == (409, "match_not_finished")


def test_the_app_lists_a_players_private_matches(server):
    app = Backend(server)
    ada, bo = app.players(2)
    ids = [app.seat(ada, bo)["id"], ada.create("anagrams")["id"]]
    listed = items(app, "/v1/app/matches", player_id=ada.id, limit=1)
    assert [each["id"] for each in listed] == ids[::-1]
    assert not any("you" in each or "invite_code" in each for each in listed)
    assert refused(app.post(f"/v1/app/matches/{ids[1]}/void")) == (409, "match_not_started")
    theirs = Backend(server).get("/v1/app/matches", params={"player_id": ada.id})
    assert refused(theirs) == (404, "player_not_found")


@pytest.mark.parametrize("is_finished", [False, True])
def test_a_void_match_has_no_winner_and_its_replay_verifies_and_steps(server, is_finished):
    app = Backend(server)
    ada, bo = app.players(2)
    match = all_move(app.seat(ada, bo), ada, bo)
    if is_finished:
        bo.leave(match)
    before, path = ada.read(match), f"/v1/app/matches/{match['id']}"
    voided = app.ok("POST", f"{path}/void")
    assert (voided["status"], voided["rated"]) == ("finished", False)
    assert (voided["result"]["reason"], voided["result"]["winners"]) == ("void", [])
    assert refused(app.post(f"{path}/void")) == (409, "already_void")

    replay = json.dumps(app.ok("GET", f"{path}/replay"))
    assert CliRunner().invoke(main, ["verify", "-"], input=replay).exit_code == 0
    steps = [ada.read(match, version=n) for n in range(1, voided["version"] + 1)]
    assert steps[-2]["view"] == before["view"]
    assert steps[-2].get("result") == before.get("result")
    assert (steps[0]["status"], steps[-1]["result"]) == ("playing", voided["result"])


def test_voiding_undoes_the_ratings(server):
    app = Backend(server)
    ada, bo = app.players(2)
    match = all_move(app.seat(ada, bo), ada, bo)
    bo.leave(match)

    def wins():
        return sum(each["wins"] for each in items(ada, f"/v1/players/{ada.id}/ratings"))

    assert wins() == 1
    app.ok("POST", f"/v1/app/matches/{match['id']}/void")
    assert wins() == 0
