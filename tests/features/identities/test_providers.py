"""Saving a provider sends no request, and no test here signs in, so no real one is contacted."""

from tests.harness import refused
from tests.harness.apps import Backend
from tests.harness.providers import CLIENT_ID, pem_of, rsa_key


def test_the_known_providers_need_only_their_client_ids(server):
    sent = {name: {"client_ids": ["word-night"]} for name in ("apple", "google", "firebase")}
    backend = Backend(server)
    shown = backend.configure(providers=sent)["providers"]
    assert {name: each["issuer"] for name, each in shown.items()} == {
        "apple": "https://appleid.apple.com",
        "google": "https://accounts.google.com",
        "firebase": "https://securetoken.google.com/word-night",
    }
    assert shown["apple"]["jwks_url"] == "https://appleid.apple.com/auth/keys"
    removed = backend.configure(providers={name: {"client_ids": []} for name in sent})
    assert removed["providers"] == {}


def test_the_apple_key_is_kept_and_never_shown(app, apple, google):
    changed = {"client_ids": [CLIENT_ID, "web"], "issuer": apple.issuer}
    shown = app.configure(providers={"apple": changed})["providers"]
    assert shown == {"apple": {**changed, "key_id": apple.KEY_ID}, **google.settings()}
    moved = {"providers": {"apple": {**changed, "issuer": google.issuer}}}
    assert refused(app.send("PATCH", "/v1/app", moved)) == (422, "invalid_request")


def test_the_apple_key_may_have_its_line_breaks_escaped(server, apple):
    backend, sent = Backend(server), apple.settings()["apple"]
    pem = sent["key"]["private_key"]
    key = {**sent["key"], "private_key": pem.replace("\n", "\\n")}
    backend.configure(providers={"apple": {**sent, "key": key}})
    stored = "SELECT private_key FROM providers WHERE app_id = %s"
    assert server.sql(stored, backend.app_id) == [(pem,)]


def test_a_refused_provider_changes_no_setting(server, apple):
    backend, good = Backend(server), apple.settings()["apple"]
    plain = {"client_ids": [CLIENT_ID], "issuer": apple.issuer}

    def with_key(text):
        return {"apple": {**good, "key": {**good["key"], "private_key": text}}}

    for providers, code in [
        ({"mine": {"client_ids": [CLIENT_ID]}}, "invalid_request"),
        ({"Not a name": plain}, "invalid_request"),
        ({"mine": good}, "invalid_request"),
        (with_key("not a key"), "invalid_request"),
        (with_key(pem_of(rsa_key(0))), "invalid_request"),
        ({"firebase": {**plain, "client_ids": ["one", "two"]}}, "invalid_request"),
        ({f"p{number}": plain for number in range(11)}, "invalid_request"),
        ({"mine": {**plain, "issuer": apple.issuer.replace("http:", "ftp:")}}, "invalid_url"),
        (
            {"mine": {**plain, "jwks_url": apple.issuer.replace("127.0.0.1", "localhost")}},
            "invalid_url",
        ),
    ]:
        reply = backend.send("PATCH", "/v1/app", {"open_signup": True, "providers": providers})
        assert refused(reply) == (422, code), providers
    app = backend.ok("GET", "/v1/app")
    assert (app["open_signup"], app["providers"]) == (False, {})


def test_a_private_issuer_is_refused_unless_the_operator_allows_it(strict_server, google):
    reply = Backend(strict_server).send("PATCH", "/v1/app", {"providers": google.settings()})
    assert refused(reply) == (422, "private_target")
