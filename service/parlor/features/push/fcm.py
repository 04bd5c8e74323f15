"""Firebase Cloud Messaging's HTTP v1 API, with a service account's OAuth access token."""

from collections.abc import Mapping
from typing import Annotated, Any
from urllib.parse import urlencode

import jwt
import msgspec
from msgspec import Meta, Struct

from parlor import timestamps
from parlor.api.http.inputs import invalid_request
from parlor.features.outbox.guard import AddressGuard
from parlor.features.outbox.private_keys import rsa_key
from parlor.features.outbox.sending import Answer
from parlor.features.push import apns
from parlor.features.push.models import DeviceRow
from parlor.features.push.provider import (
    SECONDS_AFTER_THROTTLING,
    NoAccessToken,
    Provider,
    PushMessage,
    PushResult,
    decoded_body,
    error_name,
    failure,
)
from parlor.features.push.schemas import FcmCredentials, ServiceAccount

URL = "https://fcm.googleapis.com"
SCOPE = "https://www.googleapis.com/auth/firebase.messaging"
JWT_BEARER = "urn:ietf:params:oauth:grant-type:jwt-bearer"
ASSERTION_SECONDS = 3600
KEY_BITS = range(2048, 4097)
_ACCOUNT_FIELD = ("push", "fcm", "service_account")


class _Grant(Struct):
    access_token: Annotated[str, Meta(pattern=r"^[!-~]+\Z")] = ""
    expires_in: Annotated[float, Meta(ge=0, le=86400)] = 3600
    error: str = ""


class _Violation(Struct):
    field: str = ""


class _Detail(Struct, rename="camel"):
    error_code: str = ""
    field_violations: list[_Violation] = []


class _Status(Struct):
    status: str = ""
    message: str = ""
    details: list[_Detail] = []


class _Refusal(Struct):
    error: _Status = msgspec.field(default_factory=_Status)


class Fcm(Provider):
    @staticmethod
    def check(guard: AddressGuard, given: FcmCredentials) -> dict[str, Any]:
        try:
            account = msgspec.convert(given.service_account, ServiceAccount)
        except msgspec.ValidationError as error:
            cause = f"Must be a service account's key file. {error}."
            raise invalid_request([(_ACCOUNT_FIELD, cause)]) from None
        if not (key := rsa_key(account.private_key, KEY_BITS)):
            cause = "Must be an RSA private key of 2048 to 4096 bits, in PEM form."
            raise invalid_request([((*_ACCOUNT_FIELD, "private_key"), cause)])
        url = (given.url or URL).rstrip("/")
        guard.check_url(url)
        guard.check_url(account.token_uri)
        return {
            "sends_as": account.project_id,
            "client_email": account.client_email,
            "private_key": key,
            "token_uri": account.token_uri,
            "url": url,
        }

    def new_access_token(self, credentials: Mapping[str, Any]) -> tuple[str, float]:
        now, token_uri = int(timestamps.now()), credentials["token_uri"]
        claims = {"iss": credentials["client_email"], "scope": SCOPE, "aud": token_uri}
        times = {"iat": now, "exp": now + ASSERTION_SECONDS}
        assertion = jwt.encode(claims | times, credentials["private_key"], "RS256")
        form = urlencode({"grant_type": JWT_BEARER, "assertion": assertion}).encode()
        answer = self._post(token_uri, {"Content-Type": "application/x-www-form-urlencoded"}, form)
        grant = decoded_body(answer, _Grant)
        if answer.status == 200 and grant.access_token:
            return grant.access_token, grant.expires_in * 0.9
        wait = answer.retry_after or (SECONDS_AFTER_THROTTLING if answer.status == 429 else None)
        raise NoAccessToken(PushResult(error=error_name(answer, grant.error), retry_after=wait))

    def push(
        self,
        credentials: Mapping[str, Any],
        access_token: str,
        device: DeviceRow,
        message: PushMessage,
    ) -> PushResult:
        payload = {
            "token": device.push_token,
            "notification": apns.alert_of(message),
            "data": message.data,
            "android": {
                "priority": "high",
                "ttl": f"{max(int(message.expires_at - timestamps.now()), 0)}s",
                "collapse_key": message.topic,
                "notification": {"tag": message.topic},
            },
            # FCM passes these on to Apple if the device is an iPhone.
            "apns": {"headers": apns.headers_of(message), "payload": {"aps": {"sound": "default"}}},
        }
        answer = self._post(
            f"{credentials['url']}/v1/projects/{credentials['sends_as']}/messages:send",
            {"Authorization": f"Bearer {access_token}", "Content-Type": "application/json"},
            msgspec.json.encode({"message": payload}),
        )
        return _outcome_of(answer)


def _outcome_of(answer: Answer) -> PushResult:
    if answer.status == 200:
        return PushResult(200)
    error = decoded_body(answer, _Refusal).error
    code = next((each.error_code for each in error.details if each.error_code), error.status)
    fields = [violation.field for each in error.details for violation in each.field_violations]
    # INVALID_ARGUMENT is also the answer to a bad message, which must not cost the player a device.
    bad_token = "message.token" in fields or "registration token" in error.message
    if code == "UNREGISTERED" or (code == "INVALID_ARGUMENT" and bad_token):
        return PushResult(answer.status, code, give_up=True, device_gone=True)
    if code in ("SENDER_ID_MISMATCH", "THIRD_PARTY_AUTH_ERROR"):
        # The fault may be in the app's own set-up, so the device is kept.
        return PushResult(answer.status, code, give_up=True)
    if answer.status == 401:
        return PushResult(401, error_name(answer, code), renew_access_token=True)
    return failure(answer, code)
