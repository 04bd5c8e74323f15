import hashlib

import pytest

from tests.harness import refused
from tests.harness.clients import route


def mover(match, players):
    return players[match["to_act"][0]]


def test_a_match_waits_then_starts_with_its_last_seat(server):
    ada, bo = server.guest("Ada"), server.guest("  Bo ")
    lobby = ada.create("anagrams")
    assert (lobby["status"], lobby["version"], lobby["you"]) == ("waiting", 1, 0)
    assert "view" not in lobby
    assert refused(ada.attempt(lobby, "draw")) == (409, "match_not_started")

    code = lobby["invite_code"].lower()
    match = bo.ok("POST", "/v1/join", {"invite_code": f" {code[:4]}-{code[4:]} "})
    assert (match["status"], match["version"], match["you"]) == ("playing", 2, 1)
    assert [seat["name"] for seat in match["seats"]] == ["Ada", "Bo"]
    assert set(match["view"]) >= {"hand", "pool", "kitty_count", "words"}
    assert "seed" not in match
    late = server.guest().post("/v1/join", {"invite_code": code})
    assert refused(late) == (409, "match_full")


def test_a_move_answers_with_the_match_and_its_events(server):
    match, players = server.table("anagrams")
    after = mover(match, players).act(match, "draw")
    assert after["version"] == match["version"] + 1
    assert after["to_act"] != match["to_act"]
    assert after["events"][-1]["id"] == after["last_event_id"]
    assert refused(mover(match, players).attempt(match, "draw")) == (409, "not_your_turn")


def test_everyone_gets_every_event_less_the_private_parts(server):
    match, players = server.table("anagrams", visibility="public")
    drawer = mover(match, players)
    drawn = drawer.act(match, "draw")["view"]["hand"]
    own, public = drawer.events(match), server.anonymous.events(match)
    assert [e["id"] for e in own] == [e["id"] for e in public] == list(range(1, len(own) + 1))
    assert drawn in own[-1]["data"].values()
    assert len(public[-1]["data"]) < len(own[-1]["data"])
    watched = server.guest().read(match)
    assert not {"you", "invite_code"} & set(watched)
    assert "hand" not in watched["view"]


def test_a_private_match_does_not_exist_for_strangers(server):
    lobby, stranger = server.guest().create("anagrams"), server.guest()
    base = f"/v1/matches/{lobby['id']}"
    for response in (
        *(stranger.get(base + tail) for tail in ("", "/events", "/stream", "/replay")),
        stranger.get(f"{route(lobby)}/moves"),
        stranger.attempt(lobby, "draw"),
        stranger.post(f"{base}/seats", {"invite_code": "AAAAAAAA"}),
        stranger.send("DELETE", base),
    ):
        assert refused(response) == (404, "match_not_found")
    assert refused(server.anonymous.get(base)) == (401, "token_required")


def test_a_match_is_not_served_by_another_games_routes(server):
    match, (ada, _) = server.table("anagrams")
    assert refused(ada.attempt({**match, "game": "tri-color"}, "draw")) == (404, "match_not_found")


def test_the_host_runs_the_lobby(server):
    ada, bo, cy = server.guest(), server.guest(), server.guest()
    lobby = ada.create("anagrams", seats=4)
    base = f"/v1/matches/{lobby['id']}"
    assert ada.ok("PATCH", base, {"options": {"words_to_win": 3}})["options"]["words_to_win"] == 3
    bo.join(lobby), cy.join(lobby)
    assert refused(bo.send("PATCH", base, {"seats": 3})) == (403, "not_host")
    assert refused(ada.send("PATCH", base, {"seats": 2})) == (409, "seats_taken")
    bad = ada.send("PATCH", base, {"options": {"words_to_win": "many"}})
    assert bad.json()["errors"][0]["field"] == "options.words_to_win"
    assert ada.ok("PATCH", base, {"visibility": "public"})["visibility"] == "public"

    ada.ok("DELETE", f"{base}/seats/1")
    stale = bo.post("/v1/join", {"invite_code": lobby["invite_code"]})
    assert refused(stale) == (404, "invite_code_not_found")
    started = ada.ok("POST", f"{base}/start")
    assert (started["status"], started["seat_count"], cy.read(lobby)["you"]) == ("playing", 2, 1)
    assert refused(ada.send("DELETE", base)) == (409, "match_started")


