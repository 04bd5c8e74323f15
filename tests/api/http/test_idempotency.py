"""Retries of the POSTs that return a secret, or that have no token."""

from functools import partial
from uuid import uuid4

import pytest

from tests.harness import Client, at_once, refused
from tests.harness.apps import Backend, items, unique


def new_key():
    return str(uuid4())


def stored_keys(server):
    """All that the table holds, with its bytes also as text."""
    return str(server.sql("SELECT owner, key, fingerprint, reply FROM idempotency_keys"))


@pytest.fixture
def account(server):
    ada, body = server.guest(), {"username": unique("ada"), "password": "the kitty is empty"}
    ada.ok("PUT", "/v1/me/account", body)
    return ada, body


@pytest.mark.parametrize(
    "kind", ["guest", "sign-in", "stream ticket", "minted token", "webhook"], ids=str
)
def test_a_retry_gets_the_same_secret_which_is_not_stored(server, other_server, request, kind):
    app, key = Backend(server), new_key()
    caller, path, body, field = {
        "guest": lambda: (server.anonymous, "/v1/players", {"name": "Ada"}, "token"),
        "sign-in": lambda: (
            *(server.anonymous, "/v1/tokens", request.getfixturevalue("account")[1], "token"),
        ),
        "stream ticket": lambda: (server.guest(), "/v1/stream-tickets", None, "ticket"),
        "minted token": lambda: (app, f"/v1/app/players/{app.player().id}/tokens", None, "token"),
        "webhook": lambda: (app, "/v1/app/webhooks", {"url": f"{server.url}/hook"}, "secret"),
    }[kind]()
    first, second = (caller.on(node).post(path, body, key=key) for node in (server, other_server))
    assert (first.status_code, second.status_code) == (201, 201)
    assert second.json() == first.json()
    assert second.headers["Idempotent-Replayed"] == "true"
    assert first.json()[field] not in stored_keys(server)
    assert caller.token or key not in stored_keys(server)


def test_simultaneous_retries_make_one_guest(server):
    name = unique("Ada")
    send = partial(server.anonymous.ok, "POST", "/v1/players", {"name": name}, key=new_key())
    assert len({guest["token"] for guest in at_once(*[send] * 6)}) == 1
    assert server.sql("SELECT count(*) FROM players WHERE name = %s", name) == [(1,)]


def test_simultaneous_sign_ins_make_one_token(server, account):
    ada, body = account
    send = partial(server.anonymous.post, "/v1/tokens", body, key=new_key())
    for response in at_once(*[send] * 4):
        assert response.is_success or refused(response) == (429, "request_in_progress")
    assert send().headers["Idempotent-Replayed"] == "true"
    assert len(items(ada, "/v1/tokens")) == 2


def test_a_refused_or_abandoned_sign_in_can_be_retried(server, account):
    ada, body = account
    later = {**body, "username": unique("ben")}
    send = partial(server.anonymous.post, "/v1/tokens", later, key=new_key())
    assert refused(send()) == (401, "wrong_credentials")
    ada.ok("PUT", "/v1/me/account", later)
    assert send().status_code == 201

    latest = "WHERE created_at = (SELECT max(created_at) FROM idempotency_keys)"
    [(key,)] = server.sql(f"UPDATE idempotency_keys SET reply = NULL {latest} RETURNING key")
    assert refused(send()) == (429, "request_in_progress")
    server.sql(
        "UPDATE idempotency_keys SET created_at = now() - interval '1 min' WHERE key = %s", key
    )
    assert send().status_code == 201


@pytest.mark.parametrize(
    "key",
    ["1", "signup", "a-long-key-that-two-people-chose", "00000000-0000-4000-8000-000000000000"],
)
def test_with_no_token_a_guessable_key_shares_nothing(server, key):
    send = partial(server.anonymous.ok, "POST", "/v1/players", {"name": "Ada"}, key=key)
    assert send()["id"] != send()["id"]


def test_a_secret_is_shown_again_only_to_the_credential_that_asked_for_it(server, account):
    ada, body = account
    tablet = Client(server.url, server.anonymous.ok("POST", "/v1/tokens", body)["token"])
    own, strangers = (
        who.ok("POST", "/v1/stream-tickets", key="1")["ticket"] for who in (ada, server.guest())
    )
    assert own != strangers
    assert refused(tablet.post("/v1/stream-tickets", key="1")) == (422, "idempotency_key_reused")
