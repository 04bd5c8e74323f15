import json

import pytest
from click.testing import CliRunner

from parlor.cli import main
from tests.harness import Server, at_once, refused
from tests.harness.apps import Backend, Receiver, items, notices, unique


@pytest.fixture
def apps(server):
    def run(*arguments):
        return CliRunner().invoke(main, ["apps", *arguments], env=server.environ)

    return run


def test_a_key_is_issued_rotated_and_revoked(server, apps):
    name = unique("Word Night")

    def keyed(*arguments):
        return Backend(server, json.loads(apps(*arguments).stdout)["key"])

    def works(*backends):
        return [each.get("/v1/app").status_code == 200 for each in backends]

    first = keyed("create", name)
    app = first.ok("GET", "/v1/app")
    assert app["name"] == name
    assert "already an app" in apps("create", name).stderr
    second = keyed("rotate", name, "--grace-minutes=5")
    assert works(first, second) == [True, True]
    third = keyed("rotate", app["id"])
    assert works(first, second, third) == [False, False, True]
    apps("revoke", name)
    assert refused(third.get("/v1/app")) == (401, "invalid_token")
    listed = {"id": app["id"], "name": name, "revoked": True}
    assert listed in map(json.loads, apps("list").stdout.splitlines())
    assert "no app" in apps("revoke", "nothing").stderr


def test_an_external_id_always_gives_the_same_player(server):
    backend, body = Backend(server), {"external_id": "auth0|a/b", "name": "Ada"}
    saved = at_once(*[lambda: backend.ok("POST", "/v1/app/players", body)] * 4)
    [player_id] = {each["id"] for each in saved}
    ada = backend.player("Ada L.", "auth0|a/b")
    assert ada.ok("GET", "/v1/me") == {"id": player_id, "name": "Ada L."}
    assert Backend(server).player("Ada", "auth0|a/b").id != player_id

    backend.players(2)
    assert len(items(backend, "/v1/app/players", limit=1)) == 3
    [found] = items(backend, "/v1/app/players", external_id="auth0|a/b")
    assert found == backend.ok("GET", f"/v1/app/players/{player_id}")


def test_a_backend_seats_its_players_and_sees_no_hand(server):
    backend = Backend(server)
    ada, bo, cy = backend.players(3)
    lobby = backend.seat(ada, bo, seats=3)
    assert lobby["status"] == "waiting"
    backend.ok("POST", f"/v1/app/matches/{lobby['id']}/seats", {"player_id": cy.id})
    seen = backend.ok("GET", f"/v1/app/matches/{lobby['id']}")
    assert [seat["player_id"] for seat in seen["seats"]] == [ada.id, bo.id, cy.id]
    assert "hand" not in seen["view"]
    assert "hand" in cy.read(lobby)["view"]
    for player in (ada, bo, cy):
        [matched] = notices(player, "matched")
        assert (matched["match_id"], matched["game"]) == (lobby["id"], "anagrams")
        assert matched["version"] == (seen if player is cy else lobby)["version"]
        assert matched["seats"][matched["you"]]["player_id"] == player.id


def test_a_table_that_cant_be_laid_is_refused(server):
    backend = Backend(server)
    ada = backend.player()

    def seating(*player_ids, **terms):
        body = {"game": "anagrams", "player_ids": player_ids, **terms}
        return refused(backend.post("/v1/app/matches", body))

    assert seating(ada.id, ada.id) == (422, "repeated_player")
    assert seating(ada.id, seats=2, bots=2) == (422, "too_many_players")
    assert seating(ada.id, options={"colour": "red"}) == (422, "invalid_request")
    assert seating(ada.id, server.guest().id) == (404, "player_not_found")
    assert items(ada, "/v1/inbox") == []


