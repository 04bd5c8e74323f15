from parlor.features.rematch.service import rotated_seats
from tests.harness import at_once, refused
from tests.harness.apps import Backend, items, notices, queue, settled


def again(player, match):
    return player.post(f"/v1/matches/{match['id']}/rematch")


def test_all_who_press_rematch_at_once_meet_at_one_table(server, other_server):
    terms = {"options": {"hints": True}, "clock": {"turn_seconds": 600}}
    match, (ada, bo, cy) = server.table("anagrams", people=3, **terms)
    assert refused(again(ada, match)) == (409, "match_not_finished")
    bo.leave(match)
    cy.leave(match)
    pressing = (ada, ada.on(other_server), bo, cy.on(other_server))
    replies = at_once(*[lambda p=p: again(p, match).raise_for_status().json() for p in pressing])
    assert len({each["id"] for each in replies}) == 1
    second = ada.read(replies[0])
    assert second["status"] == "playing"
    assert (second["options"], second["clock"]) == (match["options"], match["clock"])
    assert second["seed_hash"] != match["seed_hash"]
    assert [items(each, "/v1/invitations") for each in (ada, bo, cy)] == [[], [], []]


def test_a_rematch_with_bots_starts_at_once(server):
    match, (ada,) = server.table("anagrams", people=1, bots=2, bot_level="hard")
    ada.leave(match)
    second = again(ada, match).json()
    assert second["status"] == "playing"
    assert [seat.get("bot_level") for seat in second["seats"]] == ["hard", "hard", None]
    ada.leave(second)


def test_one_who_declined_may_think_again_and_a_cancelled_rematch_is_replaced(server):
    match, (ada, bo) = server.table("anagrams")
    bo.leave(match)
    called_off = again(ada, match).json()
    ada.ok("DELETE", f"/v1/matches/{called_off['id']}")
    lobby = again(ada, match).json()
    assert lobby["id"] != called_off["id"]
    notice = notices(bo, "invited")[-1]
    assert notice["rematch_of"] == match["id"]
    bo.ok("POST", f"/v1/invitations/{notice['invitation_id']}/decline")
    assert again(bo, match).json()["id"] == lobby["id"]


def test_the_seating_rotates_whoever_asks_first(server):
    match, (ada, bo) = server.table("anagrams")
    for leader in (bo, ada, bo):
        bo.leave(match)
        again(ada, match)
        match = again(bo, match).json()
        assert match["seats"][0]["player_id"] == leader.id


def test_a_rotation_keeps_partners_together():
    assert rotated_seats(4, (0, 1, 0, 1)) == [1, 2, 3, 0]
    assert rotated_seats(4, (0, 0, 1, 1)) == [2, 3, 0, 1]
    assert rotated_seats(1, None) == [0]


def test_nobody_is_seated_in_a_rematch_whose_terms_were_changed(server):
    match, (ada, bo) = server.table("anagrams", clock={"turn_seconds": 600})
    bo.leave(match)
    rigged = again(ada, match).json()
    ada.ok("PATCH", f"/v1/matches/{rigged['id']}", {"clock": {"turn_seconds": 6}})
    ada.ok("POST", f"/v1/matches/{rigged['id']}/invitations", {"player_id": bo.id})
    fair = again(bo, match).json()
    assert (fair["id"] != rigged["id"], fair["clock"]) == (True, match["clock"])
    assert again(ada, match).json()["id"] == fair["id"]


def test_tickets_meet_only_if_they_agree_on_rated_and_a_rematch_keeps_it(server):
    ada, bo, cy = Backend(server).players(3)
    waiting, first = queue(cy), queue(ada, rated=False)
    queue(bo, rated=False)
    match = {"id": settled(ada, first)["match_id"], "game": "anagrams"}
    assert ada.read(match)["rated"] is False
    assert cy.ok("GET", f"/v1/tickets/{waiting['id']}")["status"] == "waiting"
    bo.leave(match)
    assert again(ada, match).json()["rated"] is False


def finished_by_three(server):
    match, (ada, bo, cy) = server.table("anagrams", people=3)
    bo.leave(match)
    cy.leave(match)
    return match, (ada, bo, cy)


def test_a_rematch_stays_open_to_all_when_its_first_host_leaves(server):
    match, (ada, bo, cy) = finished_by_three(server)
    lobby = again(ada, match).json()
    again(bo, match)
    ada.leave(lobby)
    assert again(ada, match).json()["id"] == lobby["id"]
    second = again(cy, match).json()
    assert (second["id"], second["status"]) == (lobby["id"], "playing")
    assert [seat["player_id"] for seat in second["seats"]] == [bo.id, cy.id, ada.id]


def test_a_rematch_is_closed_to_those_whom_its_host_turned_away(server):
    match, (ada, bo, cy) = finished_by_three(server)
    lobby = again(ada, match).json()
    seat = again(bo, match).json()["you"]
    ada.ok("DELETE", f"/v1/matches/{lobby['id']}/seats/{seat}")
    ada.ok("DELETE", f"/v1/invitations/{items(cy, '/v1/invitations')[0]['id']}")
    for player in (bo, cy):
        assert refused(again(player, match)) == (409, "invitation_closed")


def test_a_deleted_players_seat_is_left_for_the_host_to_fill(server):
    match, (ada, bo) = server.table("anagrams")
    bo.leave(match)
    bo.ok("DELETE", "/v1/me")
    lobby = again(ada, match).raise_for_status().json()
    assert (lobby["status"], len(lobby["seats"]), lobby["seat_count"]) == ("waiting", 1, 2)
    code = {"invite_code": lobby["invite_code"]}
    assert (
        server.guest().ok("POST", f"/v1/matches/{lobby['id']}/seats", code)["status"] == "playing"
    )
