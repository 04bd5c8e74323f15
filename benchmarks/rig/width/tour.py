"""Calls of every operation that belongs to no one game. Each function is one round of some."""

from collections.abc import Sequence

from benchmarks.rig.width.crowd import PASSWORD, Crowd
from benchmarks.rig.width.stopwatch import Stopwatch
from tests.features.tournaments.organising import Event
from tests.harness import Client, eventually
from tests.harness.apps import queue, unique


def read(client: Client, *paths: str) -> None:
    for path in paths:
        client.ok("GET", path)


def first_frame(client: Client, path: str) -> None:
    with client.stream(path, after=0) as stream:
        next(stream)


def each_draws_a_tile(match: dict, players: Sequence[Client]) -> None:
    """A match is rated only for those who have moved. The players are in the order of seats."""
    for _ in players:
        match = players[match["to_act"][0]].act(match, "draw")


def wait_for_director(crowd: Crowd) -> None:
    """Otherwise its pass would be timed as part of the next request."""
    due = "SELECT FROM tournament_wakeups WHERE due_at <= now()"
    eventually(lambda: not crowd.server.sql(due))


def accounts(crowd: Crowd, watch: Stopwatch) -> None:
    [ada, bo], anyone, apple = crowd.draw(2), crowd.server.anonymous, crowd.stand_ins.apple
    guest = crowd.server.guest()
    with watch.case("with a password hash"):
        guest.ok("PUT", "/v1/me/account", {"username": unique("ada"), "password": PASSWORD})
        anyone.ok("POST", "/v1/tokens", {"username": ada.username, "password": PASSWORD})
    guest.ok("POST", "/v1/me/recovery-codes", {})
    guest.ok("PUT", "/v1/me/program")
    # Without the code, Apple is not called in the background while later requests are timed.
    subject, no_code = unique("subject"), {"authorization_code": None}
    ada.ok("POST", "/v1/me/identities", apple.credentials(subject) | no_code)
    with watch.case("with an ID token"):
        anyone.ok("POST", "/v1/tokens", apple.credentials(subject) | no_code)
    read(ada, "/v1/me/identities", "/v1/me", "/v1/me/account", f"/v1/players/{bo.id}")
    ada.ok("DELETE", "/v1/me/identities/apple")
    ada.ok("PATCH", "/v1/me", {"name": "Ada L."})
    ada.ok("POST", "/v1/stream-tickets")
    ada.ok("DELETE", f"/v1/tokens/{ada.ok('GET', '/v1/tokens')['items'][0]['id']}")
    ada.ok("PUT", "/v1/me/devices/tablet", {"platform": "fcm", "push_token": unique("token")})
    read(ada, "/v1/me/devices")
    ada.ok("DELETE", "/v1/me/devices/tablet")
    read(bo, "/v1/me/export")
    bo.ok("DELETE", "/v1/me")
    wait_for_director(crowd)
    with watch.case("a player with no matches"):
        read(guest, "/v1/me/export")
        guest.ok("DELETE", "/v1/me")
    read(anyone, "/healthz", "/readyz", "/v1/games", "/v1/games/pit")
    Client(anyone.url, "benchmark").get("/metrics").raise_for_status()


