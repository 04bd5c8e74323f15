from functools import partial

import pytest

from tests.harness import at_once, refused
from tests.harness.apps import items, notices, unique


def asking(host, match, guest):
    return host.post(f"/v1/matches/{match['id']}/invitations", {"player_id": guest.id})


def invited(host, match, guest):
    return f"/v1/invitations/{asking(host, match, guest).raise_for_status().json()['id']}"


def test_an_invitation_by_username_is_accepted(server):
    ada, bo, username = server.guest("Ada"), server.guest("Bo"), unique("bo")
    bo.ok("PUT", "/v1/me/account", {"username": username, "password": "long enough"})
    lobby = ada.create("anagrams")
    sent = ada.ok("POST", f"/v1/matches/{lobby['id']}/invitations", {"username": username.upper()})
    assert asking(ada, lobby, bo).json() == sent
    assert items(bo, "/v1/invitations") == items(ada, "/v1/invitations", sent=True) == [sent]
    assert sent["sender"] == {"id": ada.id, "name": "Ada"}
    assert [each["by"] for each in notices(bo, "invited")] == [ada.id]

    path = f"/v1/invitations/{sent['id']}"
    assert refused(ada.post(f"{path}/accept")) == (404, "invitation_not_found")
    assert bo.ok("POST", f"{path}/accept", key="k")["status"] == "playing"
    assert bo.post(f"{path}/accept", key="k").headers["Idempotent-Replayed"] == "true"
    assert [each["by"] for each in notices(ada, "accepted")] == [bo.id]
    assert items(bo, "/v1/invitations") == []


def test_no_means_no(server):
    ada, bo = server.guest(), server.guest()
    lobby = ada.create("anagrams")
    path = invited(ada, lobby, bo)
    assert bo.ok("POST", f"{path}/decline")["status"] == "declined"
    assert len(notices(ada, "declined")) == 1
    assert refused(bo.post(f"{path}/accept")) == (409, "invitation_closed")
    assert refused(asking(ada, lobby, bo)) == (409, "invitation_declined")


def test_the_last_seat_goes_to_one_and_the_other_invitations_expire(server, other_server):
    ada, guests = server.guest(), [server.guest().on(each) for each in (server, other_server) * 2]
    lobby = ada.create("anagrams")
    paths = {guest: invited(ada, lobby, guest) for guest in guests}
    replies = at_once(*[lambda g=g: g.post(f"{paths[g]}/accept") for g in guests])
    assert sorted(each.status_code for each in replies) == [200, 409, 409, 409]
    statuses = sorted(ada.ok("GET", path)["status"] for path in paths.values())
    assert statuses == ["accepted", "expired", "expired", "expired"]
    assert refused(asking(ada, lobby, server.guest())) == (409, "match_started")


def test_an_invitation_is_withdrawn_by_hand_or_when_its_sender_goes(server):
    lobby, (ada, bo) = server.table("anagrams", seats=3)
    cy = server.guest()
    first = invited(bo, lobby, cy)
    bo.ok("DELETE", first)
    second = invited(bo, lobby, cy)
    ada.ok("DELETE", f"/v1/matches/{lobby['id']}/seats/1")
    assert [cy.ok("GET", each)["status"] for each in (first, second)] == ["withdrawn"] * 2
    assert refused(asking(ada, lobby, ada)) == (409, "already_seated")


@pytest.mark.parametrize(
    ("method", "path", "change"),
    [
        ("PATCH", "", {"clock": {"turn_seconds": 6}}),
        ("PATCH", "", {"options": {"hints": True}}),
        ("PATCH", "", {"seats": 4}),
        ("PATCH", "", {"visibility": "public"}),
        ("POST", "/bots", {}),
    ],
)
def test_an_invitation_shows_its_terms_and_is_withdrawn_if_they_change(
    server, method, path, change
):
    ada, bo = server.guest(), server.guest()
    lobby = ada.create("anagrams", seats=3, clock={"turn_seconds": 3 * 86400})
    invitation = invited(ada, lobby, bo)
    seen = bo.ok("GET", invitation)
    shared = {name: lobby[name] for name in ("options", "clock", "rated", "visibility")}
    assert (seen["terms"], seen["expires_at"]) == ({"seats": 3, **shared}, lobby["expires_at"])
    ada.ok(method, f"/v1/matches/{lobby['id']}{path}", change)
    assert refused(bo.post(f"{invitation}/accept")) == (409, "invitation_closed")
    assert bo.ok("GET", invitation)["terms"] == seen["terms"]
    assert bo.ok("GET", invited(ada, lobby, bo))["terms"] != seen["terms"]


def test_an_accept_that_races_a_change_of_clock_never_seats_the_guest_on_it(server, other_server):
    ada, bo = server.guest(), server.guest().on(other_server)
    for _ in range(5):
        lobby = ada.create("anagrams", clock={"turn_seconds": 600})
        invitation, faster = invited(ada, lobby, bo), {"clock": {"turn_seconds": 6}}
        replies = at_once(
            partial(bo.post, f"{invitation}/accept"),
            partial(ada.send, "PATCH", f"/v1/matches/{lobby['id']}", faster),
        )
        assert sorted(each.status_code for each in replies) == [200, 409]


def test_a_player_who_is_invited_already_or_was_removed_is_refused_by_that_cause(server):
    lobby, (ada, bo) = server.table("anagrams", seats=3)
    cy = server.guest()
    invited(ada, lobby, cy)
    assert refused(asking(bo, lobby, cy)) == (409, "already_invited")
    ada.ok("DELETE", f"/v1/matches/{lobby['id']}/seats/1")
    assert refused(asking(ada, lobby, bo)) == (409, "removed_by_host")
