from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from parlor.features.outbox.models import PENDING, DeliveryBase, EndpointBase
from parlor.store.models import Base, Created, PrimaryKey


class PushProviderRow(EndpointBase):
    """An app's credentials for FCM or APNs."""

    __tablename__ = "push_providers"
    __table_args__ = (UniqueConstraint("app_id", "platform"),)

    app_id: Mapped[str] = mapped_column(ForeignKey("apps.id"))
    platform: Mapped[str]
    credentials: Mapped[dict[str, Any]]
    access_token: Mapped[str | None]
    """Every worker uses this one, because APNs refuses a sender who makes new ones often."""
    renew_token_at: Mapped[datetime | None]
    last_sent_at: Mapped[datetime | None]
    last_error: Mapped[str | None]
    last_error_at: Mapped[datetime | None]


class DeviceRow(Base):
    __tablename__ = "devices"
    __table_args__ = (UniqueConstraint("app_id", "platform", "push_token"),)

    player_id: Mapped[str] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
    )
    id: Mapped[PrimaryKey]
    token_id: Mapped[str] = mapped_column(ForeignKey("tokens.id", ondelete="CASCADE"), index=True)
    """The bearer token that registered it. Revoking that token removes the device."""
    app_id: Mapped[str]
    platform: Mapped[str]
    push_token: Mapped[str]
    sandbox: Mapped[bool]
    updated_at: Mapped[Created]


class PushRow(DeliveryBase):
    """The trigger `queue_deliveries` on `notices` writes these rows. They hold no text."""

    __tablename__ = "pushes"
    __table_args__ = (
        Index(None, "endpoint_id", "due_at", postgresql_where=PENDING),
        Index(None, "player_id", "topic", "notice_id"),
    )

    device_id: Mapped[PrimaryKey]
    topic: Mapped[str]
    """A push replaces the earlier ones of its topic, both in this queue and on the phone."""
