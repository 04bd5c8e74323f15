"""Turning queued pushes into messages, or deciding that they are no longer worth sending."""

import logging
from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import bindparam, exists, select
from sqlalchemy.orm import Session, aliased

from parlor import timestamps
from parlor.features.blocks.service import blocks
from parlor.features.inbox.details import NoticeDetails
from parlor.features.interface import FilledNotice, Installed
from parlor.features.push.models import DeviceRow, PushRow
from parlor.features.push.provider import PushMessage
from parlor.matches.catalogue import Catalogue
from parlor.runtime.services import Services
from parlor.store.database import OUTAGES, Database
from parlor.store.models import PlayerRow
from parlor.store.players import IS_BANNED

log = logging.getLogger(__name__)

LIFETIME = timedelta(days=1)
MAX_TEXT_CHARACTERS = 240
"""More than a phone shows. It keeps a message well under the providers' limit of 4096 bytes."""
MAX_TOPIC_CHARACTERS = 64

Composed = dict[PushRow, tuple[DeviceRow, PushMessage]]
"""The pushes that are to be sent, each with its device and its message."""

_later = aliased(PushRow)
_REPLACED = exists().where(
    _later.player_id == PushRow.player_id,
    _later.topic == PushRow.topic,
    _later.notice_id > PushRow.notice_id,
    _later.device_id == PushRow.device_id,
)
_, _IS_IN_BATCH = PushRow.listed_in("batch")
_STILL_WANTED = select(PushRow.notice_id, DeviceRow).where(
    _IS_IN_BATCH,
    DeviceRow.platform == bindparam("platform"),
    DeviceRow.player_id == PushRow.player_id,
    DeviceRow.id == PushRow.device_id,
    ~_REPLACED,
    ~exists().where(PlayerRow.id == PushRow.player_id, IS_BANNED),
    ~blocks(PushRow.player_id, PushRow.data["by"].astext),
)


class Composer:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        details: NoticeDetails,
        installed: Installed,
        services: Services,
    ) -> None:
        self._database, self._catalogue, self._services = database, catalogue, services
        self._details = details
        self._texts = {
            kind: text for each in installed.features for kind, text in each.push_texts.items()
        }

    def compose(self, platform: str, pushes: Sequence[PushRow]) -> Composed:
        wanted = {"platform": platform, "batch": [each.key for each in pushes]}
        notices = self._details.fill(
            [(each.player_id or "", each.type, each.data) for each in pushes]
        )
        composed = {}
        with self._database.reading() as session:
            rows = session.execute(_STILL_WANTED, wanted)
            devices = {(notice_id, device.id): device for notice_id, device in rows}
            for push, notice in zip(pushes, notices, strict=True):
                device = devices.get((push.notice_id, push.device_id))
                if device and (message := self._message(session, push, notice)):
                    composed[push] = device, message
        return composed

    def _message(self, session: Session, push: PushRow, notice: FilledNotice) -> PushMessage | None:
        expires_at = (push.created_at + LIFETIME).timestamp()
        if expires_at < timestamps.now():
            return None
        try:
            text = self._text(session, push.type, notice)
        except OUTAGES:
            raise
        except Exception:  # One notice that can't be worded must not hold up the app's queue.
            log.exception("The text of a %s push failed", push.type)
            return None
        if not text:
            return None
        if len(text) > MAX_TEXT_CHARACTERS:
            text = text[: MAX_TEXT_CHARACTERS - 1] + "…"
        game = self._catalogue.games.get(push.data.get("game", ""))
        data = {**push.data, "type": push.type, "notice_id": push.notice_id}
        return PushMessage(
            title=game.title if game else None,
            body=text,
            data={name: str(value) for name, value in data.items()},  # FCM takes only strings.
            topic=push.topic[:MAX_TOPIC_CHARACTERS],
            expires_at=expires_at,
        )

    def _text(self, session: Session, kind: str, notice: FilledNotice) -> str | None:
        text = self._texts.get(kind)
        if callable(text):
            return self._services.bind(text)(session, notice)
        if text and "{by}" in text:
            name = notice.data.get("by_name")
            return text.replace("{by}", name) if name else None
        return text
