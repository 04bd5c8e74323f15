"""A move is rendered while it commits."""

from datetime import datetime

from parlor.engine.prerender import FRESH_SECONDS
from tests.harness.slow_commits import slow_commits


def test_after_a_slow_commit_the_reply_has_the_time_of_its_end(other_server):
    node = other_server
    match, players = node.table("anagrams")
    with slow_commits(node, match, 2 * FRESH_SECONDS):
        reply = players[match["to_act"][0]].act(match, "draw")
    judged_at, shown_at = map(datetime.fromisoformat, (reply["updated_at"], reply["server_time"]))
    assert (shown_at - judged_at).total_seconds() >= 2 * FRESH_SECONDS
