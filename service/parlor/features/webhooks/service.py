"""Signing deliveries to the Standard Webhooks spec, and posting them."""

import secrets
from base64 import b64encode
from collections.abc import Sequence
from datetime import datetime
from typing import Any

import gevent
from sqlalchemy import select
from standardwebhooks import Webhook

from parlor import timestamps
from parlor.features.apps.models import AppPlayerRow
from parlor.features.inbox.details import NoticeDetails
from parlor.features.outbox.dispatcher import Dispatcher, SendResult
from parlor.features.outbox.guard import guard_of
from parlor.features.outbox.sending import NoAnswer, Target
from parlor.features.webhooks.models import DeliveryRow, WebhookRow
from parlor.sdk.wire import publish
from parlor.settings import Settings
from parlor.store.database import Database, any_key_in

_EXTERNAL_IDS = select(AppPlayerRow.player_id, AppPlayerRow.external_id).where(
    AppPlayerRow.player_id == any_key_in("players")
)


def new_secret() -> str:
    return "whsec_" + b64encode(secrets.token_bytes(32)).decode()


class WebhookDispatcher(Dispatcher[WebhookRow, DeliveryRow]):
    def __init__(self, database: Database, settings: Settings, details: NoticeDetails) -> None:
        super().__init__(database, WebhookRow, DeliveryRow)
        self._guard = guard_of(settings)
        self._details = details

    def send(self, endpoint: WebhookRow, deliveries: Sequence[DeliveryRow]) -> list[SendResult]:
        try:
            target = Target.resolve(self._guard, endpoint.url)
        except NoAnswer as failure:
            return [SendResult(error=failure.code)] * len(deliveries)
        players = {"players": [each.player_id for each in deliveries]}
        external_ids = {row[0]: row[1] for row in self._database.run(_EXTERNAL_IDS, players)}
        notices = self._details.fill(
            [(each.player_id or "", each.type, each.data) for each in deliveries]
        )
        requests = []
        for delivery, notice in zip(deliveries, notices, strict=True):
            # A `player_deleted` delivery has its own `external_id`, since the player has none now.
            data = {"external_id": external_ids.get(delivery.player_id), **notice.data}
            requests.append(gevent.spawn(_post, target, endpoint, delivery, data))
        return [request.get() for request in requests]


def run_dispatcher(dispatcher: WebhookDispatcher) -> None:
    dispatcher.loop.run()


def _post(
    target: Target, webhook: WebhookRow, delivery: DeliveryRow, details: dict[str, Any]
) -> SendResult:
    data = {**details, "player_id": delivery.player_id, "notice_id": delivery.notice_id}
    body = publish({"type": delivery.type, "timestamp": delivery.created_at, "data": data})
    now = timestamps.to_datetime(timestamps.now())
    signatures = [
        Webhook(secret).sign(delivery.id, now, body.decode()) for secret in _secrets(webhook, now)
    ]
    headers = {
        "Content-Type": "application/json",
        "webhook-id": delivery.id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": " ".join(signatures),
    }
    try:
        answer = target.request("POST", headers, body)
    except NoAnswer as failure:
        return SendResult(error=failure.code)
    return SendResult(
        answer.status, retry_after=answer.retry_after, endpoint_gone=answer.status == 410
    )


def _secrets(webhook: WebhookRow, now: datetime) -> list[str]:
    expires_at = webhook.previous_secret_expires_at
    if webhook.previous_secret and expires_at and now < expires_at:
        return [webhook.secret, webhook.previous_secret]
    return [webhook.secret]
