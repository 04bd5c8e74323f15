"""Making, seeing, entering and following tournaments."""

from functools import partial

import pytest

from tests.features.tournaments.organising import ARENA, SWISS, Event
from tests.harness import at_once, eventually, refused
from tests.harness.apps import Backend, items


@pytest.fixture
def app(server):
    return Backend(server)


@pytest.mark.parametrize(
    ("terms", "code"),
    [
        (SWISS | {"clock": {}}, "clock_required"),
        (SWISS | {"clock": None}, "invalid_request"),
        (SWISS | {"rounds": None}, "wrong_length"),
        (SWISS | {"minutes": 5}, "wrong_length"),
        (ARENA | {"rounds": 3}, "wrong_length"),
        (SWISS | {"rounds": 21}, "invalid_request"),
        (SWISS | {"max_entrants": 2001}, "invalid_request"),
        (SWISS | {"name": " \u200b"}, "invalid_request"),
        (SWISS | {"options": {"no_such_option": 1}}, "invalid_request"),
        (SWISS | {"seats": 9}, "wrong_seat_count"),
        (SWISS | {"game": "savagam"}, "no_opponents"),
        (SWISS | {"starts_at": "2001-01-01T00:00:00Z"}, "invalid_start"),
        (SWISS | {"starts_at": "9999-12-31T23:59:59-23:00"}, "invalid_start"),
    ],
)
def test_bad_terms_are_refused_by_their_cause(server, terms, code):
    assert refused(server.guest().post("/v1/tournaments", terms)) == (422, code)


def test_a_name_with_a_barred_word_is_refused(app):
    app.configure(barred_words=["night"])
    assert refused(app.player().post("/v1/tournaments", SWISS)) == (422, "name_not_allowed")


def test_a_private_tournament_is_seen_by_code_or_by_those_in_it(server, app):
    organiser, invited, stranger = app.players(3)
    event = Event(organiser, seats=4)
    code = {"invite_code": "-".join(event.created["invite_code"].lower())}
    for outsider in (stranger, server.anonymous, Backend(server), Backend(server).player()):
        for part in ("", "/standings", "/matches"):
            assert refused(outsider.get(event.path + part)) == (404, "tournament_not_found")
        assert event.id not in outsider.get("/v1/tournaments").text
    assert refused(stranger.post(f"{event.path}/entries", {})) == (404, "tournament_not_found")
    assert refused(event.try_to_enter(Backend(server).player())) == (404, "tournament_not_found")

    terms = invited.ok("POST", "/v1/tournaments/preview", code)
    assert terms == {name: value for name, value in event.created.items() if name != "invite_code"}
    assert (terms["table_sizes"], terms["rated"]) == ([2, 3, 4], True)
    assert invited.ok("POST", f"{event.path}/entries", code)["entry"]["rank"] == 1
    for insider in (organiser, invited, app):
        assert [each["id"] for each in items(insider, "/v1/tournaments")] == [event.id]


def test_the_list_pages_through_public_tournaments_and_your_own(app):
    ada, bo = app.players(2)
    made = [Event(who, visibility=v).id for who in (ada, bo, app) for v in ("public", "private")]

    def listed(**query):
        return [made.index(each["id"]) for each in items(ada, "/v1/tournaments", limit=1, **query)]

    assert listed() == listed(status="waiting", game="Anagrams") == [4, 2, 1, 0]
    assert (listed(mine=True), listed(status="playing")) == ([1, 0], [])
    assert "invite_code" not in ada.ok("GET", f"/v1/tournaments/{made[2]}")


def test_the_list_pages_through_those_entered_in_the_order_of_their_making(app):
    ada = app.player()
    events = [Event(app, game=game) for game in ("anagrams", "dominoes") * 3]
    for event in reversed(events):
        ada.ok("POST", f"{event.path}/entries", {"invite_code": event.created["invite_code"]})
    newest_first = [event.id for event in reversed(events)]

    def listed(**query):
        return [each["id"] for each in items(ada, "/v1/tournaments", limit=1, **query)]

    assert listed() == listed(mine=True) == newest_first
    assert listed(game="anagrams") == newest_first[1::2]


