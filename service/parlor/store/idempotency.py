"""The table of idempotency keys. Those that are not written by a step's swap are written here."""

from datetime import timedelta

from msgspec import Struct
from sqlalchemy import delete, func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.sdk import Illegal
from parlor.store.database import AnyRow
from parlor.store.models import KeyRow

ABANDONED_AFTER = timedelta(seconds=30)
"""A key with no outcome after this long belongs to a worker that died, and can be claimed again."""

_HAS_NO_OUTCOME = KeyRow.reply.is_(None) & KeyRow.match_id.is_(None)


class Key(Struct, frozen=True):
    owner: str
    key: str
    fingerprint: str
    """A hash of the request, which tells a retry from a different request with the same key."""

    def check_repeat(self, earlier_fingerprint: str) -> None:
        if earlier_fingerprint != self.fingerprint:
            detail = "This was sent as a retry, but it differs from the first request."
            raise Illegal("idempotency_key_reused", detail)


def claim(session: Session, key: Key) -> AnyRow | None:
    """Take the key and return None, or return its earlier use.

    If another open transaction has taken it, Postgres waits for that one to end.
    """
    take = (
        insert(KeyRow)
        .values(owner=key.owner, key=key.key, fingerprint=key.fingerprint)
        .on_conflict_do_update(
            index_elements=[KeyRow.owner, KeyRow.key],
            set_={"fingerprint": key.fingerprint, "created_at": func.now()},
            where=_HAS_NO_OUTCOME & (KeyRow.created_at < func.now() - ABANDONED_AFTER),
        )
    )
    if session.scalar(take.returning(KeyRow.key)):
        return None
    # ON CONFLICT DO UPDATE locked the row even though it changed nothing, so it is still there.
    earlier = session.execute(
        select(KeyRow.__table__).filter_by(owner=key.owner, key=key.key)
    ).one()
    key.check_repeat(earlier.fingerprint)
    return earlier


def save(session: Session, key: Key, **outcome: object) -> None:
    session.execute(update(KeyRow).filter_by(owner=key.owner, key=key.key).values(outcome))


def release(session: Session, key: Key) -> None:
    """Give back a claim whose request failed, so that a retry is tried afresh."""
    session.execute(delete(KeyRow).filter_by(owner=key.owner, key=key.key).where(_HAS_NO_OUTCOME))
