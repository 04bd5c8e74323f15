"""Tournaments that run themselves, on real nodes."""

from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest
from sqlalchemy import NullPool
from sqlalchemy.orm import Session

from parlor.features.tournaments.wakeups import PAIRED, WAKE
from parlor.store.database import engine_for
from parlor.store.retention import delete_matches
from tests.features.tournaments.organising import ARENA, Event
from tests.harness import Server, at_once, eventually, play_out, refused
from tests.harness.apps import Backend, all_move, items, notices


@pytest.fixture
def app(server, other_server):
    """Both nodes compete for each tournament's work."""
    return Backend(server)


def in_seconds(seconds):
    return (datetime.now(UTC) + timedelta(seconds=seconds)).isoformat()


def test_a_swiss_runs_from_its_start_to_its_final_standings(app):
    players = app.players(5)
    event = Event(players[0], players, rounds=3)
    event.start()
    expected, pairs = Counter(), set()
    for number in (1, 2, 3):
        matches = event.matches(2, round=number)
        [resting] = set(players).difference(*map(event.seated, matches))
        expected[resting.id] += 1
        for match in matches:
            expected[match["seats"][0]["player_id"]] += 1
            pairs.add(frozenset(event.seated(match)))
            event.resign_all_but_first(match)
    event.until(status="finished", round=3)
    assert len(pairs) == len(event.matches()) == 6
    assert event.points() == {each.id: expected[each.id] for each in players}
    assert [row["rank"] for row in event.standings().values()] == [1, 2, 3, 4, 5]
    assert list(event.points().values()) == sorted(event.points().values(), reverse=True)
    for player in players:
        told = eventually(lambda player=player: notices(player, "tournament_finished"))
        assert told == [{"game": "anagrams", "tournament_id": event.id}]
        seats, byes = notices(player, "matched"), notices(player, "tournament_bye")
        assert len(byes) <= 1
        assert [each["tournament_id"] for each in seats + byes] == [event.id] * 3
        assert {each["version"] for each in seats} == {1}
        theirs = items(player, f"{event.path}/matches", player_id="me")
        assert {each["id"] for each in theirs} == {each["match_id"] for each in seats}


def test_a_draw_is_half_a_point_and_only_the_first_meeting_is_rated(app):
    ada, bo = players = app.players(2)
    event = Event(app, players).start()
    for number in (1, 2):
        [match] = event.matches(1, round=number)
        all_move(match, ada, bo)
        for player in players:
            player.ok("POST", f"/v1/matches/{match['id']}/draw-offer")
        assert ada.read(match)["rated"] == (number == 1)
    event.until(status="finished")
    assert event.points() == {ada.id: 1, bo.id: 1}
    second, first = event.matches()
    assert event.seated(second) == event.seated(first)[::-1]


def test_voiding_a_match_takes_its_points_back_even_after_the_end(app):
    event = Event(app, app.players(4), rounds=1).start()
    played, in_play = event.matches(2)
    event.resign_all_but_first(played)
    app.ok("POST", f"/v1/app/matches/{in_play['id']}/void", {})
    event.until(status="finished")
    assert list(event.points().values()) == [1, 0, 0, 0]
    app.ok("POST", f"/v1/app/matches/{played['id']}/void", {})
    eventually(lambda: list(event.points().values()) == [0] * 4)


def test_an_arena_pairs_again_until_its_time_is_up(server, app):
    players = app.players(3)
    event = Event(app, players, ARENA).start()
    [first] = event.matches(1)
    [waiting] = set(players) - set(event.seated(first))
    event.resign_all_but_first(first)
    second = event.matches(2)[0]
    assert waiting in event.seated(second)
    began_earlier = "UPDATE tournaments SET started_at = started_at - %s WHERE id = %s"
    server.sql(began_earlier, timedelta(minutes=ARENA["minutes"]), event.id)
    assert refused(event.try_to_enter(app.player())) == (409, "entries_closed")
    event.resign_all_but_first(second)
    event.until(status="finished")
    assert sum(event.points().values()) == len(event.matches()) == 2


def test_leases_that_run_out_repeat_no_round_and_no_match(server, app):
    players = app.players(6)
    event = Event(app, players).start()

    def expire_leases():
        server.sql("UPDATE tournaments SET leased_until = now() WHERE id = %s", event.id)
        server.sql("INSERT INTO tournament_wakeups (tournament_id) VALUES (%s)", event.id)
        unopened = "tournament_id = %s AND match_id IS NULL"
        server.sql(f"UPDATE tournament_pairings SET due_at = now() WHERE {unopened}", event.id)
        server.sql("SELECT pg_notify('parlor', %s)", f"nobody {WAKE}:x {PAIRED}:x")

    for number in (1, 2):
        eventually(lambda n=number: expire_leases() or len(event.matches(round=n)) == 3, 40)
        for match in event.matches(round=number):
            event.resign_all_but_first(match)
    event.until(status="finished")
    assert [len(items(each, "/v1/matches", mine=True)) for each in players] == [2] * 6
    assert sum(event.points().values()) == 6


