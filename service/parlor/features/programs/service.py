"""What a player's export says of being a program."""

from sqlalchemy.orm import Session

from parlor.runtime.token_cache import Caller


def export_program(session: Session, caller: Caller) -> bool | None:
    return caller.program or None
