import random
import re
import time
from datetime import UTC, datetime, timedelta
from hashlib import sha256

import pytest

from tests.harness import Server, at_once, plugin_path, refused
from tests.harness.apps import Backend, items

pytestmark = pytest.mark.usefixtures("away_from_midnight")

DAILY = "/v1/games/riddle/daily"
BOARD = f"{DAILY}/today/leaderboard"


@pytest.fixture(scope="module")
def server(migrated, tmp_path_factory):
    """Seeds are refused here, as in production."""
    path = plugin_path(
        tmp_path_factory.mktemp("riddle"), riddle="tests.features.daily.riddle:Riddle"
    )
    games = {"PYTHONPATH": path, "PARLOR_GAMES": "riddle,anagram-solitaire,savagam,anagrams"}
    with Server(migrated(), workers=2, PARLOR_SANDBOX=None, **games) as server:
        yield server


def end_the_day(server):
    """Move every puzzle a day into the past, with today's ending at this moment."""
    now = rf"\1:{time.time()}"
    server.sql(
        "UPDATE steps SET entry = regexp_replace(entry, %s, %s, 'g')", r'("until"):[\d.]+', now
    )
    # A new step id makes a worker that has cached the match read it again.
    server.sql(
        """UPDATE matches SET step_id = step_id || 'x', wake_at = wake_at * 0, record = replace(
            regexp_replace(record, %s, %s), '"' || step_id || '"', '"' || step_id || 'x"')""",
        r'("secret_until"):[\d.]+',
        now,
    )
    for table in ("daily_puzzles", "daily_tries"):
        server.sql(f"UPDATE {table} SET day = day - 1000; UPDATE {table} SET day = day + 999")


def play(player, guesses=0):
    match = player.ok("POST", DAILY)
    for _ in range(guesses):
        player.act(match, "guess", {"text": "my-own-guess"})
    return player.act(match, "stop")


def ranked(client, path=BOARD, **query):
    return [(line["rank"], line["player_id"]) for line in items(client, path, **query)]


def streaks(player):
    puzzle = player.ok("GET", DAILY)
    return puzzle["streak"], puzzle["best_streak"]


def test_racing_players_share_one_deal_and_get_one_match_each(server):
    players = Backend(server).players(3)
    replies = at_once(*[lambda p=player: p.ok("POST", DAILY) for player in players * 4])
    assert len({match["seed_hash"] for match in replies}) == 1
    assert len({(match["host_id"], match["id"]) for match in replies}) == 3
    assert Backend(server).player().ok("POST", DAILY)["seed_hash"] != replies[0]["seed_hash"]
    ada = players[0]
    first = ada.ok("POST", DAILY)
    ada.leave(first)
    again = ada.ok("POST", DAILY)
    assert (again["id"], again["status"]) == (first["id"], "finished")
    midnight = datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0)
    assert datetime.fromisoformat(first["secret_until"]) == midnight + timedelta(days=1)
    assert first["expires_at"] == first["secret_until"]
    end_the_day(server)
    tomorrow = ada.ok("POST", DAILY)
    assert tomorrow["id"] != first["id"] and tomorrow["seed_hash"] != first["seed_hash"]


@pytest.mark.parametrize("ending", ["stop", "resign", "void"])
def test_no_route_tells_the_seed_or_an_answer_until_the_day_is_over(server, ending):
    backend = Backend(server)
    ada = backend.player()
    match = ada.ok("POST", DAILY)
    own, apps = f"/v1/matches/{match['id']}", f"/v1/app/matches/{match['id']}"
    [(record,)] = server.sql("SELECT record FROM matches WHERE id = %s", match["id"])
    seed, answer = re.search(r'"seed":"(\w+)"', record)[1], re.search(r"answer-\w+", record)[0]
    ada.act(match, "guess", {"text": "my-own-guess"})
    to_app = backend.get(apps).text
    with ada.stream(match) as stream:
        if ending == "stop":
            to_ada = ada.attempt(match, "stop").text
        elif ending == "resign":
            to_ada = ada.send("DELETE", f"{own}/seats/me").text
        else:
            to_ada = str(backend.ok("POST", f"{apps}/void"))
        to_ada += str(list(stream))
    typed = f"/v1/games/riddle/matches/{match['id']}"
    lists = ["/v1/matches?mine=true&order=updated", "/v1/me/export", "/v1/inbox", DAILY, BOARD]
    for path in [own, typed, f"{own}/events", f"{typed}/events", f"{typed}/moves", *lists]:
        to_ada += str(ada.ok("GET", path))
    to_ada += str([ada.ok("POST", DAILY), ada.ok("POST", f"{own}/rematch")])
    for path in [apps, f"{apps}/events", f"/v1/app/matches?player_id={ada.id}", BOARD]:
        to_app += str(backend.ok("GET", path))
    assert seed not in to_ada + to_app and answer not in to_ada + to_app
    assert "my-own-guess" in to_ada and "my-own-guess" not in to_app
    closed = [(ada, own + tail) for tail in ("/replay", "?version=2", "?seat=0", "/events?seat=0")]
    closed += [(ada, f"{typed}?version=3"), (backend, f"{apps}/replay")]
    assert {refused(who.get(path)) for who, path in closed} == {(409, "still_secret")}
    hidden, etag = ada.events(match), ada.get(own).headers["ETag"]

    end_the_day(server)
    assert all(who.get(path).is_success for who, path in closed)
    shown = ada.ok("GET", own, headers={"If-None-Match": etag})
    assert shown["seed"] == seed and sha256(seed.encode()).hexdigest() == match["seed_hash"]
    assert [each["id"] for each in ada.events(match)] == [each["id"] for each in hidden]
    if ending != "void":
        assert shown["view"]["answer"] == answer and answer in str(ada.events(match))


