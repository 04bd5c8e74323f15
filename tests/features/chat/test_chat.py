import json

import pytest
from click.testing import CliRunner

from parlor.cli import main
from tests.harness import refused
from tests.harness.apps import items
from tests.harness.clients import Client


def say(player, match, text, **options):
    return player.post(f"/v1/matches/{match['id']}/messages", {"text": text}, **options)


def heard(player, match):
    return [event["data"] for event in player.events(match) if event["type"] == "message"]


def test_a_message_is_an_event_that_no_clock_notices(server, other_server):
    match, (ada, bo) = server.table("anagrams", clock={"turn_seconds": 600})
    stored = "SELECT record::json->>'active_at', record::json->>'position' FROM matches WHERE id=%s"
    before, text = server.sql(stored, match["id"]), 'Hi <b>,"a":null\n\ndata: 🎲'
    with bo.on(other_server).stream(match, after=match["last_event_id"]) as stream:
        version = say(ada, match, f" {text} ", key="k").json()["version"]
        [event], _ = stream.through(version)
    assert (event["seat"], event["data"]) == (0, {"player_id": ada.id, "text": text})
    assert say(ada, match, text, key="k").json()["version"] == version
    assert server.sql(stored, match["id"]) == before
    assert [each["text"] for each in items(bo, f"/v1/matches/{match['id']}/messages")] == [text]


def test_a_blocked_player_is_muted_for_the_blocker_alone_and_the_replay_verifies(server):
    match, (ada, bo, cy) = server.table("anagrams", people=3)
    ada.ok("POST", "/v1/blocks", {"player_id": bo.id})
    say(bo, match, "Ha!")
    assert heard(ada, match) == [{"player_id": bo.id, "muted": True}]
    assert heard(bo, match) == heard(cy, match) == [{"player_id": bo.id, "text": "Ha!"}]
    assert items(ada, f"/v1/matches/{match['id']}/messages") == []
    bo.leave(match)
    assert refused(say(bo, match, "Still here")) == (409, "seat_left")
    cy.leave(match)
    assert say(cy, match, "Good game").status_code == 201

    replay = json.dumps(ada.ok("GET", f"/v1/matches/{match['id']}/replay"))
    assert "Ha!" not in replay
    assert CliRunner().invoke(main, ["verify", "-"], input=replay).exit_code == 0


def test_a_mute_goes_with_its_player_when_the_seats_close_up(server):
    lobby, (ada, bo, cy, di) = server.table("anagrams", people=4, seats=5)
    cy.ok("POST", "/v1/blocks", {"player_id": ada.id})
    say(ada, lobby, "Ha!")
    bo.leave(lobby)
    ada.ok("POST", f"/v1/matches/{lobby['id']}/start")
    assert di.read(lobby)["you"] == 2
    assert heard(cy, lobby) == [{"player_id": ada.id, "muted": True}]
    assert heard(di, lobby) == [{"player_id": ada.id, "text": "Ha!"}]


@pytest.mark.parametrize("text", ["", "  ", "x" * 501, "\x1b[2J"])
def test_a_message_must_be_short_plain_text(server, text):
    match, (ada,) = server.table("anagrams", people=1, seats=2)
    assert refused(say(ada, match, text)) == (422, "invalid_request")


def test_only_the_seated_talk_and_not_at_a_cancelled_table(server):
    lobby, (ada,) = server.table("anagrams", people=1, seats=2, visibility="public")
    assert refused(say(server.guest(), lobby, "Hello")) == (403, "not_seated")
    ada.ok("DELETE", f"/v1/matches/{lobby['id']}")
    assert refused(say(ada, lobby, "Hello")) == (409, "match_over")


def test_talk_is_throttled(strict_server):
    match, (ada, bo) = strict_server.table("anagrams")
    statuses = [say(ada, match, "Hurry up").status_code for _ in range(16)]
    assert (statuses[:10], 429 in statuses) == ([201] * 10, True)
    assert say(bo, match, "Patience").status_code == 201


def test_what_was_said_in_private_stays_private_when_the_lobby_turns_public(server, other_server):
    lobby, (ada, bo, cy) = server.table("anagrams", people=3, seats=4)
    path, nobody = f"/v1/matches/{lobby['id']}", Client(other_server.url)
    with bo.on(other_server).stream(lobby) as stream:  # So that the other node caches the steps.
        stream.through(say(ada, lobby, "Secret").json()["version"])
        ada.ok("PATCH", path, {"visibility": "public"})
        version = say(ada, lobby, "Open").json()["version"]
        with nobody.stream(lobby) as watched:
            assert "Secret" not in json.dumps(watched.through(version))
    bo.leave(lobby)
    stranger = server.guest()
    assert stranger.ok("POST", f"{path}/seats")["you"] == 1
    ada.ok("POST", f"{path}/start")
    ada.leave(lobby)
    stranger.leave(lobby)
    for reader in (nobody, stranger, ada, cy):
        was_there = reader in (ada, cy)
        assert ({"player_id": ada.id, "withheld": True} in heard(reader, lobby)) != was_there
        for part in ("events", "messages", "replay"):
            text = reader.get(f"{path}/{part}").text
            assert ("Secret" in text, "Open" in text) == (was_there, True), part
    assert "Secret" in ada.get("/v1/me/export").text
    replay = nobody.get(f"{path}/replay").content
    assert CliRunner().invoke(main, ["verify", "-"], input=replay).exit_code == 0


def test_a_lobby_has_one_limit_of_messages_and_a_match_in_play_one_for_each_player(server):
    lobby, (ada, bo) = server.table("anagrams", seats=3)
    earlier = """INSERT INTO messages (match_id, event_id, player_id)
                 SELECT %s, -n, %s FROM generate_series(1, 499) n"""
    server.sql(earlier, lobby["id"], ada.id)
    assert say(bo, lobby, "The last word").is_success
    assert refused(say(bo, lobby, "One more")) == (409, "too_many_messages")
    ada.ok("POST", f"/v1/matches/{lobby['id']}/start")
    assert say(bo, lobby, "Good luck").is_success
    assert say(ada, lobby, "And to you").is_success
    assert refused(say(ada, lobby, "One more")) == (409, "too_many_messages")
