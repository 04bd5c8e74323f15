"""A move is rendered while it commits."""

from datetime import datetime

from parlor.engine.prerender import FRESH_SECONDS


def test_after_a_slow_commit_the_reply_has_the_time_of_its_end(other_server):
    node = other_server
    match, players = node.table("anagrams")
    slow_insert = f"""
        CREATE FUNCTION slow_insert() RETURNS trigger LANGUAGE plpgsql AS
            'BEGIN PERFORM pg_sleep({2 * FRESH_SECONDS}); RETURN NULL; END';
        CREATE TRIGGER slow_insert AFTER INSERT ON steps FOR EACH ROW
            WHEN (NEW.match_id = '{match["id"]}') EXECUTE FUNCTION slow_insert()"""
    node.sql(slow_insert)
    try:
        reply = players[match["to_act"][0]].act(match, "draw")
    finally:
        node.sql("DROP FUNCTION slow_insert CASCADE")
    judged_at, shown_at = map(datetime.fromisoformat, (reply["updated_at"], reply["server_time"]))
    assert (shown_at - judged_at).total_seconds() >= 2 * FRESH_SECONDS
