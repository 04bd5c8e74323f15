import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime, timedelta

import psycopg
import pytest

from parlor.features.ratings.models import SHORT_HISTORY
from parlor.features.ratings.periods import period_of
from tests.harness import eventually, refused
from tests.harness.apps import Backend, all_move, items

pytestmark = pytest.mark.usefixtures("away_from_midnight")

BOARD = "/v1/games/anagrams/leaderboard"
PERIODS = [{}, {"period": "week"}, {"period": "month"}]


def beat(backend, winner, loser):
    match = all_move(backend.seat(winner, loser), winner, loser)
    loser.leave(match)
    return match


def void(backend, match):
    backend.ok("POST", f"/v1/app/matches/{match['id']}/void")


def rating(player):
    [only] = items(player, "/v1/players/me/ratings")
    return only


def ids(lines):
    return [line["player_id"] for line in lines]


def test_a_week_belongs_to_the_year_of_its_thursday():
    assert [period_of("week", date(2027, 1, day)) for day in (3, 4)] == ["2026-W53", "2027-W01"]
    assert period_of("month", date(2027, 1, 3)) == "2027-01"


def test_a_period_starts_afresh_and_counts_three_meetings_of_a_pair(server):
    backend = Backend(server)
    ada, bo, cy = backend.players(3)
    beat(backend, bo, ada)
    earlier = datetime.now(UTC).date() - timedelta(days=70)
    for table in ("period_ratings", "rating_changes"):
        server.sql(
            f"""UPDATE {table} SET period = CASE WHEN period ~ 'W' THEN %s ELSE %s END
            WHERE period <> '' AND player_id IN (%s, %s)""",
            *(period_of("week", earlier), period_of("month", earlier), ada.id, bo.id),
        )
    assert items(ada, BOARD, period="week") == items(ada, BOARD, period="month") == []
    beat(backend, ada, bo)
    assert [line["rating"] for line in items(ada, BOARD, period="week")] == [1658, 1342]
    for loser in (bo, bo, bo, cy):
        beat(backend, ada, loser)
    assert [items(ada, BOARD, **period)[0]["played"] for period in PERIODS] == [6, 4, 4]
    assert ids(items(ada, BOARD, period="week", date=str(earlier))) == [bo.id, ada.id]
    assert refused(ada.get(BOARD, params={"date": str(earlier)})) == (422, "invalid_request")
    assert len(ada.ok("GET", "/v1/me/export")["period_ratings"]) == 4


def test_meetings_are_counted_early_and_late_in_a_long_history(server):
    backend = Backend(server)
    ada, bo, cy = backend.players(3)
    beat(backend, ada, bo)
    skipped = "UPDATE period_ratings SET voided = %s WHERE player_id = %s"
    server.sql(skipped, SHORT_HISTORY - 2, ada.id)
    for loser in (bo, bo, bo, cy):
        beat(backend, ada, loser)
    assert [items(ada, BOARD, **period)[0]["played"] for period in PERIODS] == [5, 4, 4]


@pytest.mark.parametrize("period", PERIODS[:2])
def test_every_view_of_a_leaderboard_agrees_with_sorting_its_players(server, period):
    backend, chance = Backend(server), random.Random(7)
    players = backend.players(14)
    week = period_of("week", datetime.now(UTC).date())
    keys = {p.id: (chance.random() < 0.5, chance.choice([1490, 1496, 1500, 1600])) for p in players}
    for player_id, (established, mu) in keys.items():
        server.sql(
            f"""INSERT INTO {"period_ratings (period," if period else "ratings ("} player_id, game,
                app_id, established, mu, sigma, best, wins, draws, losses, streak)
            SELECT {f"'{week}'," if period else ""} id, 'anagrams', app_id, %s, %s, 1, 1, 1, 0, 0, 0
            FROM players WHERE id = %s""",
            *(established, mu, player_id),
        )
    ordered = sorted(players, key=lambda each: (*keys[each.id], each.id), reverse=True)
    banned, programs, me = ordered[1], [ordered[2], ordered[9]], ordered[7]
    friends = [banned, programs[0], ordered[3], ordered[12]]
    for friend in friends:
        me.ok("POST", "/v1/friends", {"player_id": friend.id})
        friend.ok("POST", "/v1/friends", {"player_id": me.id})
    me.ok("POST", "/v1/friends", {"player_id": ordered[0].id})  # It is never accepted.
    for program in programs:
        program.ok("PUT", "/v1/me/program")
    backend.ok("PUT", f"/v1/app/players/{banned.id}/sanction", {"kind": "ban", "reason": "Abuse"})

    def check(expected, **query):
        query |= period
        lines = items(me, BOARD, limit=2, **query)
        assert [(e["rank"], e["player_id"]) for e in lines] == [
            (rank, each.id) for rank, each in enumerate(expected, 1)
        ]
        for place, line in enumerate(lines):
            around = items(me, BOARD, around=line["player_id"], limit=5, **query)
            assert around == lines[max(place - 2, 0) :]
            if "among" not in query:
                assert me.ok("GET", f"{BOARD}/{line['player_id']}", params=period) == line
        return lines

    people = [each for each in ordered if each not in programs]
    check([each for each in people if each is not banned])
    check([ordered[3], me, ordered[12]], among="friends")
    assert all(line["program"] for line in check(programs, programs="true"))
    assert ids(items(programs[1], BOARD, around="me", **period)) == [each.id for each in programs]
    assert refused(me.get(f"{BOARD}/{banned.id}", params=period)) == (404, "not_rated")
    server.sql("UPDATE players SET banned_until = now() WHERE id = %s", banned.id)
    check(people)
    assert backend.get(BOARD, params={"among": "friends"}).status_code == 401


