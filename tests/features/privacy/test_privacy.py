import json

import pytest
from click.testing import CliRunner

from parlor.cli import main
from parlor.features.cleanup import ROWS_PER_TRY
from parlor.features.privacy.service import MATCHES_PER_BATCH
from parlor.features.queries import EXPORT_PAGE_ROWS
from tests.harness import at_once, eventually, refused
from tests.harness.apps import Backend, all_move, items, queue, unique


def say(player, match, text):
    player.ok("POST", f"/v1/matches/{match['id']}/messages", {"text": text})


def gone(server, player):
    return eventually(lambda: not server.sql("SELECT 1 FROM players WHERE id = %s", player.id), 60)


def tables_holding(server, *words):
    tables = server.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
    holding = "SELECT 1 FROM {} t WHERE t::text ~ %s LIMIT 1"
    return [name for (name,) in tables if server.sql(holding.format(name), "|".join(words))]


def test_an_export_holds_a_players_own_data(server):
    backend = Backend(server)
    ada, bo, cy = backend.player("Ada", "user-1"), *backend.players(2)
    played, lobby = backend.seat(ada, bo), ada.create("anagrams")
    all_move(played, ada, bo)
    say(ada, played, "Mine")
    say(bo, played, "Not mine")
    bo.leave(played)
    ada.ok("POST", f"/v1/matches/{lobby['id']}/invitations", {"player_id": bo.id})
    ada.ok("POST", "/v1/blocks", {"player_id": cy.id})
    queue(ada)

    export = ada.ok("GET", "/v1/me/export")
    assert (export["name"], export["external_id"]) == ("Ada", "user-1")
    assert [match["id"] for match in export["matches"]] == [lobby["id"], played["id"]]
    assert [message["text"] for message in export["messages"]] == ["Mine"]
    assert export["notices"] == items(ada, "/v1/inbox", order="newest")
    for part in ("tokens", "ratings", "rating_changes", "invitations", "tickets", "blocks"):
        assert len(export[part]) == 1, part


@pytest.mark.parametrize("count", [EXPORT_PAGE_ROWS, 2 * EXPORT_PAGE_ROWS + 1])
def test_an_export_of_several_pages_has_each_row_once(server, count):
    ada = Backend(server).player()
    notices = """INSERT INTO notices (player_id, app_id, type, data)
                 SELECT %s, '', 'nudge', '{}' FROM generate_series(1, %s) RETURNING id"""
    nudges = """INSERT INTO nudges (player_id, sender_id, match_id)
                SELECT %s, %s, n FROM generate_series(1, %s) n RETURNING match_id"""
    notice_ids = [each for (each,) in server.sql(notices, ada.id, count)]
    match_ids = [each for (each,) in server.sql(nudges, ada.id, ada.id, count)]
    export = ada.ok("GET", "/v1/me/export")
    assert [each["id"] for each in export["notices"]] == sorted(notice_ids, reverse=True)
    assert [each["match_id"] for each in export["nudges"]] == sorted(match_ids, reverse=True)


def test_deletion_leaves_opponents_histories_whole_and_anonymous(server, other_server):
    name, username, words = unique("Ada"), unique("ada"), unique("my address is")
    ada, bo, cy = server.guest(name), server.guest("Bo"), server.guest("Cy")
    ada.ok("PUT", "/v1/me/account", {"username": username, "password": "long enough"})
    won, playing = ada.create("anagrams"), ada.create("anagrams")
    crowded, hosted = ada.create("anagrams", seats=3), ada.create("anagrams", seats=3)
    for match in (won, playing, crowded, hosted):
        bo.join(match)
    cy.join(crowded)
    all_move(won, ada, bo)
    visited = bo.create("anagrams", seats=3)
    ada.join(visited)
    watched = ada.create("anagrams", bots=2, visibility="public", clock={"bot_seconds": 3600})
    with bo.on(other_server).stream(crowded) as stream:
        for match in (won, playing, crowded, hosted, visited):
            say(ada, match, words)
        say(bo, won, "Well played")
        ada.leave(visited)
        bo.leave(won)
        result = bo.read(won)["result"]

        ada.ok("DELETE", "/v1/me")
        gone(server, ada)
        stream.through(bo.read(crowded)["version"])
        assert words not in json.dumps(bo.on(other_server).events(crowded, after=5))

    assert refused(ada.on(other_server).get("/v1/me")) == (401, "invalid_token")
    assert tables_holding(server, ada.id, name, username, words) == []
    assert bo.read(won)["result"] == result
    seat = bo.read(won)["seats"][0]
    assert (seat["name"], "player_id" in seat) == ("Deleted player", False)
    assert [each["text"] for each in items(bo, f"/v1/matches/{won['id']}/messages")] == [
        "Well played"
    ]
    assert bo.read(playing)["result"]["winners"] == [1]
    assert bo.read(hosted)["host_id"] == bo.id
    assert refused(bo.get(f"/v1/matches/{watched['id']}/events")) == (404, "match_not_found")
    cy.leave(crowded)
    assert items(bo, "/v1/players/me/ratings")[0]["played"] == 1
    for match in (won, playing, crowded):
        replay = bo.get(f"/v1/matches/{match['id']}/replay").content
        assert CliRunner().invoke(main, ["verify", "-"], input=replay).exit_code == 0


