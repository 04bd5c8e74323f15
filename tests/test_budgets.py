"""What one player, and one address, can cost a node."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from parlor.errors import TooManyRequests
from parlor.runtime import limits, shared_table
from parlor.runtime.limits import Budget, RateLimiter, Throttle
from parlor.settings import Settings
from parlor.store.database import Database
from tests.harness import Client, Server, eventually, refused
from tests.harness.operating import MANUAL

SCALE = 0.02


@pytest.fixture(scope="module")
def node(migrated):
    settings = {
        "PARLOR_RATE_LIMITS": None,
        "PARLOR_BUDGET_SCALE": SCALE,
        "PARLOR_GAMES": "anagrams,anagram-solitaire,gammut",
    }
    with Server(migrated(), workers=2, PARLOR_TRUSTED_PROXIES=1, **settings) as server:
        yield server


def at_address(client, address):
    client.headers["X-Forwarded-For"] = address
    return client


def test_the_manual_gives_every_budget():
    budgets = [each for each in vars(limits).values() if isinstance(each, Budget)]
    assert budgets
    for budget in budgets:
        figures = f"{budget.burst:,} at once, then one every {budget.seconds:g} s"
        assert f"| {budget.name.capitalize()} | {figures} |" in MANUAL


def test_an_address_has_the_budgets_of_a_few_players_however_many_it_makes():
    limiter, budget = RateLimiter(Settings(players_per_address=3), None), Budget("tries", 10, 3600)

    def tries(player, address):
        limiter.player_request(player, address, is_write=False)
        for count in range(100):
            try:
                limiter.spend(budget, player)
            except TooManyRequests:
                return count
        return None

    spent = [tries(f"player {n}", "192.0.2.1") for n in range(5)]
    assert spent == [10, 10, 10, 0, 0]
    assert tries("someone else", "192.0.2.2") == 10


def test_nobody_inherits_a_strangers_debt(monkeypatch):
    monkeypatch.setattr(shared_table, "SLOTS", 8)
    limiter, budget = RateLimiter(Settings(), None), Budget("tries", 1, 3600)
    for n in range(1000):
        limiter.request(f"player {n}")
        assert limiter.charge(budget, f"player {n}", 0) == 0
        assert limiter.charge(budget, f"player {n}", 5) > 3600


def test_creating_and_leaving_in_a_loop_is_bounded(node):
    ada = at_address(node.guest(), "192.0.2.10")
    for _ in range(int(limits.NEW_MATCHES.burst * SCALE)):
        ada.leave(ada.create("anagrams"))
    response = ada.post("/v1/games/anagrams/matches")
    assert refused(response) == (429, "rate_limited")
    assert int(response.headers["Retry-After"]) > 60
    assert at_address(node.guest(), "192.0.2.10").create("anagrams")


def test_a_players_bots_share_one_pace_and_leave_others_theirs(node):
    ada, began = at_address(node.guest(), "192.0.2.11"), time.monotonic()
    hasty = {"seats": 10, "bots": 10, "clock": {"bot_seconds": 0}}
    matches = [ada.create("gammut", **hasty) for _ in range(5)]

    def steps():
        return sum(ada.read(match)["version"] - match["version"] for match in matches)

    pace = limits.TIMED_STEP_PACE
    free = pace.burst * SCALE + len(matches) * 2  # Each match takes a step before it pays for it.
    eventually(lambda: steps() > pace.burst * SCALE)
    bo = at_address(node.guest(), "192.0.2.12")
    own = bo.create("anagrams", bots=2, clock={"bot_seconds": 0})
    bo.until(own, lambda now: now["version"] > 8)
    time.sleep(1)
    assert steps() <= free + (time.monotonic() - began) * SCALE / pace.seconds
    for player, match in [(bo, own), *((ada, match) for match in matches)]:
        player.leave(match)


def test_searching_is_refused_past_its_budget_for_that_caller_alone(node):
    def search(client, n):
        name = f"{'abcdefghijklmnop'[n % 16]}ndromeda cassiopeia orion perseus hercules draco lyra"
        return client.get("/v1/games/anagram-solitaire/phrases", params={"name": name})

    stranger = at_address(Client(node.url), "192.0.2.13")
    with ThreadPoolExecutor(16) as pool:
        responses = list(pool.map(lambda n: search(stranger, n), range(64)))
    assert {response.status_code for response in responses} == {200, 429}
    assert search(at_address(Client(node.url), "192.0.2.14"), 0).is_success


def test_a_long_poll_for_a_large_page_does_not_hold_up_its_callers_other_pages(node):
    ada, bo = (at_address(node.guest(), f"192.0.2.{n}") for n in (15, 16))
    bo.ok("POST", "/v1/friends", {"player_id": ada.id})
    ada.ok("POST", "/v1/friends", {"player_id": bo.id})
    after = ada.ok("GET", "/v1/inbox")["items"][-1]["id"]
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(ada.get, "/v1/inbox", params={"after": after, "limit": 100, "wait": 25})
        eventually(lambda: bo.ok("GET", "/v1/friends")["items"][0]["connected"])
        for _ in range(4):
            assert ada.get("/v1/friends", params={"limit": 100}).is_success
        assert not poll.done()
        bo.ok("POST", "/v1/challenges", {"to": [ada.id], "game": "anagrams"})
        assert [each["type"] for each in poll.result().json()["items"]] == ["invited"]


def test_many_tries_at_once_share_their_allowance_with_single_ones(database):
    limiter, throttle = RateLimiter(Settings(), Database(database)), Throttle("tries", 3, 3600)
    limiter.throttle(throttle, "ada")
    allowed = limiter.throttle_many(throttle, Counter(ada=5, bo=3, cy=1))
    assert allowed == Counter(ada=2, bo=3, cy=1)
    assert limiter.throttle_many(throttle, Counter(ada=1, bo=1, cy=1)) == Counter(cy=1)
    with pytest.raises(TooManyRequests):
        limiter.throttle(throttle, "bo")
