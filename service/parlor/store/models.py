"""The core tables. Each feature declares its own in its folder."""

from datetime import datetime
from typing import Annotated, Any, ClassVar

from sqlalchemy import (
    ARRAY,
    BigInteger,
    DateTime,
    Double,
    ForeignKey,
    Index,
    MetaData,
    SmallInteger,
    Text,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

PrimaryKey = Annotated[str, mapped_column(primary_key=True)]
Created = Annotated[datetime, mapped_column(server_default=func.now())]


class Base(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "%(table_name)s_pkey",
            "ix": "%(table_name)s_%(column_0_N_name)s_idx",
            "uq": "%(table_name)s_%(column_0_N_name)s_key",
            "fk": "%(table_name)s_%(column_0_N_name)s_fkey",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        # Ids are compared as bytes, which is several times quicker than by locale.
        str: Text(collation="C"),
        float: Double(),
        datetime: DateTime(timezone=True),
        dict[str, Any]: JSONB(),
    }


class PlayerRow(Base):
    __tablename__ = "players"

    id: Mapped[PrimaryKey]
    app_id: Mapped[str]
    name: Mapped[str]
    program: Mapped[bool] = mapped_column(server_default="false")
    """They have declared themselves a program, which can't be undone."""
    created_at: Mapped[Created]
    banned_until: Mapped[datetime | None]
    """When their ban ends, or ended. Test it with `players.IS_BANNED`."""


class TokenRow(Base):
    """A bearer token, or, with a parent and an expiry, a stream ticket."""

    __tablename__ = "tokens"

    id: Mapped[PrimaryKey]
    hash: Mapped[bytes] = mapped_column(unique=True)
    player_id: Mapped[str] = mapped_column(ForeignKey("players.id", ondelete="CASCADE"), index=True)
    label: Mapped[str | None]
    parent_id: Mapped[str | None] = mapped_column(
        ForeignKey("tokens.id", ondelete="CASCADE"), index=True
    )
    expires_at: Mapped[datetime | None] = mapped_column(index=True)
    last_used_at: Mapped[Created]
    """Written at most once a day, so the true last use may be up to a day later."""
    created_at: Mapped[Created]


PUBLIC = text("visibility = 'public'")


class MatchRow(Base):
    """`record` is the match, as JSON. The other columns repeat what queries need from it.

    An ordinary move changes no indexed column, so Postgres rewrites the row within its page.
    """

    __tablename__ = "matches"
    __table_args__ = (
        Index(None, "app_id", "status", "created_at", "id", postgresql_where=PUBLIC),
        Index(None, "app_id", "game", "status", "created_at", "id", postgresql_where=PUBLIC),
        Index(None, "busy", "wake_at", postgresql_where=text("wake_at IS NOT NULL")),
    )

    id: Mapped[PrimaryKey]
    game: Mapped[str]
    app_id: Mapped[str]
    invite_code: Mapped[str] = mapped_column(index=True)
    busy: Mapped[bool] = mapped_column(server_default="false")
    """Its bots move in quick succession, so the scheduler's loop for busy matches takes it."""
    created_at: Mapped[datetime]
    status: Mapped[str] = mapped_column(server_default="waiting")
    visibility: Mapped[str] = mapped_column(server_default="private")
    version: Mapped[int] = mapped_column(server_default="0")
    step_id: Mapped[str] = mapped_column(server_default="")
    """The record's `step_id`, which the compare-and-swap checks along with the version."""
    to_act: Mapped[list[int]] = mapped_column(ARRAY(SmallInteger), server_default="{}")
    wake_at: Mapped[float | None]
    """When the scheduler next looks at it. A move only makes this earlier, never later."""
    stepped_at: Mapped[Created]
    record: Mapped[str] = mapped_column(server_default="")


class StepRow(Base):
    """The log. An entry's place and cause never change, but a feature may rewrite its own events
    in it, as chat does to erase a message. It has no foreign key, which every move would check.
    """

    __tablename__ = "steps"

    match_id: Mapped[PrimaryKey]
    last_event_id: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    entry: Mapped[str]


class MemberRow(Base):
    """A player's place in a match: a seat, or none for a host who watches."""

    __tablename__ = "members"
    __table_args__ = (
        Index(None, "player_id", "created_at", "match_id"),
        Index(None, "player_id", "game", "created_at", "match_id"),
        Index("members_open_idx", "player_id", "created_at", postgresql_where=text("open")),
        # With `game` in it, a list of one game passes over the others without reading their rows.
        Index("members_ended_idx", "player_id", "ended_stepped_at", "match_id", "game"),
        Index(
            "members_cancelled_idx",
            *("player_id", "created_at", "match_id"),
            postgresql_where=text("cancelled"),
        ),
    )

    match_id: Mapped[str] = mapped_column(
        ForeignKey("matches.id", ondelete="CASCADE"), primary_key=True
    )
    player_id: Mapped[str] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
    )
    seat: Mapped[int | None] = mapped_column(SmallInteger)
    open: Mapped[bool]
    """The match is not over, and they have not left it."""
    created_at: Mapped[datetime]
    game: Mapped[str]
    """This and `created_at` are copied from the match, so that an index orders a player's list."""
    ended_stepped_at: Mapped[datetime | None]
    """The match's `stepped_at` once it is over, and None until then, so that no move writes it."""
    cancelled: Mapped[bool] = mapped_column(server_default="false")
    """Whether the match was cancelled. Few are, so a list of those needs an index of its own."""


class KeyRow(Base):
    """An idempotency key, with the step that it made or else the reply that it got."""

    __tablename__ = "idempotency_keys"
    __table_args__ = (
        # For deleting a player. A move's key has no reply, so it is not in this index.
        Index(
            "idempotency_keys_ids_idx",
            text("ids_in(reply)"),
            postgresql_using="gin",
            postgresql_with={"fastupdate": "off"},
            postgresql_where=text("reply IS NOT NULL"),
        ),
    )

    owner: Mapped[PrimaryKey]
    key: Mapped[PrimaryKey]
    fingerprint: Mapped[str]
    match_id: Mapped[str | None]
    last_event_id: Mapped[int | None]
    reply: Mapped[bytes | None]
    created_at: Mapped[Created] = mapped_column(index=True)


class NoticeRow(Base):
    """A trigger gives each its id while holding the player's lock, so that one player's notices
    commit in the order of their ids. Insert several in the order of their players' ids."""

    __tablename__ = "notices"
    __table_args__ = (
        Index("notices_by_idx", text("(data ->> 'by')"), postgresql_where=text("data ? 'by'")),
    )

    player_id: Mapped[PrimaryKey]
    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    app_id: Mapped[str]
    type: Mapped[str]
    data: Mapped[dict[str, Any]]
    created_at: Mapped[Created] = mapped_column(index=True)


class ThrottleRow(Base):
    __tablename__ = "throttles"

    key: Mapped[PrimaryKey]
    clear_at: Mapped[float]
