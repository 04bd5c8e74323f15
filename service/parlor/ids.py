"""Random ids and invite codes."""

import os
import random
import re
import secrets

_CODE_CHARACTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # No 0, O, 1, I or L, which people confuse.

_generator = random.Random()
os.register_at_fork(after_in_child=_generator.seed)


def new_id() -> str:
    return secrets.token_hex(12)


def guessable_id() -> str:
    """For an id that must only differ from others. Unlike `new_id`, it makes no system call."""
    return _generator.getrandbits(64).to_bytes(8).hex()


def new_invite_code() -> str:
    return "".join(secrets.choice(_CODE_CHARACTERS) for _ in range(8))


def invite_code_from(typed: str) -> str:
    return re.sub(r"[\s-]", "", typed).upper()