def test_a_lobbys_routes_heed_if_match(server):
    ada, bo = server.guest(), server.guest()
    lobby = ada.create("anagrams", seats=3)
    base, hasty = f"/v1/matches/{lobby['id']}", {"clock": {"turn_seconds": 0.05}}
    ada.ok("PATCH", base, {"clock": {"turn_seconds": 60}, "visibility": "public"})
    old = {"If-Match": f'"{lobby["version"]}"'}
    assert refused(bo.post(f"{base}/seats", headers=old)) == (412, "stale_version")
    bo.ok("POST", f"{base}/seats")
    assert refused(ada.send("PATCH", base, {"seats": 2, **hasty})) == (409, "clock_agreed")
    for method, tail in [
        ("POST", "start"),
        ("POST", "bots"),
        ("DELETE", "seats/1"),
        ("DELETE", "seats/me"),
    ]:
        assert refused(ada.send(method, f"{base}/{tail}", headers=old)) == (412, "stale_version")
    ada.ok("DELETE", f"{base}/seats/1")
    assert refused(bo.post(f"{base}/seats")) == (409, "removed_by_host")


def test_a_lobby_passes_on_and_ends_with_its_last_player(server):
    ada, bo = server.guest(), server.guest()
    lobby = ada.create("anagrams", seats=3, visibility="public")
    bo.ok("POST", f"/v1/matches/{lobby['id']}/seats")
    ada.leave(lobby)
    assert bo.read(lobby)["host_id"] == bo.id
    bo.leave(lobby)
    assert bo.read(lobby)["status"] == "cancelled"


def test_a_cancelled_lobby_takes_nobody(server):
    ada = server.guest()
    lobby = ada.create("anagrams")
    ada.ok("DELETE", f"/v1/matches/{lobby['id']}")
    late = server.guest().post("/v1/join", {"invite_code": lobby["invite_code"]})
    assert refused(late) == (409, "match_over")


def test_a_list_of_cancelled_matches_can_have_other_statuses_too(server):
    finished, (ada, bo) = server.table("anagrams")
    bo.leave(finished)
    cancelled, waiting = ada.create("anagrams"), ada.create("anagrams")
    ada.ok("DELETE", f"/v1/matches/{cancelled['id']}")
    for order in ({}, {"order": "updated"}):
        for wanted in ([cancelled], [cancelled, waiting], [cancelled, finished]):
            statuses = [ada.read(match)["status"] for match in wanted]
            page = ada.get("/v1/matches", params={"mine": True, "status": statuses, **order}).json()
            assert {each["id"] for each in page["items"]} == {match["id"] for match in wanted}


def test_resigning_loses_and_reveals_the_seed(server):
    match, (ada, bo) = server.table("anagrams")
    ada.leave(match)
    over = bo.read(match)
    assert (over["status"], over["result"]["winners"]) == ("finished", [1])
    assert hashlib.sha256(over["seed"].encode()).hexdigest() == match["seed_hash"]
    assert over["actions"] == bo.moves(match) == []
    assert refused(bo.attempt(match, "draw")) == (409, "match_over")


def test_a_leaver_no_longer_sees_or_plays_the_hand(server):
    match, (ada, *_) = server.table("anagrams", 3)
    ada.leave(match)
    seen = ada.read(match)
    assert seen["seats"][0]["left"] and seen["seats"][0]["bot"]
    assert "hand" not in seen["view"]
    assert refused(ada.attempt(match, "draw")) == (409, "seat_left")


def test_etags_follow_the_version_and_the_viewer(server):
    match, players = server.table("anagrams")
    ada, bo = mover(match, players), players[1 - match["to_act"][0]]
    first = ada.get(route(match))
    tag = first.headers["ETag"]
    assert "private" in first.headers["Cache-Control"]
    assert ada.get(route(match), headers={"If-None-Match": tag}).status_code == 304
    assert bo.get(route(match), headers={"If-None-Match": tag}).status_code == 200
    ada.act(match, "draw", headers={"If-Match": tag})
    stale = bo.attempt(match, "draw", headers={"If-Match": f'"{match["version"]}"'})
    assert refused(stale) == (412, "stale_version")


def test_a_repeated_key_has_one_effect(server):
    match, players = server.table("anagrams")
    ada, bo = mover(match, players), players[1 - match["to_act"][0]]
    assert refused(bo.attempt(match, "draw", key="k")) == (409, "not_your_turn")
    first = ada.act(match, "draw", key="k")
    later = bo.act(match, "draw", key="k")
    again = ada.attempt(match, "draw", key="k")
    assert again.headers["Idempotent-Replayed"] == "true"
    assert (again.json()["version"], again.json()["events"]) == (later["version"], first["events"])
    for other in (
        ada.attempt(match, "play-word", {"word": "cat"}, key="k"),
        ada.post("/v1/games/anagrams/matches", {}, key="k"),
    ):
        assert refused(other) == (422, "idempotency_key_reused")


