"""What FCM and APNs have in common, as the dispatcher sees them."""

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

import msgspec

from parlor.features.outbox.dispatcher import SendResult
from parlor.features.outbox.guard import AddressGuard
from parlor.features.outbox.sending import Answer, Connections
from parlor.features.push.models import DeviceRow

Body = TypeVar("Body")

REQUEST_SECONDS = 10
"""Fetching an access token and then sending must both fit in the dispatcher's lease."""
MAX_ANSWER_BYTES = 16_384
SECONDS_AFTER_THROTTLING = 60
SECONDS_AFTER_SERVER_ERROR = 10


@dataclass(frozen=True)
class PushMessage:
    title: str | None
    body: str
    data: Mapping[str, str]
    topic: str
    expires_at: float


@dataclass(frozen=True)
class PushResult(SendResult):
    device_gone: bool = False
    renew_access_token: bool = False


class NoAccessToken(Exception):
    def __init__(self, outcome: PushResult) -> None:
        self.outcome = outcome


class Provider(ABC):
    """One app's client of one service. Apple ties a connection to one team, so none is shared."""

    http2: ClassVar[bool] = False

    def __init__(self, guard: AddressGuard) -> None:
        self.connections = Connections.through(guard, self.http2)

    @staticmethod
    @abstractmethod
    def check(guard: AddressGuard, given: Any) -> dict[str, Any]:
        """The credentials to store, with `sends_as`. It refuses bad ones, and makes no request."""

    @abstractmethod
    def new_access_token(self, credentials: Mapping[str, Any]) -> tuple[str, float]:
        """The token, and the seconds for which to use it. May raise `NoAccessToken`."""

    @abstractmethod
    def push(
        self,
        credentials: Mapping[str, Any],
        access_token: str,
        device: DeviceRow,
        message: PushMessage,
    ) -> PushResult: ...

    def _post(self, url: str, headers: Mapping[str, str], body: bytes) -> Answer:
        return self.connections.request(
            "POST", url, headers, body, read=MAX_ANSWER_BYTES, seconds=REQUEST_SECONDS
        )


def failure(answer: Answer, code: str) -> PushResult:
    """What a failure means when the provider has no rule of its own for it."""
    status, error = answer.status, error_name(answer, code)
    if status == 429:  # It may concern one device alone, so the dispatcher decides who else waits.
        return PushResult(status, error, postpone=answer.retry_after or SECONDS_AFTER_THROTTLING)
    if status >= 500:
        wait = SECONDS_AFTER_SERVER_ERROR
        return PushResult(status, error, retry_after=answer.retry_after, postpone=wait)
    # The app may yet correct its credentials. Any other refusal would only be repeated.
    return PushResult(status, error, give_up=status not in (401, 403))


def error_name(answer: Answer, code: str) -> str:
    """Only a plain code is kept from an answer, since the app can read it back."""
    return code if re.fullmatch(r"[A-Za-z_]{1,64}", code) else f"http_{answer.status}"


def decoded_body(answer: Answer, kind: type[Body]) -> Body:
    """An answer that is not the expected JSON, such as a proxy's error page, counts as empty."""
    try:
        return msgspec.json.decode(answer.body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return kind()
