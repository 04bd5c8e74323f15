import json
import subprocess
from functools import cache

import pytest
from playwright.sync_api import expect

from tests.harness.browsers import chromium
from tests.play.controls import SEED, UNHURRIED, Scene, play_until, slow_down

PATIENCE = 30_000
expect.set_options(timeout=PATIENCE)

AXE = "axe-core@4.14.1"
PHONE = {"viewport": {"width": 360, "height": 600}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="package")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="package")
def window(browser):
    """The nth desktop or phone. Each has its own storage. They are slow to open, so they stay."""

    @cache
    def window(n, phone):
        page = browser.new_page(reduced_motion="reduce", **(PHONE if phone else {}))
        page.set_default_timeout(PATIENCE)
        page.add_init_script(UNHURRIED)
        return page

    return window


@pytest.fixture
def visit(window, server):
    """Open /play in a browser of its own, as a guest or a stranger, at a match or `at` an address.

    Once the page has loaded, each request takes `delay_ms` longer. Any error in a page fails the
    test, except the browser's own note of a failed request whose URL contains `failing`.
    """
    visits, errors, slowed = [], [], []

    def crashed(error):
        errors.append(error)

    def visit(guest=None, match=None, failing=None, phone=False, delay_ms=0, at=""):
        url = guest.url if guest else server.url
        player = guest and {**guest.ok("GET", "/v1/me"), "token": guest.token}

        def logged(message):
            # The favicon is asked for by the bare file below, where the storage is set.
            # A long leaderboard asks for the player's own place, which is a 404 if they have none.
            may_fail = ("/favicon.ico", "/leaderboard?around=me", failing)
            named = any(p in message.location["url"] for p in may_fail if p)
            if message.type == "error" and not (named and "Failed to load" in message.text):
                errors.append(f"{message.text} {message.location['url']}")

        page = window(len(visits), phone)
        if phone:
            page.set_viewport_size(PHONE["viewport"])
        page.goto(f"{url}/play/icon.svg")
        page.evaluate("player => localStorage['parlor.player'] = player", json.dumps(player))
        page.on("console", logged)
        page.on("pageerror", crashed)
        visits.append((page, logged))
        page.goto(f"{url}/play#" + (f"/matches/{match['id']}" if match else at))
        if delay_ms:
            page.wait_for_selector("main > *")
            slowed.append(slow_down(page, delay_ms))
        return page

    yield visit
    for session in slowed:
        session.detach()
    for page, logged in visits:
        page.remove_listener("console", logged)
        page.remove_listener("pageerror", crashed)
        page.unroute_all()
        page.goto("about:blank")
    assert not errors


@pytest.fixture
def scene(server, visit):
    """Play on until someone can make the wanted move, and open their page, on a phone."""

    def scene(game, wanted, people=2, page=None, **options):
        clock = {"call_seconds": 0}
        match, players = server.table(game, people, seed=SEED, options=options, clock=clock)
        mover, move = play_until(match, players, wanted)
        opened = visit(mover, match, **{"phone": True, **(page or {})})
        return Scene(opened, mover, match, move["body"])

    return scene


@pytest.fixture(scope="session")
def violations(tmp_path_factory):
    """The serious and critical findings on a page, as it now is."""
    folder = tmp_path_factory.mktemp("axe")
    install = ["npm", "install", "--prefix", folder, "--no-audit", "--prefer-offline", AXE]
    subprocess.run(install, check=True, capture_output=True)
    source = (folder / "node_modules/axe-core/axe.min.js").read_text()

    def violations(page):
        if not page.evaluate("Boolean(window.axe)"):
            page.evaluate(source)
        found = page.evaluate("axe.run({ resultTypes: ['violations'] }).then(r => r.violations)")
        return [
            (each["id"], [node["html"] for node in each["nodes"][:3]])
            for each in found
            if each["impact"] in ("serious", "critical")
        ]

    return violations
