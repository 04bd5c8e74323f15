"""The page's controls, found as a player finds them: by role and name."""

import re
import time
from contextlib import contextmanager
from itertools import cycle, islice

from playwright.sync_api import expect

from tests.harness import eventually

SEED = "ab" * 32
UNHURRIED = """{
    let lag = 0;
    addEventListener("click", (event) => {
        if (event.isTrusted && !window.hurried) lag += 1000;
        Object.defineProperty(event, "timeStamp", { value: event.timeStamp + lag });
    }, { capture: true });
}"""
"""The page ignores a press that comes soon after another, and a test presses as fast as the machine
allows. This script stamps each press a second later than the last, except in a `hurried` block."""


def button(within, name):
    return within.get_by_role("button", name=name, exact=isinstance(name, str))


def group(within, name):
    return within.get_by_role("group", name=name, exact=True)


def place(page, name):
    return page.get_by_role("region", name=name, exact=True)


def record(page):
    return page.get_by_role("list", name="The record")


def news(page):
    return page.locator(".news.important")


def shows(page, match):
    """Wait until the table is drawn at this version."""
    expect(place(page, "The table")).to_have_attribute("data-version", str(match["version"]))


def sign(page, name):
    page.get_by_label("Your name", exact=True).fill(name)
    page.keyboard.press("Enter")


def pick(page, product, wanted):
    """One tap picks a product's whole group, and each further tap puts a card back."""
    cards = button(group(page, "Your hand"), product.capitalize())
    cards.last.click()
    picked = cards.and_(page.locator(".picked"))
    for _ in range(picked.count() - wanted):
        picked.last.click(position={"x": 8, "y": 20})


def trade_until(match, players, wanted):
    """Trade until some player is shown a match that is as wanted. Gives that player."""
    for player in islice(cycle(players), 3000):
        if wanted(player.read(match)):
            return player
        for move in [move for move in player.moves(match) if move["action"] != "withdraw"][:1]:
            player.act(match, move["action"], move["body"])
    raise AssertionError("The position never came up.")


def play_until(match, players, wanted, most=300):
    """Make listed moves until someone has a wanted one. Gives that player and that move."""
    for _ in range(most):
        now = players[0].read(match)
        mover = players[now["to_act"][0]]
        moves = [move for move in mover.moves(match) if not move["action"].startswith("call")]
        if found := [move for move in moves if wanted(move)]:
            return mover, found[0]
        mover.act(match, moves[0]["action"], moves[0]["body"])
    raise AssertionError("The move never came up.")


def called(action):
    return lambda move: move["action"] == action


class Scene:
    """One player's page, with the body of the move that a test wants from them."""

    def __init__(self, page, player, match, body=None):
        self.page, self.player, self.body = page, player, body
        self.match = player.read(match)
        self.own = place(page, f"Player {self.match['you']}")
        shows(page, self.match)

    def next_event(self, kind):
        """The data of the player's next such event, once the page has caught up with it."""

        def events():
            later = self.player.events(self.match, self.match["last_event_id"])
            return [each for each in later if each["type"] == kind]

        event = eventually(events)[0]
        assert event["seat"] == self.match["you"]
        self.match = self.player.read(self.match)
        shows(self.page, self.match)
        assert (
            self.page.evaluate("document.documentElement.scrollWidth")
            <= self.page.viewport_size["width"]
        )
        return event["data"]


def spell(tiles, word):
    for letter in word.upper():
        tiles.get_by_role("button", name=re.compile(rf"\b{letter}$"), pressed=False).first.click()


def slow_down(page, delay_ms):
    """Delay every request, until the session that this returns is detached."""
    session = page.context.new_cdp_session(page)
    conditions = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.enable")
    session.send("Network.emulateNetworkConditions", {**conditions, "latency": delay_ms})
    return session


@contextmanager
def hurried(page):
    """In the block, the page sees how soon each press really came after the last."""
    page.evaluate("window.hurried = true")
    yield
    page.evaluate("window.hurried = false")


def double_tap(page, target, between=lambda: None):
    """Two taps on one spot, stamped 150 ms apart, however long `between` and this machine take."""
    expect(target).to_be_enabled()
    box, now = target.bounding_box(), time.time()
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    session = page.context.new_cdp_session(page)

    def tap(timestamp):
        for kind in ("mousePressed", "mouseReleased"):
            press = {"type": kind, "button": "left", "clickCount": 1, "timestamp": timestamp}
            session.send("Input.dispatchMouseEvent", {**spot, **press})

    tap(now)
    between()
    with hurried(page):
        tap(now + 0.15)
    session.detach()


def posts_of(page):
    """A list that gains the last part of the path of each POST that the page sends from now on."""
    sent = []

    def note(route):
        name = route.request.url.rsplit("/", 1)[1]
        if route.request.method == "POST" and name != "stream-tickets":
            sent.append(name)
        route.fallback()

    page.route("**/v1/**", note)
    return sent


def answer(page, label):
    button(page.get_by_role("dialog"), label).click()


def assert_fit_to_show(page, violations):
    """The page fits its width, shows none of the API's words, and passes axe-core."""
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    assert not re.findall(r"\w+_\w+|undefined|null|NaN|\[object", page.inner_text("body"))
    assert violations(page) == []
