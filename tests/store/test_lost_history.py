"""Changes that no message announces. tests/chaos/rewinds.py restores a whole database."""

import json

import psycopg
import pytest

from tests.harness import Server, eventually, refused


@pytest.fixture(scope="module")
def node(migrated):
    with Server(migrated(), PARLOR_GAMES="anagrams") as server:
        yield server


def saved(node, match):
    """A function that puts the match's row and log back as they are now."""
    [(row, steps)] = node.sql(
        "SELECT to_json(m), (SELECT json_agg(s) FROM steps s WHERE match_id = m.id) "
        "FROM matches m WHERE id = %s",
        match["id"],
    )

    def put_back():
        with psycopg.connect(node.database_url) as connection:
            connection.execute(
                "UPDATE matches SET version = %(version)s, step_id = %(step_id)s, "
                "record = %(record)s WHERE id = %(id)s",
                row,
            )
            connection.execute("DELETE FROM steps WHERE match_id = %(id)s", row)
            connection.execute(
                "INSERT INTO steps SELECT * FROM json_populate_recordset(NULL::steps, %s)",
                [json.dumps(steps)],
            )

    return put_back


def test_a_move_judged_on_another_history_of_the_same_length_is_not_written(node):
    match, players = node.table("anagrams")
    first, second = players[match["to_act"][0]], players[1 - match["to_act"][0]]
    back_to_the_start = saved(node, match)
    first.ok("POST", f"/v1/matches/{match['id']}/messages", {"text": "Hello"})
    back_to_the_message = saved(node, match)
    back_to_the_start()
    assert first.act(match, "draw")["version"] == match["version"] + 1
    back_to_the_message()  # The node's cache has the draw, after which it is `second`'s turn.
    assert refused(second.attempt(match, "draw")) == (409, "not_your_turn")
    assert first.act(match, "draw")["version"] == match["version"] + 2


def test_a_node_that_sends_no_step_ids_cannot_write_a_match_that_has_one(node):
    match, _ = node.table("anagrams")
    step = {"id": match["id"], "version": match["version"] + 1, "swaps": match["version"]}
    step |= {"status": "finished", "visibility": "private", "to_act": [], "last_event_id": 999}
    call = "CALL swap_steps('{}', '{}', %s, 'old', false, NULL)", json.dumps([step | {"hints": ""}])
    assert node.sql(*call) == [(None,)]
    node.sql("UPDATE matches SET step_id = '' WHERE id = %s", match["id"])
    assert node.sql(*call) == [(match["id"],)]


def test_one_players_change_leaves_other_players_tokens_cached(node):
    ada, bob = node.guest("Ada"), node.guest("Bob")
    for player in (ada, bob):
        player.ok("GET", "/v1/me")
    node.sql("UPDATE players SET name = 'Changed in SQL' WHERE id = ANY(%s)", [ada.id, bob.id])
    node.sql("SELECT pg_notify('parlor', %s)", f"another p:{ada.id}")
    eventually(lambda: ada.ok("GET", "/v1/me")["name"] == "Changed in SQL")
    assert bob.ok("GET", "/v1/me")["name"] == "Bob"


def test_losing_one_pooled_connection_empties_the_token_cache(node):
    ada = node.guest()
    ada.ok("GET", "/v1/me")
    node.sql("DELETE FROM tokens WHERE player_id = %s", ada.id)
    assert ada.get("/v1/me").status_code == 200
    pooled = "datname = current_database() AND application_name = 'parlor' AND query ~ 'claimed'"

    def is_forgotten():
        """The worker notices only when it next uses a connection that was cut."""
        node.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE {pooled}")
        return ada.get("/v1/me").status_code == 401

    eventually(is_forgotten)


def test_a_players_notice_ids_rise_even_if_the_databases_clock_has_gone_back(node):
    insert = "INSERT INTO notices (player_id, app_id, type, data) VALUES ('a', '', '', '{}')"
    node.sql(insert)
    [(future,)] = node.sql("UPDATE notices SET id = id * 2 WHERE player_id = 'a' RETURNING id")
    rows = node.sql(insert + ", ('a', '', '', '{}')" * 2000 + " RETURNING id")
    ids = [notice_id for (notice_id,) in rows]
    assert ids == sorted(set(ids))
    assert future < ids[0] < ids[-1] < 2**53