def friends(crowd: Crowd, watch: Stopwatch) -> None:
    ada, bo = crowd.draw(2)
    read(ada, f"/v1/players?username={bo.username}")
    ada.ok("POST", "/v1/friends", {"player_id": bo.id})
    bo.ok("POST", "/v1/friends", {"player_id": ada.id})
    read(ada, "/v1/friends")
    ada.ok("DELETE", f"/v1/friends/{bo.id}")
    ada.ok("POST", "/v1/blocks", {"player_id": bo.id})
    read(ada, "/v1/blocks")
    ada.ok("DELETE", f"/v1/blocks/{bo.id}")

    ada.ok("POST", "/v1/challenges", {"to": [bo.id], "game": "anagrams"})
    invitation = bo.ok("GET", "/v1/invitations")["items"][0]
    match = bo.ok("POST", f"/v1/invitations/{invitation['id']}/accept")
    path, waiting = f"/v1/matches/{match['id']}", (bo, ada)[match["to_act"][0]]
    waiting.ok("POST", f"{path}/nudge")
    waiting.ok("PUT", f"{path}/read", {"event_id": match["last_event_id"]})
    each_draws_a_tile(match, [ada, bo])
    ada.ok("POST", f"{path}/draw-offer")
    ada.ok("DELETE", f"{path}/draw-offer")
    ada.ok("POST", f"{path}/draw-offer")
    with watch.case("which ends a rated match"):
        bo.ok("POST", f"{path}/draw-offer")
    ada.ok("POST", f"{path}/rematch")


def lobbies(crowd: Crowd, watch: Stopwatch) -> None:
    ada, bo, cy, di = crowd.draw(4)
    lobby = ada.create("anagrams", seats=6, visibility="public")
    path = f"/v1/matches/{lobby['id']}"
    ada.ok("PATCH", path, {"seats": 5})
    bo.ok("POST", "/v1/join/preview", {"invite_code": lobby["invite_code"]})
    bo.ok("POST", f"{path}/seats")
    crowd.backend.ok("POST", f"/v1/app/matches/{lobby['id']}/seats", {"player_id": cy.id})
    cy.leave(lobby)
    for who, method, tail in ((ada, "DELETE", ""), (di, "POST", "/decline")):
        invitation = ada.ok("POST", f"{path}/invitations", {"player_id": di.id})
        read(di, f"/v1/invitations/{invitation['id']}")
        who.ok(method, f"/v1/invitations/{invitation['id']}{tail}")
    match = ada.ok("POST", f"{path}/start")
    ada.ok("POST", f"{path}/messages", {"text": "Good luck"})
    each_draws_a_tile(match, [ada, bo])
    with watch.case("which ends a rated match"):
        bo.leave(match)
    read(ada, *(path + tail for tail in ("", "?version=9", "/events", "/messages", "/replay")))
    first_frame(ada, f"{path}/stream")
    first_frame(ada, "/v1/inbox/stream")

    lobby = ada.create("pit")
    path = f"/v1/matches/{lobby['id']}"
    ada.ok("POST", f"{path}/bots")
    ada.ok("DELETE", f"{path}/seats/1")
    bo.join(lobby)
    ada.ok("DELETE", path)
    read(ada, "/v1/matches", "/v1/tickets", "/v1/inbox")
    ticket = f"/v1/tickets/{queue(ada, 'bourse')['id']}"
    read(ada, ticket)
    ada.ok("DELETE", ticket)


def leaderboards(crowd: Crowd, watch: Stopwatch) -> None:
    [ada], board = crowd.draw(1), "/v1/games/anagrams/leaderboard"
    ada.act(ada.ok("POST", "/v1/games/anagram-solitaire/daily"), "give-up")
    read(ada, "/v1/games/savagam/daily", f"{board}/me", f"{board}/me?period=week")
    read(ada, "/v1/players/me/ratings", "/v1/players/me/ratings/anagrams/history")
    for query in ("around=me", "among=friends"):
        with watch.case(query):
            read(ada, f"{board}?{query}", f"{board}?{query}&period=month")
            read(ada, f"/v1/games/savagam/daily/today/leaderboard?{query}")


