"""Unguessable names, and the time."""

import re
import secrets
import time
from datetime import UTC, datetime

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # None that reads like another.


def new_id() -> str:
    return secrets.token_hex(12)


def new_invite_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(8))


def invite_code_from(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()


def now() -> float:
    """Whole microseconds, so that a time comes back from RFC 3339 exactly, as replays need."""
    return time.time_ns() // 1000 / 10**6


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)