def withdraw(server, app, event, player):
    player.ok("DELETE", f"{event.path}/entries/me")


def remove(server, app, event, player):
    app.ok("DELETE", f"{event.path}/entries/{player.id}")


def ban(server, app, event, player):
    app.ok("PUT", f"/v1/app/players/{player.id}/sanction", {"kind": "ban", "reason": "Cheating"})


def delete(server, app, event, player):
    player.ok("DELETE", "/v1/me")


@pytest.mark.parametrize("take_out", [withdraw, remove, ban, delete])
def test_an_entrant_who_goes_in_mid_match_holds_nobody_up(server, app, take_out):
    event = Event(app, app.players(2)).start()
    [first] = event.matches(1)
    gone, stayed = event.seated(first)
    event.enter(late := app.player())
    take_out(server, app, event, gone)
    [second] = event.matches(1, round=2)
    assert set(event.seated(second)) == {stayed, late}
    assert event.points() == {stayed.id: 1, late.id: 0, None if take_out is delete else gone.id: 0}
    if take_out is ban:
        app.ok("DELETE", f"/v1/app/players/{gone.id}/sanction")
    if take_out in (remove, ban):
        assert refused(event.try_to_enter(gone)) == (409, "removed_from_tournament")
        assert eventually(lambda: notices(gone, "tournament_withdrawn"))


def test_entrants_may_go_just_as_their_round_is_opened(server, app):
    players, last_two = app.players(8), app.players(2)
    event = Event(app, players + last_two, rounds=1)

    def start_then_go():
        """It takes two entrants to start, however quick the others are."""
        event.start()
        for player in last_two:
            going(withdraw, server, app, event, player)

    ways = [withdraw, remove, ban, delete] * 2
    at_once(
        start_then_go,
        *(
            lambda w=w, p=p: going(w, server, app, event, p)
            for w, p in zip(ways, players, strict=True)
        ),
    )
    eventually(lambda: "ended_at" in event.read())


def going(way, server, app, event, player):
    """A request may find that the others' leaving has already ended the tournament."""
    try:
        way(server, app, event, player)
    except AssertionError as error:
        assert "tournament_over" in str(error)


def test_a_no_show_is_withdrawn_and_may_come_back(app):
    players = app.players(3)
    event = Event(app, players, rounds=3, clock={"bank_seconds": 0.2}, break_seconds=60).start()
    [absent] = eventually(lambda: [p for p in players if notices(p, "tournament_withdrawn")])
    assert (event.standings()[absent.id]["status"], event.points()[absent.id]) == ("absent", 0)
    version = event.enter(absent)["version"]
    eventually(lambda: event.read()["version"] > version)
    assert (event.read()["entrants"], event.read()["round"]) == (3, 1)


def test_a_blocked_pair_never_meet(app):
    ada, bo, *_ = players = app.players(4)
    ada.ok("POST", "/v1/blocks", {"player_id": bo.id})
    event = Event(app, players, rounds=3).start()
    for number in (1, 2, 3):
        for match in event.matches(2, round=number):
            assert set(event.seated(match)) != {ada, bo}
            event.resign_all_but_first(match)
    event.until(status="finished")


def reach_time_limit(server, match):
    server.sql("UPDATE tournament_pairings SET due_at = now() WHERE match_id = %s", match["id"])


def test_in_a_game_without_turns_those_who_never_act_are_absent(server, app):
    event = Event(app, app.players(3), game="gammut", rounds=1).start()
    [match] = event.matches(1)
    players = event.seated(match)
    dealer = players[players[0].read(match)["to_act"][0]]
    assert dealer.read(all_move(match, dealer))["to_act"] == []
    reach_time_limit(server, match)
    event.until(status="finished")
    assert dealer.read(match)["status"] == "cancelled"
    standings = [(row["status"], row["points"]) for row in event.standings().values()]
    assert standings == [("entered", 1), ("absent", 0), ("absent", 0)]


def test_a_match_is_stopped_after_the_minutes_in_the_terms(app):
    event = Event(app, app.players(2), rounds=1, match_minutes=0.01).start()
    event.until(status="finished")


