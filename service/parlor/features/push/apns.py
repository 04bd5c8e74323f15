"""The Apple Push Notification service, over HTTP/2 with a signed provider token."""

from collections.abc import Mapping
from typing import Any

import jwt
import msgspec
from msgspec import Struct

from parlor import timestamps
from parlor.api.http.inputs import invalid_request
from parlor.features.outbox.guard import AddressGuard
from parlor.features.outbox.private_keys import p256_key
from parlor.features.outbox.sending import Answer
from parlor.features.push.models import DeviceRow
from parlor.features.push.provider import (
    SECONDS_AFTER_THROTTLING,
    Provider,
    PushMessage,
    PushResult,
    decoded_body,
    failure,
)
from parlor.features.push.schemas import ApnsCredentials

URL = "https://api.push.apple.com"
SANDBOX_URL = "https://api.sandbox.push.apple.com"
TOKEN_SECONDS = 45 * 60
"""Apple refuses a token that is an hour old, and also one that is replaced within 20 minutes."""


class _Refusal(Struct):
    reason: str = ""


class Apns(Provider):
    http2 = True

    @staticmethod
    def check(guard: AddressGuard, given: ApnsCredentials) -> dict[str, Any]:
        if not (key := p256_key(given.private_key)):
            cause = "Must be the text of Apple's .p8 file, which is a P-256 private key."
            raise invalid_request([(("push", "apns", "private_key"), cause)])
        if given.url:
            guard.check_url(given.url)
        return {
            "sends_as": given.bundle_id,
            "team_id": given.team_id,
            "key_id": given.key_id,
            "private_key": key,
            "url": given.url and given.url.rstrip("/"),
        }

    def new_access_token(self, credentials: Mapping[str, Any]) -> tuple[str, float]:
        claims = {"iss": credentials["team_id"], "iat": int(timestamps.now())}
        header = {"kid": credentials["key_id"], "typ": None}
        return jwt.encode(claims, credentials["private_key"], "ES256", header), TOKEN_SECONDS

    def push(
        self,
        credentials: Mapping[str, Any],
        access_token: str,
        device: DeviceRow,
        message: PushMessage,
    ) -> PushResult:
        headers = {
            "authorization": f"bearer {access_token}",
            "apns-topic": credentials["sends_as"],
            "apns-push-type": "alert",
            **headers_of(message),
        }
        payload = {**message.data, "aps": {"alert": alert_of(message), "sound": "default"}}
        answer = self._post(url_of(credentials, device), headers, msgspec.json.encode(payload))
        return _outcome_of(answer)


def url_of(credentials: Mapping[str, Any], device: DeviceRow) -> str:
    server = credentials["url"] or (SANDBOX_URL if device.sandbox else URL)
    return f"{server}/3/device/{device.push_token}"


def headers_of(message: PushMessage) -> dict[str, str]:
    return {"apns-collapse-id": message.topic, "apns-expiration": str(int(message.expires_at))}


def alert_of(message: PushMessage) -> dict[str, str]:
    """Without a title, a phone shows the app's name."""
    return {"body": message.body} | ({"title": message.title} if message.title else {})


def _outcome_of(answer: Answer) -> PushResult:
    if answer.status == 200:
        return PushResult(200)
    reason = decoded_body(answer, _Refusal).reason
    if reason in ("Unregistered", "ExpiredToken", "BadDeviceToken"):
        return PushResult(answer.status, reason, give_up=True, device_gone=True)
    if reason == "ExpiredProviderToken":
        return PushResult(answer.status, reason, renew_access_token=True)
    if reason == "TooManyProviderTokenUpdates":
        return PushResult(answer.status, reason, retry_after=SECONDS_AFTER_THROTTLING)
    if reason == "IdleTimeout":  # Its status is 400, but the push itself was good.
        return PushResult(answer.status, reason)
    return failure(answer, reason)