def tournaments(crowd: Crowd, watch: Stopwatch) -> None:
    ada, bo, cy = crowd.draw(3)

    with watch.case("by the app's backend"):
        unwanted = Event(crowd.backend)
    event = Event(ada, rounds=1)
    bo.ok("POST", "/v1/tournaments/preview", {"invite_code": event.created["invite_code"]})
    for player in (ada, bo, cy):
        event.enter(player)
        wait_for_director(crowd)
    for client, method, path in (
        (cy, "DELETE", f"{event.path}/entries/me"),
        (ada, "DELETE", f"{event.path}/entries/{cy.id}"),
        (crowd.backend, "DELETE", unwanted.path),
        (ada, "POST", f"{event.path}/start"),
    ):
        client.ok(method, path)
        wait_for_director(crowd)
    with watch.paused():
        [match] = event.matches(1)
    with watch.case("which ends a tournament's match"):
        bo.leave(match)
    wait_for_director(crowd)
    read(bo, event.path, f"{event.path}/standings", f"{event.path}/matches", "/v1/tournaments")
    first_frame(bo, f"{event.path}/stream")


def moderation(crowd: Crowd, watch: Stopwatch) -> None:
    [ada, bo], backend = crowd.draw(2), crowd.backend
    match = backend.seat(ada, bo)
    path, player = f"/v1/app/matches/{match['id']}", f"/v1/app/players/{bo.id}"
    each_draws_a_tile(match, [ada, bo])
    said = bo.ok("POST", f"/v1/matches/{match['id']}/messages", {"text": "You are useless"})
    cited = {"player_id": bo.id, "match_id": match["id"], "event_id": said["last_event_id"]}
    report = ada.ok("POST", "/v1/reports", {"reason": "Insults in chat", **cited})
    read(backend, path, f"{path}/events", f"{path}/messages", f"/v1/app/reports?player_id={bo.id}")
    backend.ok("PATCH", f"/v1/app/reports/{report['id']}", {"status": "resolved"})
    backend.ok("PUT", f"{player}/name", {"name": "Player"})
    backend.ok("DELETE", f"{player}/name")
    for kind, description in (("mute", "a mute"), ("ban", "a ban, which ends a rated match")):
        with watch.case(description):
            backend.ok("PUT", f"{player}/sanction", {"kind": kind, "reason": "Insults in chat"})
    wait_for_director(crowd)
    read(backend, f"{player}/sanction", f"{path}/replay")
    read(bo, "/v1/me/sanction")
    backend.ok("DELETE", f"{player}/sanction")
    backend.ok("POST", f"{path}/void")
    crowd.server.sql("DELETE FROM enforcements")  # Their second pass is timed with the jobs.


def app(crowd: Crowd, watch: Stopwatch) -> None:
    backend = crowd.backend
    player = f"/v1/app/players/{backend.player().id}"
    backend.configure(barred_words=[unique("word")])
    hook = f"/v1/app/webhooks/{backend.hook(crowd.stand_ins.receiver.url)['id']}"
    backend.ok("PATCH", hook, {"enabled": False})
    backend.ok("POST", f"{hook}/rotate-secret", {})
    ping = backend.ok("POST", f"{hook}/ping")
    backend.ok("POST", f"{hook}/deliveries/{ping['id']}/retry")
    read(backend, "/v1/app", player, "/v1/app/webhooks")
    for path in (hook, f"{player}/tokens", player):
        backend.ok("DELETE", path)


def busy_player(crowd: Crowd, watch: Stopwatch) -> None:
    """The writes whose queries might read the whole of one player's history."""
    [other], busy, backend = crowd.draw(1), crowd.busy, crowd.backend
    with watch.case("the busy player"):
        match = busy.ok("POST", "/v1/challenges", {"to": [other.id], "game": "anagrams"})
        match = other.ok("POST", f"/v1/invitations/{match['invitations'][0]['id']}/accept")
        with watch.paused():
            each_draws_a_tile(match, [busy, other])
        busy.leave(match)
        backend.ok("POST", f"/v1/app/matches/{match['id']}/void")
        read(busy, "/v1/games/savagam/daily")
        busy.ok("DELETE", f"/v1/tickets/{queue(busy, 'bourse')['id']}")


TOURS = (accounts, friends, lobbies, leaderboards, tournaments, moderation, app, busy_player)
