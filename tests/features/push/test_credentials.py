"""The providers' own addresses are only compared as text."""

from types import SimpleNamespace

import pytest

from parlor.features.outbox.guard import AddressGuard
from parlor.features.push import apns as apple
from parlor.features.push import fcm as google
from parlor.features.push.schemas import ApnsCredentials, FcmCredentials
from tests.harness import refused
from tests.harness.apps import Backend
from tests.harness.providers import pem_of
from tests.harness.push import Apns, Fcm, ec_key, rsa_key


def test_credentials_are_never_shown_and_each_provider_is_changed_alone(server, backend, fcm, apns):
    shown = {"fcm": {"sends_as": fcm.project}, "apns": {"sends_as": apns.bundle}}
    assert fcm.configure(backend)["push"] == backend.ok("GET", "/v1/app")["push"] == shown
    assert backend.configure(push={"remove": ["fcm"]})["push"] == {"apns": shown["apns"]}
    assert Backend(server).ok("GET", "/v1/app")["push"] == {}


def test_the_wrong_kind_of_key_is_refused_by_name_and_not_echoed(backend, fcm, apns):
    def fields(**push):
        reply = backend.send("PATCH", "/v1/app", {"push": push})
        assert refused(reply) == (422, "invalid_request")
        assert "BEGIN" not in reply.text
        return [each["field"] for each in reply.json()["errors"]]

    assert fields(apns=apns.credentials(rsa_key())) == ["push.apns.private_key"]
    assert fields(apns=apns.credentials() | {"private_key": "x"}) == ["push.apns.private_key"]
    assert fields(fcm=fcm.credentials(ec_key())) == ["push.fcm.service_account.private_key"]
    assert fields(fcm={"service_account": {}, "url": fcm.url}) == ["push.fcm.service_account"]


@pytest.mark.parametrize("kind", [Fcm, Apns])
def test_a_private_address_is_refused_by_default(strict_server, kind):
    with kind() as stand_in:
        body = {"push": {stand_in.platform: stand_in.credentials()}}
        reply = Backend(strict_server).send("PATCH", "/v1/app", body)
    assert refused(reply) == (422, "private_target")


def test_apple_is_the_default_and_a_key_may_have_escaped_line_breaks():
    escaped = pem_of(ec_key()).replace("\n", "\\n")
    stored = apple.Apns.check(AddressGuard(), ApnsCredentials("T", "K", escaped, "example.words"))
    assert stored["private_key"] == pem_of(ec_key())
    devices = [SimpleNamespace(push_token="ab", sandbox=each) for each in (False, True)]
    assert [apple.url_of(stored, each) for each in devices] == [
        "https://api.push.apple.com/3/device/ab",
        "https://api.sandbox.push.apple.com/3/device/ab",
    ]


def test_google_is_the_default():
    account = {"project_id": "p", "client_email": "e", "token_uri": "https://tokens.test/"}
    given = FcmCredentials(account | {"private_key": pem_of(rsa_key())})
    assert google.Fcm.check(AddressGuard(), given)["url"] == "https://fcm.googleapis.com"
