from tests.harness import at_once, refused
from tests.harness.apps import Backend, notices


def nudge(player, match):
    return player.post(f"/v1/matches/{match['id']}/nudge")


def waiting_for(backend, slow, eager):
    match = backend.seat(slow, eager)
    if match["to_act"] != [0]:
        eager.act(match, "draw")
    return match


def test_the_awaited_player_is_nudged_once_however_many_try_at_once(strict_server):
    backend = Backend(strict_server)
    slow, eager = backend.player("Slow"), backend.player("Eager")
    match = waiting_for(backend, slow, eager)
    replies = at_once(*[lambda: nudge(eager, match)] * 6)
    assert sorted(reply.status_code for reply in replies) == [204] + [429] * 5
    [notice] = notices(slow, "nudged")
    assert (notice["by"], notice["by_name"], notice["match_id"]) == (eager.id, "Eager", match["id"])

    again = nudge(eager, match)
    assert refused(again) == (429, "nudged_recently")
    assert 5 * 3600 < int(again.headers["Retry-After"]) <= 6 * 3600
    earlier = "UPDATE nudges SET created_at = created_at - interval '6 hours' WHERE player_id = %s"
    strict_server.sql(earlier, slow.id)
    assert nudge(eager, match).status_code == 204
    assert len(eager.ok("GET", "/v1/me/export")["nudges"]) == 2


def test_more_matches_do_not_allow_more_pestering(strict_server):
    backend = Backend(strict_server)
    slow, eager, other = backend.players(3)
    statuses = [nudge(eager, waiting_for(backend, slow, eager)).status_code for _ in range(4)]
    assert statuses == [204, 204, 204, 429]
    assert nudge(other, waiting_for(backend, slow, other)).status_code == 204


def test_a_block_stops_the_nudge_and_does_not_show(strict_server):
    backend = Backend(strict_server)
    slow, eager = backend.players(2)
    match = waiting_for(backend, slow, eager)
    slow.ok("POST", "/v1/blocks", {"player_id": eager.id})
    assert [nudge(eager, match).status_code for _ in range(2)] == [204, 429]
    assert notices(slow, "nudged") == []


def test_turning_the_limits_off_lifts_this_one_too(server):
    backend = Backend(server)
    slow, eager = backend.players(2)
    match = waiting_for(backend, slow, eager)
    assert [nudge(eager, match).status_code for _ in range(4)] == [204] * 4


def test_only_a_seated_player_who_waits_for_another_may_nudge(server):
    backend = Backend(server)
    slow, eager, stranger = backend.players(3)
    match = waiting_for(backend, slow, eager)
    assert refused(nudge(slow, match)) == (409, "nobody_to_nudge")
    assert refused(nudge(stranger, match)) == (404, "match_not_found")
    public = backend.seat(slow, eager, visibility="public")
    assert refused(nudge(stranger, public)) == (403, "not_seated")
    assert refused(nudge(eager, eager.create("anagrams"))) == (409, "match_not_started")
    slow.leave(match)
    assert refused(nudge(eager, match)) == (409, "match_over")
