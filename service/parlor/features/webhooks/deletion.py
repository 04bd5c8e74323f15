"""Telling an app's backend that a player has been deleted."""

from sqlalchemy import text
from sqlalchemy.orm import Session

from parlor.features.queries import PLAYER_ID, deletion_of_unlocked
from parlor.features.webhooks.models import DeliveryRow

PLAYER_DELETED = "player_deleted"

_ANNOUNCE = text(f"""
INSERT INTO deliveries (webhook_id, notice_id, player_id, type, data)
SELECT w.id, next_notice_id(), p.id, '{PLAYER_DELETED}', jsonb_build_object(
    'external_id', (SELECT external_id FROM app_players WHERE player_id = :player))
FROM players p JOIN webhooks w USING (app_id)
WHERE p.id = :player AND (w.types IS NULL OR '{PLAYER_DELETED}' = ANY(w.types)) AND NOT EXISTS (
    SELECT FROM deliveries WHERE player_id = :player AND type = '{PLAYER_DELETED}')
""")


def announce(session: Session, player_id: str) -> None:
    """Queue one delivery for each webhook. It is in no inbox, and it outlives the player."""
    session.execute(_ANNOUNCE, {"player": player_id})


_DELETE_THEIRS = deletion_of_unlocked(
    DeliveryRow, DeliveryRow.player_id == PLAYER_ID, DeliveryRow.type != PLAYER_DELETED
)


def delete_deliveries(session: Session, player_id: str) -> bool:
    return session.scalars(_DELETE_THEIRS, {"player": player_id}).one()