def test_a_game_whose_ending_tells_nothing_shows_it_at_once_and_gives_no_hints(server):
    ada, bo = Backend(server).players(2)
    mine, theirs = (each.ok("POST", "/v1/games/anagram-solitaire/daily") for each in (ada, bo))
    assert mine["view"] == theirs["view"]
    assert [move["action"] for move in ada.moves(mine)] == ["give-up"]
    assert [each["type"] for each in ada.act(mine, "give-up")["events"]] == ["gave_up", "finished"]
    assert refused(bo.get(f"/v1/matches/{mine['id']}")) == (404, "match_not_found")


def test_tries_are_ranked_by_score_and_then_time(server):
    backend = Backend(server)
    slow, quick, best, unfinished, deleted = backend.players(5)
    slow.ok("POST", DAILY)
    unfinished.ok("POST", DAILY)
    for player, guesses in [(quick, 1), (deleted, 3), (best, 2), (slow, 1)]:
        play(player, guesses)
    deleted.ok("DELETE", "/v1/me")
    assert ranked(backend, limit=1) == [(1, best.id), (2, quick.id), (3, slow.id)]
    assert ranked(slow, around="me", limit=1) == [(3, slow.id)]
    assert ranked(slow, among="friends") == [(1, slow.id)]
    assert refused(unfinished.get(BOARD, params={"around": "me"})) == (404, "not_ranked")
    assert ranked(Backend(server)) == []
    backend.ok("PUT", f"/v1/app/players/{best.id}/sanction", {"kind": "ban", "reason": "Cheating"})
    assert ranked(slow, around="me", limit=1) == [(2, slow.id)]
    late_program = backend.player()
    for program in (quick, late_program):
        program.ok("PUT", "/v1/me/program")
    play(late_program, 3)
    assert ranked(slow, around="me") == [(1, slow.id)]
    assert ranked(quick, around="me") == [(1, late_program.id), (2, quick.id)]


def test_a_players_rank_agrees_with_the_pages_as_tries_change_and_go(server):
    app, chance = Backend(server), random.Random(1)
    players = app.players(16)
    result = (
        "UPDATE daily_tries SET won = %s, score = %s, negated_seconds = %s WHERE player_id = %s"
    )
    for player in players:
        play(player)
        seconds = chance.choice([0, 31.5, 32, 32.5, 64, 700])  # The bands are 32 seconds wide.
        server.sql(result, chance.random() < 0.3, chance.choice([0, 1.5]), -seconds, player.id)
    voided, deleted, *rest = players
    app.ok("POST", f"/v1/app/matches/{voided.ok('GET', DAILY)['match_id']}/void")
    deleted.ok("DELETE", "/v1/me")

    def own_line(player):
        [line] = player.ok("GET", BOARD, params={"around": "me", "limit": 1})["items"]
        return line["rank"], line["player_id"]

    assert sorted(map(own_line, rest)) == ranked(app)


def test_a_try_that_is_open_at_midnight_ends_as_it_stands(server):
    ada = Backend(server).player()
    match = ada.ok("POST", DAILY)
    ada.act(match, "guess", {"text": "one"})
    end_the_day(server)
    assert refused(ada.attempt(match, "guess", {"text": "two"})) == (409, "match_over")
    yesterday = datetime.now(UTC).date() - timedelta(days=1)
    [line] = items(ada, f"{DAILY}/{yesterday}/leaderboard")
    assert (line["score"], line["streak"], ranked(ada)) == (1, 0, [])


def test_a_streak_grows_daily_and_is_broken_by_a_gap_or_a_void(server):
    backend = Backend(server)
    ada, matches = backend.player(), []
    for days in range(4):
        assert streaks(ada) == (days, days)
        matches.append(play(ada))
        end_the_day(server)
    backend.ok("POST", f"/v1/app/matches/{matches[1]['id']}/void")
    assert streaks(ada) == (2, 2)
    end_the_day(server)
    assert streaks(ada) == (0, 2)
    today = play(ada)
    assert streaks(ada) == (1, 2)
    backend.ok("POST", f"/v1/app/matches/{today['id']}/void")
    assert (streaks(ada), ranked(ada), ada.ok("POST", DAILY)["id"]) == ((0, 2), [], today["id"])
    exported = ada.ok("GET", "/v1/me/export")["daily_tries"]
    assert [each["streak"] for each in exported] == [0, 2, 1, 0, 1]


def test_pruning_keeps_the_result_and_gives_no_second_try(server):
    ada = Backend(server).player()
    server.sql("DELETE FROM matches WHERE id = %s", play(ada)["id"])
    assert refused(ada.post(DAILY)) == (404, "match_not_found")
    assert ranked(ada) == [(1, ada.id)]


def test_bad_requests_name_their_cause(server):
    ada = server.guest()
    assert refused(ada.post("/v1/games/anagrams/daily")) == (422, "no_daily_puzzle")
    assert refused(ada.get(f"{DAILY}/2027-02-30/leaderboard")) == (422, "invalid_date")
    assert items(ada, f"{DAILY}/9999-12-31/leaderboard") == []
    assert refused(ada.get(BOARD, params={"cursor": "WzFd"})) == (422, "invalid_cursor")
