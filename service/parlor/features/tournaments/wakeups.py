"""Asking the director to look at a tournament, and telling its followers that it has changed."""

from datetime import datetime

from sqlalchemy import text
from sqlalchemy.orm import Session

from parlor.store import pubsub

CHANGED, WAKE, PAIRED = "t", "tw", "tp"
"""Pub/sub topics: a tournament has a new version; it needs the director; it has matches to open."""

_ADD = text("""
INSERT INTO tournament_wakeups (tournament_id, due_at) VALUES (:id, coalesce(:at, now()))
""")


def wake_director(session: Session, tournament_id: str, at: datetime | None = None) -> None:
    """The row is what counts. The message only saves waiting for the director's next poll."""
    session.execute(_ADD, {"id": tournament_id, "at": at})
    if not at:
        pubsub.send(session, WAKE, tournament_id)
