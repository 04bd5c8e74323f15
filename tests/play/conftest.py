import json
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=15_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser
        browser.close()


@pytest.fixture
def visit(browser, server):
    """Open /play in a browser of its own, as a guest or a stranger, at a match or at the door.

    Any error in a page fails the test, bar the browser's own note of a request that a test names.
    """
    contexts, errors = [], []

    def visit(guest=None, match=None, failing=None, **device):
        url = guest.url if guest else server.url
        stored = []
        if guest:
            player = {**guest.ok("GET", "/v1/me"), "token": guest.token}
            stored.append({"name": "parlor.player", "value": json.dumps(player)})
        state = {"origins": [{"origin": url, "localStorage": stored}]}
        context = browser.new_context(storage_state=state, reduced_motion="reduce", **device)
        contexts.append(context)

        def note(message):
            named = failing and failing in message.location["url"]
            if message.type == "error" and not (named and "Failed to load" in message.text):
                errors.append(f"{message.text} {message.location['url']}")

        page = context.new_page()
        page.on("console", note)
        page.on("pageerror", errors.append)
        page.goto(f"{url}/play" + (f"#/matches/{match['id']}" if match else ""))
        return page

    yield visit
    found = list(errors)
    for context in contexts:
        context.close()
    assert not found
