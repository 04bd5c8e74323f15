"""Every route of the API's document, walked by those who should get nothing from it."""

import json
import re

import pytest

from tests.features.moderation.test_reports import report
from tests.features.tournaments.organising import SWISS
from tests.harness import eventually
from tests.harness.apps import Backend, Receiver, all_move, items, queue
from tests.harness.providers import OpenIdProvider
from tests.harness.servers import STORED_DOCUMENT

OPEN = "getGame listGames createGuest signIn"
"""Nobody's data: these answer anyone. So do a game's look-ups, and the probes."""
OWN = """
getMe renameMe deleteMe exportMe getAccount setAccount createStreamTicket listTokens listMatches
listBlocks listInvitations createTicket listTickets listNotices streamInbox
listFriends findPlayers declareProgram
saveDevice listDevices deleteDevice
getApp updateApp saveAppPlayer listAppPlayers createWebhook listWebhooks
createTournament listTournaments
listIdentities linkIdentity createRecoveryCodes
playDaily getDaily
listReports getMySanction
"""
"""They act on whoever calls. So does creating a match."""
APP_WIDE = """
getPlayer blockPlayer unblockPlayer getLeaderboard getStanding listRatings listRatingChanges
getDailyLeaderboard
reportPlayer joinByCode previewLobby addFriend removeFriend createChallenge previewTournament
"""
"""Open to any player of the same app, and to no other."""
PRIVATE = """
getMatch getReplay updateMatch cancelMatch takeSeat leaveMatch addBot startEarly removePlayer
listEvents streamMatch sendMessage listMessages invitePlayer rematch revokeToken
getInvitation acceptInvitation declineInvitation withdrawInvitation getTicket cancelTicket
getAppPlayer deleteAppPlayer mintToken revokeAppTokens createAppMatch getAppMatch seatAppPlayer
deleteWebhook pingWebhook listDeliveries retryDelivery updateWebhook rotateWebhookSecret
offerDraw withdrawDrawOffer markRead nudge unlinkIdentity
getTournament startTournament cancelTournament enterTournament withdrawFromTournament
removeTournamentEntrant getTournamentStandings streamTournament listTournamentMatches
updateReport setSanction getSanction liftSanction forceName unlockName
listAppMatches listAppEvents listAppMessages getAppReplay voidMatch
"""
"""They name something of somebody's. So does every route of a game's match."""

KINDS = {"open": OPEN, "own": OWN, "app-wide": APP_WIDE, "private": PRIVATE}


def kind_of(path, operation):
    for kind, names in KINDS.items():
        if operation["operationId"] in names.split():
            return kind
    if re.match(r"/v1/games/[\w-]+/matches/\{match_id\}", path):
        return "private"
    if re.fullmatch(r"/v1/games/[\w-]+/matches", path):
        return "own"
    is_look_up = re.match(r"/v1/games/[\w-]+/", path) and not operation.get("security")
    return "open" if is_look_up or path in ("/healthz", "/readyz", "/metrics") else None


class Home:
    """An app with one of everything."""

    def __init__(self, server, receiver, google):
        self.backend = backend = Backend(server)
        self.ada = ada = backend.player("Ada of the home app", "home-user")
        bo = backend.player("Bo of the home app")
        backend.configure(providers=google.settings())
        google.link(ada, "home-subject")
        self.receiver = receiver
        self.finished = all_move(backend.seat(ada, bo), ada, bo)
        ada.ok("POST", f"/v1/matches/{self.finished['id']}/messages", {"text": "Just between us"})
        bo.leave(self.finished)
        ada.leave(ada.ok("POST", "/v1/games/savagam/daily"))
        games = items(ada, "/v1/games")
        self.matches = {
            visibility: {
                game["id"]: ada.create(game["id"], seats=game["max_seats"], visibility=visibility)
                for game in games
            }
            for visibility in ("private", "public")
        }
        lobby = self.matches["private"]["anagrams"]
        inviting = f"/v1/matches/{lobby['id']}/invitations"
        webhook = backend.hook(receiver.url, types=["declined"])
        phone = {"platform": "fcm", "push_token": "home-push-token"}
        self.ids = {
            "player_id": ada.id,
            "token_id": items(ada, "/v1/tokens")[0]["id"],
            "invitation_id": ada.ok("POST", inviting, {"player_id": bo.id})["id"],
            "ticket_id": queue(ada)["id"],
            "tournament_id": ada.ok("POST", "/v1/tournaments", SWISS)["id"],
            "device_id": ada.ok("PUT", "/v1/me/devices/phone", phone)["id"],
            "report_id": report(bo, ada).json()["id"],
            "webhook_id": webhook["id"],
            "delivery_id": backend.ok("POST", f"/v1/app/webhooks/{webhook['id']}/ping")["id"],
        }
        eventually(lambda: backend.deliveries(webhook, status="delivered"))
        mute = {"kind": "mute", "reason": "Rude"}
        backend.ok("PUT", f"/v1/app/players/{ada.id}/sanction", mute)
        matches = [match for each in self.matches.values() for match in each.values()]
        self.secrets = [
            *(value for name, value in self.ids.items() if name != "device_id"),
            *(match["id"] for match in matches),
            *(
                "of the home app",
                "home-user",
                "home-subject",
                "home-push-token",
                "Just between us",
                self.finished["id"],
            ),
        ]

    def request(self, path, operation, visibility):
        """The path and a valid body, aimed at this app's things."""
        game = named[1] if (named := re.match(r"/v1/games/([\w-]+)/", path)) else "anagrams"
        game = "savagam" if "/daily" in path else game
        match = self.matches[visibility][game]
        over = operation["operationId"] in ("getReplay", "getAppReplay", "rematch", "listMessages")
        match_id = (self.finished if over and visibility == "private" else match)["id"]
        path = path.replace("{date}", "today")
        path = path.format(**self.ids, match_id=match_id, game=game, seat=0, provider="google")
        if operation["operationId"] == "listAppMatches":
            path += f"?player_id={self.ada.id}"
        if "requestBody" not in operation:
            return path, None
        content = operation["requestBody"]["content"]["application/json"]
        ours = {
            "player_id": self.ada.id,
            "player_ids": [self.ada.id],
            "to": [self.ada.id],
            "url": self.receiver.url,
            "invite_code": match["invite_code"],
        }
        example = next(iter(content["examples"].values()))["value"] if "examples" in content else {}
        example = {} if operation["operationId"] == "takeSeat" else content.get("example", example)
        return path, {name: ours.get(name, value) for name, value in example.items()}

    def state(self):
        webhooks = items(self.backend, "/v1/app/webhooks")
        return self.ada.ok("GET", "/v1/me/export"), [self.backend.deliveries(w) for w in webhooks]