def test_opponents_can_be_deleted_at_the_same_moment(server, other_server):
    backend = Backend(server)
    ada, bo = backend.player("Ada", "user-1"), backend.player()
    matches = [backend.seat(*pair) for pair in [(ada, bo), (bo, ada)] * 3]
    at_once(
        lambda: backend.ok("DELETE", f"/v1/app/players/{ada.id}"),
        lambda: bo.on(other_server).ok("DELETE", "/v1/me"),
    )
    assert gone(server, ada) and gone(server, bo)
    for match in matches:
        seen = backend.ok("GET", f"/v1/app/matches/{match['id']}")
        assert [seat["name"] for seat in seen["seats"]] == ["Deleted player"] * 2
    assert backend.player("Ada", "user-1").id != ada.id


def test_any_worker_finishes_a_deletion_that_another_began(server):
    backend = Backend(server)
    ada, bo = backend.players(2)
    matches = [backend.seat(ada, bo) for _ in range(3)]
    server.sql("INSERT INTO erasures VALUES (%s, now())", ada.id)
    gone(server, ada)
    assert {bo.read(match)["seats"][0]["name"] for match in matches} == {"Deleted player"}


def test_a_match_that_no_plugin_can_read_does_not_hold_up_a_deletion(server):
    match, (ada, bo) = server.table("anagrams")
    server.sql(
        "UPDATE matches SET version = version + 1, record = jsonb_set(jsonb_set(record::jsonb,"
        " '{editions,0,rules_version}', '999'), '{version}', to_jsonb(version + 1)) WHERE id = %s",
        match["id"],
    )
    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    [listed] = items(bo, "/v1/matches", mine=True)
    assert (listed["status"], listed["seats"][0]["name"]) == ("playing", "Deleted player")


def test_a_match_played_alone_and_replies_kept_for_others_go_with_the_player(server):
    name, puzzle = unique("Ada"), "Zenobia Quixley"
    ada, bo = server.guest(name), server.guest()
    alone = [
        ada.create("anagram-solitaire", options={"name": puzzle}, visibility="public")
        for _ in range(2)
    ]
    ada.leave(alone[0])
    visited = ada.create("anagrams", seats=3, visibility="public")
    bo.join(visited)
    say(bo, visited, "Bo was here")
    bo.leave(visited)
    bo.ok("POST", "/v1/blocks", {"player_id": ada.id}, key="k")
    kept = "SELECT 1 FROM idempotency_keys WHERE position(%s IN reply) > 0"
    assert server.sql(kept, name.encode()) and tables_holding(server, "(?i)zenobia")

    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    assert tables_holding(server, "(?i)zenobia", name, *(match["id"] for match in alone)) == []
    assert server.sql(kept, name.encode()) == []
    assert len(items(bo, f"/v1/matches/{visited['id']}/messages")) == 1


def test_a_kept_reply_goes_wherever_in_it_the_id_is(server):
    ada, bo = server.guest(), server.guest()
    replies = {
        "quoted": f'{{"id":"{ada.id}"}}'.encode(),
        "after a curly quote": f"“{ada.id}”".encode(),
        "among other digits": f"{'0' * 5000}{ada.id}abc".encode(),
        "after bytes that are no text": b"\x00\xff" + ada.id.encode(),
        "a part of the id": ada.id[1:].encode(),
        "another id": bo.id.encode(),
    }
    keep = "INSERT INTO idempotency_keys (owner, key, fingerprint, reply) VALUES (%s, %s, '', %s)"
    for key, reply in replies.items():
        server.sql(keep, bo.id, key, reply)
    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    kept = server.sql("SELECT key FROM idempotency_keys WHERE owner = %s ORDER BY key", bo.id)
    assert kept == [("a part of the id",), ("another id",)]


def test_an_unreadable_match_fails_neither_an_export_nor_a_deletion(server):
    backend, name = Backend(server), unique('Ada "A')
    ada, bo = backend.player(name), backend.player()
    good, finished, playing = [backend.seat(ada, bo) for _ in range(3)]
    bo.leave(finished)
    spoil = "UPDATE matches SET record = left(record, -1), step_id = '' WHERE id IN (%s, %s)"
    server.sql(spoil, finished["id"], playing["id"])
    assert [match["id"] for match in ada.ok("GET", "/v1/me/export")["matches"]] == [good["id"]]
    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    assert tables_holding(server, ada.id, name[-12:]) == []
    server.sql("DELETE FROM matches WHERE id IN (%s, %s)", finished["id"], playing["id"])


def test_a_history_longer_than_one_batch_is_erased(server):
    backend, name = Backend(server), unique("Ada")
    ada, bo = backend.player(name), backend.player()
    for _ in range(MATCHES_PER_BATCH + 1):
        match = backend.seat(ada, bo)
        say(ada, match, f"I am {name}")
        bo.leave(match)
    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    assert tables_holding(server, ada.id, name) == []
    assert len(items(bo, "/v1/matches", mine=True, limit=100)) == MATCHES_PER_BATCH + 1


def test_more_rows_than_one_try_deletes_are_all_erased(server):
    backend = Backend(server)
    ada, bo = backend.player(), backend.player()
    server.sql(
        "INSERT INTO notices (player_id, app_id, type, data) SELECT %s, %s, 'friend_request',"
        " jsonb_build_object('by', %s::text) FROM generate_series(0, %s)",
        *(bo.id, backend.app_id, ada.id, ROWS_PER_TRY),
    )
    ada.ok("DELETE", "/v1/me")
    gone(server, ada)
    assert items(bo, "/v1/inbox") == []
