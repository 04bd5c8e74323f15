"""The example plugins' own tables, each played to its end, and a plugin that has no table."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.harness import Server, plugin_path
from tests.harness.servers import ROOT
from tests.play.controls import SEED, button, group, place, record, shows


@pytest.fixture(scope="module")
def server(migrated, tmp_path_factory):
    games = {"bluff": "parlor_bluff:Bluff", "trumps": "parlor_trumps:Trumps"}
    folders = [str(ROOT / "examples" / f"parlor-{game}") for game in games]
    games["toy"] = "tests.toy:Toy"
    path = os.pathsep.join([plugin_path(tmp_path_factory.mktemp("examples"), **games), *folders])
    with Server(migrated(), PYTHONPATH=path, PARLOR_GAMES=",".join(games)) as server:
        yield server


def test_trumps_is_played_in_teams(server, visit):
    clock = {"bot_seconds": 0}
    match, (ada,) = server.table("trumps", 1, bots=3, bot_level="easy", seed=SEED, clock=clock)
    page = visit(ada, match, phone=True)
    expect(place(page, "Player 0")).to_contain_text("team 1")
    cards = group(page, "Your hand").get_by_role("button", disabled=False)
    expect(cards.first).to_have_css("border-radius", "5px")
    version = 0

    def waits_on_ada(now):
        return now["version"] > version and (now["actions"] or "result" in now)

    while "result" not in (match := ada.until(match, waits_on_ada)):
        version = match["version"]
        shows(page, match)
        cards.first.press("Enter")
    expect(place(page, "The result")).to_contain_text("share the win")
    expect(place(page, "The result")).to_contain_text("4 tricks")


def test_bluff_is_bid_and_doubted(server, visit):
    match, (ada, basil) = server.table("bluff", seed=SEED)
    page = visit(ada, match)
    expect(page.get_by_role("img", name=re.compile("^A die"))).to_have_count(2)
    button(page, "Bid 5").click()
    basil.until(match, lambda now: now["actions"])
    basil.act(match, "bid", {"total": 24})
    button(page, "Doubt").click()
    expect(place(page, "The result")).to_contain_text("You win")
    expect(record(page)).to_contain_text("You doubted, and the dice were")


def test_a_game_with_no_table_or_a_broken_one_gets_the_plain_table(server, visit):
    match, (ada, _) = server.table("toy")
    card = match["view"]["hand"][0]
    page = visit(ada, match)
    button(page, f"Lay: card {card}").click()
    expect(record(page)).to_contain_text(f"You laid: card {card}")
    expect(page.locator("dt:text('Laid') + dd .chip")).to_have_text(str(card))
    assert ada.read(match)["view"]["laid"] == [[card], []]

    broken = "window.reportError = e => (window.reported = e.message);"
    broken += "export default { draw() { throw new Error('broken'); } };"
    page.route("**/tables.json", lambda route: route.fulfill(json={"toy": "play/toy.js"}))
    page.route("**/toy.js", lambda r: r.fulfill(body=broken, content_type="text/javascript"))
    page.reload()
    expect(page.locator("dt:text('Laid') + dd .chip")).to_have_text(str(card))
    assert page.evaluate("window.reported") == "broken"
