import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)

PHONE = {"viewport": {"width": 360, "height": 720}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def window():
    """The nth desktop or phone. Each has its own storage. They are slow to open, so they stay."""
    opened = {}
    with sync_playwright() as playwright:
        chromium = shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])

        def window(n, phone):
            if (n, phone) not in opened:
                device = PHONE if phone else {}
                opened[n, phone] = browser.new_page(reduced_motion="reduce", **device)
            return opened[n, phone]

        yield window
        browser.close()


@pytest.fixture
def visit(window, server):
    """Open /play in a browser of its own, as a guest or a stranger, at a match or at the door.

    Any error in a page fails the test, bar the browser's own note of a request that a test names.
    """
    visits, errors = [], []

    def crashed(error):
        errors.append(error)

    def visit(guest=None, match=None, failing=None, phone=False):
        url = guest.url if guest else server.url
        player = guest and {**guest.ok("GET", "/v1/me"), "token": guest.token}

        def logged(message):
            # The favicon is asked for by the bare file below, where the storage is set.
            named = any(p in message.location["url"] for p in ("/favicon.ico", failing) if p)
            if message.type == "error" and not (named and "Failed to load" in message.text):
                errors.append(f"{message.text} {message.location['url']}")

        page = window(len(visits), phone)
        page.goto(f"{url}/play/icon.svg")
        page.evaluate("player => localStorage['parlor.player'] = player", json.dumps(player))
        page.on("console", logged)
        page.on("pageerror", crashed)
        visits.append((page, logged))
        page.goto(f"{url}/play" + (f"#/matches/{match['id']}" if match else ""))
        return page

    yield visit
    for page, logged in visits:
        page.remove_listener("console", logged)
        page.remove_listener("pageerror", crashed)
        page.unroute_all()
        page.goto("about:blank")
    assert not errors