@pytest.fixture(scope="module")
def operations():
    paths = json.loads(STORED_DOCUMENT.read_text())["paths"]
    found = [
        (method.upper(), path, operation)
        for path, methods in paths.items()
        for method, operation in methods.items()
        if method != "parameters"
    ]
    return sorted(found, key=lambda each: each[2]["operationId"] == "deleteMe")


@pytest.fixture(scope="module")
def home(server):
    with Receiver() as receiver, OpenIdProvider() as google:
        yield Home(server, receiver, google)


def test_every_route_is_classified(operations):
    assert [(m, path) for m, path, each in operations if not kind_of(path, each)] == []
    listed = {name for names in KINDS.values() for name in names.split()}
    assert listed <= {each["operationId"] for _, _, each in operations}


WALKERS = {
    "nobody": lambda server, home: server.anonymous,
    "a guest": lambda server, home: server.guest(),
    "a stranger in the same app": lambda server, home: home.backend.player("Cy"),
    "another app's player": lambda server, home: Backend(server).player(),
    "another app's backend": lambda server, home: Backend(server),
}


@pytest.mark.parametrize("who", WALKERS)
@pytest.mark.usefixtures("away_from_midnight")
def test_no_route_gives_anything_away(server, operations, home, who):
    walker, before = WALKERS[who](server, home), home.state()
    neighbour = who == "a stranger in the same app"
    scheme = "app_key" if isinstance(walker, Backend) else "token" if walker.token else None
    for method, template, operation in operations:
        kind, name = kind_of(template, operation), operation["operationId"]
        shared = kind == "app-wide" or name in ("listMatches", "createTicket")
        if kind == "open" or (neighbour and shared):
            continue
        path, body = home.request(template, operation, "private" if neighbour else "public")
        if name == "streamInbox" and scheme == "token":
            continue  # It never ends. `listNotices` reads the same rows.
        reply = walker.send(method, path, body)
        assert not [secret for secret in home.secrets if secret in reply.text], name
        if scheme and not any(scheme in each for each in operation["security"]):
            assert reply.status_code == 401, name
        elif kind == "own" or name in ("getLeaderboard", "getDailyLeaderboard"):
            assert reply.status_code < 500, name
        else:
            # The handler was reached, with a valid body, and knew of no such thing.
            assert reply.status_code == 404 or (not scheme and reply.status_code == 401), name
            assert reply.json()["code"] != "not_found", name
    assert home.state() == before


def test_the_walk_names_things_that_their_owners_can_read(operations, home):
    for method, template, operation in operations:
        named = kind_of(template, operation) in ("private", "app-wide")
        if named and method == "GET" and not operation["operationId"].startswith("stream"):
            owner = home.ada if {"token": []} in operation["security"] else home.backend
            owner.ok("GET", home.request(template, operation, "private")[0])


def test_another_apps_invite_code_opens_nothing(server, home):
    lobby = home.matches["private"]["anagrams"]
    body = {"invite_code": lobby["invite_code"]}
    assert (
        Backend(server).player().post(f"/v1/matches/{lobby['id']}/seats", body).status_code == 404
    )
