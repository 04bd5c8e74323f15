"""What one operation was asked, and how it answered."""

from dataclasses import dataclass, field
from http import HTTPStatus
from typing import Any

import msgspec

from parlor.sdk import Refusal
from parlor.sdk.wire import publish

REQUEST_ID = "5be1c09a47d3f268"


@dataclass
class Exchange:
    reply: object = None
    body: object = None
    """The request that got the reply, where that is not the operation's own example."""
    refusals: dict[int, Refusal] = field(default_factory=dict)


def as_json(value: object) -> Any:
    return msgspec.json.decode(publish(value))


def problem_of(refusal: Refusal, status: int) -> Any:
    standard = {
        "title": HTTPStatus(status).phrase,
        "status": status,
        "code": refusal.code,
        "detail": refusal.detail,
        "request_id": REQUEST_ID,
    }
    return as_json(standard | refusal.facts)