def test_the_oldest_token_makes_way_and_all_can_be_revoked(server):
    backend = Backend(server)
    ada = backend.player()
    [first] = items(ada, "/v1/tokens")
    server.sql(
        "INSERT INTO tokens (id, hash, player_id)"
        " SELECT md5(%s || n), uuid_send(gen_random_uuid()), %s FROM generate_series(1, 99) n",
        *(ada.id, ada.id),
    )
    backend.ok("POST", f"/v1/app/players/{ada.id}/tokens")
    held = "SELECT id FROM tokens WHERE player_id = %s"
    assert len(server.sql(held, ada.id)) == 100
    assert (first["id"],) not in server.sql(held, ada.id)
    backend.ok("DELETE", f"/v1/app/players/{ada.id}/tokens")
    assert server.sql(held, ada.id) == []


def test_sign_up_is_closed_until_the_app_opens_it(server):
    backend = Backend(server)

    def refusal(app_id):
        return refused(server.anonymous.post("/v1/players", {"name": "Ada", "app_id": app_id}))

    assert backend.ok("GET", "/v1/app")["open_signup"] is False
    assert refusal(backend.app_id) == refusal("no-such-app") == (403, "signup_closed")
    assert backend.configure(open_signup=True)["open_signup"] is True
    assert backend.configure()["open_signup"] is True
    ada, bo = backend.sign_up(), backend.player()
    assert [each["id"] for each in items(backend, "/v1/app/players", limit=1)] == [bo.id, ada.id]
    assert server.guest().get(f"/v1/players/{ada.id}").status_code == 404
    moving = {"name": "Ada", "app_id": "default"}
    assert refused(ada.send("PATCH", "/v1/me", moving)) == (422, "invalid_request")
    backend.configure(open_signup=False)
    assert refusal(backend.app_id) == (403, "signup_closed")
    assert backend.seat(ada, bo)["status"] == "playing"


def test_the_operator_issues_the_key_that_manages_guests(server, apps):
    assert "already an app" in apps("create", "default").stderr
    assert "no app" in apps("rotate", "").stderr
    issued = json.loads(apps("rotate", "default").stdout)
    backend, ada = Backend(server, issued["key"]), server.guest()
    app = backend.ok("GET", "/v1/app")
    assert (issued["id"], app["id"], app["open_signup"]) == ("default", "default", True)
    path = f"/v1/app/players/{ada.id}"
    assert backend.ok("GET", path).keys() == {"id", "name", "created_at"}
    assert Backend(server).get(path).status_code == 404
    assert backend.seat(ada, backend.player())["status"] == "playing"
    assert backend.ok("POST", f"{path}/tokens")["id"] == ada.id
    backend.ok("DELETE", path)
    assert ada.get("/v1/me").status_code == 401


def test_a_player_who_is_being_deleted_gets_no_token(server):
    backend = Backend(server)
    ada = backend.player()
    pending = "INSERT INTO erasures (player_id, leased_until) VALUES (%s, now() + interval '1 day')"
    server.sql(pending, ada.id)
    assert refused(backend.post(f"/v1/app/players/{ada.id}/tokens")) == (404, "player_not_found")
    server.sql("DELETE FROM erasures WHERE player_id = %s", ada.id)


def test_the_operator_s_switch_closes_only_the_default_app(database, toy):
    with Server(database, PARLOR_GUESTS="off", **toy) as server:
        assert server.sql("SELECT 1 FROM app_keys") == []
        assert Backend.default(server).configure(open_signup=True)["open_signup"] is False
        assert refused(server.anonymous.post("/v1/players", {"name": "Ada"})) == (403, "guests_off")
        backend = Backend(server)
        backend.configure(open_signup=True)
        assert backend.sign_up().get("/v1/me").is_success


def test_the_default_app_s_webhook_hears_of_guests(server):
    backend = Backend.default(server)
    with Receiver() as receiver:
        webhook = backend.hook(receiver.url, types=["matched"])
        try:
            ada = server.guest()
            backend.seat(ada, seats=2)
            assert receiver.until("matched")[0]["data"]["player_id"] == ada.id
        finally:
            backend.ok("DELETE", f"/v1/app/webhooks/{webhook['id']}")