def test_only_the_organiser_runs_it_and_a_player_only_until_the_start(app):
    ada, bo = app.players(2)
    event = Event(ada, [bo])
    changes = [("POST", "/start"), ("DELETE", ""), ("DELETE", f"/entries/{bo.id}")]
    assert refused(ada.post(f"{event.path}/start")) == (409, "too_few_entrants")
    event.enter(ada)
    for method, part in changes:
        assert refused(bo.send(method, event.path + part)) == (403, "not_organiser")
    event.start()
    for method, part in changes:
        assert refused(ada.send(method, event.path + part)) == (409, "tournament_started")


def test_a_starting_time_is_kept(server, app):
    [(tomorrow,)] = server.sql("SELECT now() + interval '1 day'")
    event = Event(app, app.players(2), starts_at=tomorrow.isoformat())
    assert refused(app.post(f"{event.path}/start")) == (409, "start_is_scheduled")


def test_a_rush_of_entries_fills_it_exactly(app):
    event, players = Event(app, max_entrants=3), app.players(6)
    answers = at_once(*(partial(event.try_to_enter, each) for each in players * 2))
    assert sorted(each.status_code for each in answers) == [201] * 6 + [409] * 6
    standings = event.standings()
    assert event.read()["entrants"] == len(standings) == 3
    leaver = event.players[next(iter(standings))]
    for _ in range(2):
        leaver.ok("DELETE", f"{event.path}/entries/me")
    assert event.read()["entrants"] == 2
    eventually(lambda: [row["rank"] for row in event.standings().values()] == [1, 2])


def test_standings_are_followed_live_from_another_node(app, other_server):
    event = Event(app, app.players(2), rounds=1, visibility="public").start()
    [match] = event.matches(1)
    watcher = app.player().on(other_server)
    with watcher.stream(f"{event.path}/stream") as stream:
        _, version, first = next(stream)
        assert [row["points"] for row in first["items"]] == [0, 0]
        waiting = {"after_version": version, "wait": 30}
        polled, _ = at_once(
            lambda: watcher.ok("GET", f"{event.path}/standings", params=waiting),
            lambda: event.resign_all_but_first(match),
        )
        *_, (_, last_version, last) = stream
    assert polled["version"] > version
    assert (last["status"], [row["points"] for row in last["items"]]) == ("finished", [1, 0])
    at_the_end = {"Last-Event-ID": str(last_version)}
    assert watcher.get(f"{event.path}/stream", headers=at_the_end).status_code == 204


def test_a_long_poll_gives_up_with_the_same_standings(app):
    event = Event(app)
    waiting = {"after_version": event.created["version"], "wait": 0.1}
    standings = app.ok("GET", f"{event.path}/standings", params=waiting)
    assert standings == {"items": [], "version": 0, "status": "waiting", "round": 0}


def test_a_players_tournaments_are_exported_and_forget_them(server, app):
    ada, bo = app.players(2)
    organised, entered = Event(ada, [bo], name="Ada's birthday"), Event(app, [ada])
    exported = ada.ok("GET", "/v1/me/export")["tournaments"]
    assert [each["id"] for each in exported] == [entered.id, organised.id]
    ada.ok("DELETE", "/v1/me")
    organised.organiser = app
    assert organised.until(status="cancelled")["name"] == "Tournament"
    entered.until(entrants=0)
    assert entered.standings() == {}
    for table in ("players", "tournaments", "tournament_entries"):
        assert not server.sql(f"SELECT 1 FROM {table} t WHERE t::text LIKE %s", f"%{ada.id}%")


def test_a_deleted_players_tournament_does_not_become_the_backends(app):
    (ada,) = app.players(1)
    own, orphan = Event(app), Event(ada)
    ada.ok("DELETE", "/v1/me")
    assert {each["id"] for each in items(app, "/v1/tournaments")} == {own.id, orphan.id}
    assert [each["id"] for each in items(app, "/v1/tournaments", mine=True)] == [own.id]
