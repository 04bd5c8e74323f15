"""What the application's shortcuts must leave as Flask has it."""

from collections import Counter

import pytest
from flask import request_tearing_down, url_for

from parlor.api.application import Application
from parlor.api.replies import reply


@pytest.fixture
def app():
    app = Application()
    app.add_url_rule("/tables/<name>", "table", lambda name: reply([url_for("table", name=name)]))
    app.add_url_rule("/hall/", "hall", lambda: reply([]))
    return app


@pytest.mark.parametrize(
    "hook", ["url_value_preprocessor", "before_request", "teardown_request", "teardown_appcontext"]
)
def test_an_operators_hook_runs(app, hook):
    calls = []
    getattr(app, hook)(lambda *given: calls.append(hook))
    for _ in range(2):
        assert app.test_client().get("/tables/a").json == ["/tables/a"]
    assert calls == [hook, hook]


def test_an_operators_hook_may_change_a_replys_headers(app):
    @app.after_request
    def stamp(response):
        response.headers["X-Stamp"] = f"{response.status_code} {response.content_length}"
        return response

    response = app.test_client().get("/hall/")
    assert (response.headers["X-Stamp"], response.content_type) == ("200 2", "application/json")


def test_a_signal_is_sent_where_there_is_no_hook(app):
    heard = Counter()
    with request_tearing_down.connected_to(lambda sender, **facts: heard.update([sender]), app):
        app.test_client().get("/hall/")
    assert heard == {app: 1}


def test_a_remembered_route_is_for_its_method_alone_and_keeps_its_values(app):
    @app.url_value_preprocessor
    def plural(endpoint, values):
        if values:
            values["name"] += "s"

    client = app.test_client()
    for _ in range(2):
        assert client.get("/tables/a").json == ["/tables/as"]
        assert client.post("/tables/a").status_code == 405
        assert "GET" in client.options("/tables/a").allow
        moved = client.get("/hall?seat=1", base_url="https://parlor.example")
        assert moved.location == "https://parlor.example/hall/?seat=1"
