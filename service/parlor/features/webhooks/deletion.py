"""Telling an app's backend that a player has been deleted."""

from sqlalchemy import any_, exists, func, insert, literal, select

from parlor.features.apps.models import AppPlayerRow
from parlor.features.cleanup import deletion_of_unlocked
from parlor.features.queries import PLAYER_ID
from parlor.features.webhooks.models import DeliveryRow, WebhookRow
from parlor.store.models import PlayerRow

PLAYER_DELETED = "player_deleted"

_THEIRS = DeliveryRow.player_id == PLAYER_ID
_EXTERNAL_ID = select(AppPlayerRow.external_id).filter_by(player_id=PLAYER_ID).scalar_subquery()

ANNOUNCE = insert(DeliveryRow).from_select(
    ["webhook_id", "notice_id", "player_id", "type", "data"],
    select(
        WebhookRow.id,
        func.next_notice_id(),
        PlayerRow.id,
        literal(PLAYER_DELETED),
        func.jsonb_build_object("external_id", _EXTERNAL_ID),
    ).where(
        PlayerRow.id == PLAYER_ID,
        WebhookRow.app_id == PlayerRow.app_id,
        WebhookRow.types.is_(None) | (literal(PLAYER_DELETED) == any_(WebhookRow.types)),
        ~exists().where(_THEIRS, DeliveryRow.type == PLAYER_DELETED),
    ),
)
"""Queues one delivery for each webhook. It is in no inbox, and it outlives the player.

`Cleanup` sends it in the statement that frees the `external_id`, so it still sees that row."""

DELETE_DELIVERIES = deletion_of_unlocked(DeliveryRow, _THEIRS, DeliveryRow.type != PLAYER_DELETED)