@pytest.mark.parametrize("period", PERIODS)
def test_a_first_rating_is_left_out_for_a_player_who_is_already_a_program_or_banned(server, period):
    backend = Backend(server)
    program, cheat, ada, bo = backend.players(4)
    program.ok("PUT", "/v1/me/program")
    beat(backend, program, bo)
    all_move(backend.seat(cheat, ada), cheat, ada)
    sanction = f"/v1/app/players/{cheat.id}/sanction"
    backend.ok("PUT", sanction, {"kind": "ban", "reason": "Abuse"})  # This resigns their match.

    def ranks(*players):
        assert {*ids(items(bo, BOARD, **period))} == {each.id for each in players}
        return sorted(bo.ok("GET", f"{BOARD}/{each.id}", params=period)["rank"] for each in players)

    assert ranks(ada, bo) == [1, 2]
    assert ids(items(bo, BOARD, programs="true", **period)) == [program.id]
    backend.ok("DELETE", sanction)
    assert ranks(ada, bo, cheat) == [1, 2, 3]


def test_a_ban_covers_a_rating_that_was_being_written(server):
    backend = Backend(server)
    cheat, ada = backend.players(2)
    sanction = f"/v1/app/players/{cheat.id}/sanction"
    waiting = "SELECT 1 FROM pg_locks WHERE NOT granted AND objid = CAST(hashtext(%s) AS oid)"
    with ThreadPoolExecutor(1) as pool, psycopg.connect(server.database_url) as rating:
        rating.execute("SELECT pg_advisory_xact_lock(1, hashtext(%s))", [cheat.id])
        rating.execute(
            """INSERT INTO ratings (player_id, game, app_id, mu, sigma, best, wins, draws, losses,
                streak) SELECT id, 'anagrams', app_id, 1, 1, 1, 1, 0, 0, 0 FROM players
            WHERE id = %s""",
            [cheat.id],
        )
        ban = pool.submit(backend.ok, "PUT", sanction, {"kind": "ban", "reason": "Abuse"})
        eventually(lambda: server.sql(waiting, cheat.id))
    ban.result()
    assert items(ada, BOARD) == []


def test_voiding_the_latest_match_restores_everything(server):
    backend = Backend(server)
    ada, bo, cy, di = backend.players(4)
    for loser in (bo, bo, cy, cy):
        beat(backend, ada, loser)

    def everything():
        boards = [items(ada, BOARD, around=cy.id, **period) for period in PERIODS]
        return boards, rating(ada), items(ada, "/v1/players/me/ratings/anagrams/history")

    before, last = everything(), beat(backend, di, ada)
    assert not rating(ada)["provisional"]
    void(backend, last)
    assert everything() == before
    assert items(di, "/v1/players/me/ratings") == []
    beat(backend, ada, bo)
    assert rating(ada)["played"] == 5 and rating(ada)["provisional"]


def test_voiding_an_earlier_match_takes_out_only_what_it_added(server):
    backend = Backend(server)
    ada, bo, cy = backend.players(3)
    _, lost, _ = beat(backend, ada, cy), beat(backend, bo, ada), beat(backend, ada, cy)
    path = "/v1/players/me/ratings/anagrams/history"
    before, bystander, (_, loss, _) = rating(ada), rating(cy), items(ada, path)
    bo.ok("DELETE", "/v1/me")
    void(backend, lost)
    after, (third, first) = rating(ada), items(ada, path)
    assert after["rating"] == pytest.approx(
        before["rating"] + loss["before"] - loss["after"], abs=2
    )
    assert (after["wins"], after["losses"], after["streak"]) == (2, 0, 2)
    assert after["deviation"] > before["deviation"] and rating(cy) == bystander
    assert (third["before"], third["after"]) == (first["after"], after["best"])
    beat(backend, ada, cy)
    assert [items(ada, BOARD, **period)[0]["played"] for period in PERIODS] == [3, 3, 3]


def test_voiding_matches_in_any_order_keeps_best_and_streak_true_to_the_history(server):
    backend = Backend(server)
    ada, bo, cy = backend.players(3)
    pairs = [(ada, bo), (ada, cy), (bo, ada), (ada, cy), (cy, ada)]
    matches = [beat(backend, winner, loser) for winner, loser in pairs]
    for place, streak in [(0, 0), (2, 0), (4, 2), (1, 1)]:
        void(backend, matches[place])
        history = items(ada, "/v1/players/me/ratings/anagrams/history")
        assert rating(ada)["best"] == max(each["after"] for each in history)
        assert rating(ada)["streak"] == streak


def test_matches_that_finish_at_once_are_each_rated(server):
    backend = Backend(server)
    players = backend.players(12)
    winners, losers = players[:6], players[6:]
    matches = [all_move(backend.seat(*pair), *pair) for pair in zip(winners, losers, strict=True)]
    with ThreadPoolExecutor(len(matches)) as pool:
        list(pool.map(lambda loser, match: loser.leave(match), losers, matches))
    for period in PERIODS:
        board = {line["player_id"]: line["rating"] for line in items(players[0], BOARD, **period)}
        assert [board[each.id] for each in players] == [1658] * 6 + [1342] * 6
