"""The SQL that finds and removes a deleted player's traces in the core tables."""

import re
from collections.abc import Sequence

from sqlalchemy import text
from sqlalchemy.orm import Session

from parlor.features.privacy.steps import DELETED_NAME
from parlor.store.models import MatchRow

# The log has a `joined` event for each person who ever sat down, including those who later left.
_PLAYED_ALONE = text("""
SELECT id FROM unnest(CAST(:match_ids AS text[])) id
WHERE CASE WHEN (SELECT true FROM members WHERE match_id = id AND player_id <> :player_id LIMIT 1)
THEN false ELSE 1 >= (
    SELECT coalesce(sum(cardinality(string_to_array(entry, :person_joined)) - 1), 0)
    FROM steps WHERE match_id = id) END
""").bindparams(person_joined='"type":"joined","data":{"bot":false')

_MATCHES = text("""
(SELECT match_id, true FROM members WHERE player_id = :player_id AND open LIMIT :most)
UNION ALL
(SELECT match_id, false FROM members WHERE player_id = :player_id AND NOT open LIMIT :most)
""")
_LOCK = text("SELECT FROM matches WHERE id = :match_id FOR NO KEY UPDATE")
_LOCK_ENDED = text("""
SELECT id FROM matches WHERE id = ANY(:match_ids) AND status IN ('finished', 'cancelled')
ORDER BY id FOR NO KEY UPDATE
""")
_DELETE_MEMBERS = text("""
DELETE FROM members WHERE match_id = ANY(:match_ids) AND player_id = :player_id
""")
_DELETE_PLAYER = text("""
WITH inbox AS (DELETE FROM notices WHERE player_id = :player_id),
    own_keys AS (DELETE FROM idempotency_keys WHERE owner = :player_id),
    replies AS (
        DELETE FROM idempotency_keys
        WHERE reply IS NOT NULL AND ids_in(reply) @> ARRAY[CAST(:player_id AS text)]
            AND owner <> :player_id)
DELETE FROM players WHERE id = :player_id
""")


def matches_of(session: Session, player_id: str, most: int) -> tuple[list[str], list[str]]:
    """Up to `most` of the matches that the player is still in, and as many of their others.

    They are in the order of ids, so that a batch's rows are near each other in each index.
    """
    rows = session.execute(_MATCHES, {"player_id": player_id, "most": most}).all()
    playing = sorted(match_id for match_id, is_open in rows if is_open)
    return playing, sorted(match_id for match_id, is_open in rows if not is_open)


def played_alone(session: Session, player_id: str, match_ids: Sequence[str]) -> Sequence[str]:
    """Those of the player's matches in which no other person ever had a seat."""
    wanted = {"player_id": player_id, "match_ids": list(match_ids)}
    return session.scalars(_PLAYED_ALONE, wanted).all()


def lock_match(session: Session, match_id: str) -> None:
    session.execute(_LOCK, {"match_id": match_id})


def lock_ended(session: Session, match_ids: Sequence[str]) -> Sequence[str]:
    """Lock those that are over, in the order of ids, so that two deletions can't deadlock."""
    return session.scalars(_LOCK_ENDED, {"match_ids": list(match_ids)}).all()


def drop_membership(session: Session, player_id: str, match_ids: Sequence[str]) -> None:
    session.execute(_DELETE_MEMBERS, {"player_id": player_id, "match_ids": list(match_ids)})


def anonymise_as_text(session: Session, player_id: str, match_id: str) -> None:
    """Remove the player's name and id from a record that can't be read as a match."""
    if match := session.get(MatchRow, match_id, with_for_update={"key_share": True}):
        seat = rf'"name":\s*"(?:[^"\\]|\\.)*",\s*"player_id":\s*"{player_id}"'
        record = re.sub(seat, f'"name":"{DELETED_NAME}"', match.record)
        match.record = record.replace(f'"{player_id}"', "null")


def delete_player(session: Session, player_id: str) -> None:
    """The replies that show them go too, which are kept for other players' idempotency keys.

    Tables with a foreign key to `players` lose their rows by cascade.
    """
    session.execute(_DELETE_PLAYER, {"player_id": player_id})