def test_a_repeated_creation_makes_one_match(server):
    ada = server.guest()
    made = [ada.post("/v1/games/anagrams/matches", {}, key="once") for _ in range(2)]
    assert [each.status_code for each in made] == [201, 201]
    assert made[0].json()["events"] == made[1].json()["events"]
    assert len(ada.ok("GET", "/v1/matches?mine=true")["items"]) == 1


def test_lists_filter_and_page(server):
    match, players = server.table("anagrams")
    ada, bo = mover(match, players), players[1 - match["to_act"][0]]
    lobbies = [ada.create("pit", visibility="public")["id"] for _ in range(3)]

    def listed(client, **query):
        page = client.ok("GET", "/v1/matches", params=query)
        rest = listed(client, **{**query, "cursor": page["next"]}) if "next" in page else []
        return [item["id"] for item in page["items"]] + rest

    assert listed(ada, mine=True, limit=1) == [*lobbies[::-1], match["id"]]
    assert listed(ada, my_turn=True) == [match["id"]]
    assert listed(ada, visibility="private") == [match["id"]]
    assert listed(ada, mine=True, visibility="public") == lobbies[::-1]
    assert listed(bo, my_turn=True) == []
    assert listed(bo, game="pit", status="waiting", limit=2)[:3] == lobbies[::-1]
    assert match["id"] not in listed(server.guest(), game="anagrams", status="playing", limit=100)
    assert refused(ada.get("/v1/matches?cursor=forged")) == (422, "invalid_cursor")


def test_a_repeated_filter_means_any_of_them(server):
    ada = server.guest()
    made = [ada.create("anagrams"), ada.create("savagam"), ada.create("pit"), ada.create("pit")]
    ada.leave(made[3])

    def listed(**filters):
        page = ada.ok("GET", "/v1/matches", params={"mine": True, **filters})
        return [[match["id"] for match in made].index(each["id"]) for each in page["items"]]

    assert listed(status=["playing", "waiting"]) == [2, 1, 0]
    assert listed(game=["pit", "Anagrams"], visibility=["public", "private"]) == [3, 2, 0]


@pytest.mark.parametrize(
    ("content", "problem", "cause"),
    [
        (b'{"seats": ', (422, "malformed_json"), "truncated"),
        (b'{"seats": "\xff"}', (422, "malformed_json"), "utf-8"),
        (b'{"seed": "\\ud800"}', (422, "malformed_json"), ""),
        (b"[" * 8000 + b"]" * 8000, (422, "malformed_json"), "nested"),
        (b"[]", (422, "invalid_request"), "body"),
        (b'{"seats": "2"}', (422, "invalid_request"), "seats"),
        (b'{"seats": 2.5}', (422, "invalid_request"), "seats"),
        (b'{"seats": true}', (422, "invalid_request"), "seats"),
        (b'{"bots": 99999999999999999999999}', (422, "invalid_request"), "bots"),
        (b'{"colour": 1}', (422, "invalid_request"), "colour"),
        (b'{"colour": null}', (422, "invalid_request"), "colour"),
        (b'{"options": {"hints": 1}}', (422, "invalid_request"), "options.hints"),
        (b'{"clock": {"turn_seconds": 0}}', (422, "invalid_request"), "clock.turn_seconds"),
        (b'{"seed": "a\\u0000"}', (422, "invalid_request"), "nul"),
        (b'{"seats": 9}', (422, "wrong_seat_count"), "2 to 8"),
        (b'{"bots": 3}', (422, "too_many_bots"), "3 bots"),
        (b" " * 20_000, (413, "body_too_large"), "16384"),
    ],
    ids=range(17),
)
def test_a_bad_body_gets_a_problem_that_names_the_cause(server, content, problem, cause):
    headers = {"Content-Type": "application/json"}
    response = server.guest().post("/v1/games/anagrams/matches", content=content, headers=headers)
    assert refused(response) == problem
    assert cause in response.text.lower()


def test_other_mistakes_get_problems_too(server):
    ada = server.guest()
    form = ada.post("/v1/games/anagrams/matches", data={"seats": "2"})
    assert refused(form) == (415, "unsupported_media_type")
    wrong = ada.send("PUT", "/v1/me")
    assert refused(wrong) == (405, "method_not_allowed")
    assert "PATCH" in wrong.headers["Allow"]
    assert refused(ada.get("/v1/games/chess/matches/1")) == (404, "game_not_found")
    assert refused(ada.get("/v1/matches/a%00b")) == (404, "not_found")
    forged = ada.get("/v1/me", headers={"Authorization": "Bearer nonsense"})
    assert refused(forged) == (401, "invalid_token")