def test_a_stopped_match_is_scored_as_it_stood(server, app):
    players = app.players(2)
    event = Event(app, players, rounds=1).start()
    reach_time_limit(server, all_move(event.matches(1)[0], *players))
    event.until(status="finished")
    assert list(event.points().values()) == [0.5, 0.5]


def test_points_outlive_a_pruned_match_and_a_lost_match_ends_at_its_limit(server, app):
    event = Event(app, app.players(4), rounds=1).start()
    played, lost = event.matches(2)
    event.resign_all_but_first(played)
    with Session(engine_for(server.database_url, poolclass=NullPool)) as session, session.begin():
        delete_matches(session, [played["id"], lost["id"]])
    reach_time_limit(server, lost)
    event.until(status="finished")
    assert list(event.points().values()) == [1, 0, 0, 0]
    assert [match["status"] for match in event.matches()] == ["finished", "cancelled"]


def test_partners_score_together(app):
    terms = {"game": "flinche", "seats": 4, "options": {"partners": True}, "rounds": 1}
    event = Event(app, app.players(4), **terms).start()
    [match] = event.matches(1)
    players = event.seated(match)
    teams = [seat["team"] for seat in players[0].read(match)["seats"]]
    for player, team in zip(players, teams, strict=True):
        if team == 0:
            player.leave(match)
    event.until(status="finished")
    assert [event.points()[each.id] for each in players] == teams


def test_bots_fill_a_table_that_the_game_needs_more_for(app):
    event = Event(app, app.players(2), game="pit", seats=4).start()
    [match] = event.matches(1)
    seen = event.seated(match)[0].read(match)
    assert (len(match["seats"]), len(seen["seats"]), seen["rated"]) == (2, 3, False)
    app.ok("DELETE", event.path)
    for player in event.seated(match):
        player.leave(match)
        assert eventually(lambda player=player: notices(player, "tournament_cancelled"))
    assert len(event.matches()) == 1


def test_at_its_starting_time_it_starts_or_is_cancelled(server, app):
    ada, bo = app.players(2)
    lonely, ready = (Event(app, who, starts_at=in_seconds(600)) for who in ([ada], [ada, bo]))
    for event in (lonely, ready):
        server.sql("UPDATE tournaments SET starts_at = now() + '1 s' WHERE id = %s", event.id)
        server.sql("INSERT INTO tournament_wakeups (tournament_id) VALUES (%s)", event.id)
    lonely.until(status="cancelled")
    ready.until(status="playing", round=1)
    assert eventually(lambda: notices(ada, "tournament_cancelled"))


@pytest.fixture(scope="module")
def limited(migrated, toy):
    """An outside plugin, on a node where a player may have one open match."""
    settings = {"PARLOR_RATE_LIMITS": None, "PARLOR_OPEN_MATCHES": 1}
    with Server(migrated(), **settings, **toy) as server:
        yield server


def test_an_outside_plugin_is_played_out_at_uneven_tables(limited):
    app = Backend(limited)
    event = Event(app, app.players(5), game="toy", seats=3, rounds=1).start()
    for match in event.matches(2):
        players = event.seated(match)
        play_out(players[0].read(match), players)
    event.until(status="finished")
    assert sum(event.points().values()) == 1.5 + 1


def test_a_player_at_their_limit_of_matches_forfeits(limited):
    app = Backend(limited)
    busy, free = app.players(2)
    busy.create("toy")
    event = Event(app, [busy, free], game="toy").start()
    event.until(status="finished")
    assert (event.points(), event.matches()) == ({free.id: 1, busy.id: 0}, [])
    assert eventually(lambda: notices(busy, "tournament_withdrawn"))


def test_an_arena_spends_its_entrants_budgets_of_new_matches(database, toy):
    """At this scale a player's budget is three matches, and each pays half of a match."""
    with Server(database, PARLOR_RATE_LIMITS=None, PARLOR_BUDGET_SCALE=0.01, **toy) as server:
        app = Backend(server)
        event = Event(app, app.players(2), ARENA, game="toy").start()
        for count in range(1, 8):
            event.resign_all_but_first(event.matches(count)[0])
        event.until(entrants=0)
        assert len(event.matches()) == 7


def test_a_player_may_organise_and_enter_only_so_many(limited):
    app = Backend(limited)
    ada = app.player()
    for _ in range(10):
        Event(ada, [ada], game="toy")
        Event(app, [ada], game="toy")
    one_more = ada.post("/v1/tournaments", ARENA | {"game": "toy"})
    assert refused(one_more) == (429, "too_many_tournaments")
    assert refused(Event(app, game="toy").try_to_enter(ada)) == (429, "too_many_tournaments")
