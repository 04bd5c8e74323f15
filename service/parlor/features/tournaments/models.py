"""The tables of tournaments.

To avoid deadlocks, a transaction locks a tournament's row before its entries, and takes no player's
lock after either.
"""

from datetime import datetime
from typing import Annotated

from sqlalchemy import ARRAY, BigInteger, Double, ForeignKey, Identity, Index, Integer, text
from sqlalchemy.orm import Mapped, mapped_column

from parlor.store.models import PUBLIC, Base, Created, PrimaryKey

TournamentKey = Annotated[
    str, mapped_column(ForeignKey("tournaments.id", ondelete="CASCADE"), primary_key=True)
]
NumberKey = Annotated[int, mapped_column(primary_key=True, autoincrement=False)]
Count = Annotated[int, mapped_column(server_default="0")]
Points = Annotated[float, mapped_column(server_default="0")]
Numbers = Annotated[list[int], mapped_column(ARRAY(Integer), server_default="{}")]


class TournamentRow(Base):
    __tablename__ = "tournaments"
    __table_args__ = (
        Index(None, "app_id", "created_at", "id"),
        Index(None, "app_id", "game", "created_at", "id"),
        Index(None, "app_id", "status", "created_at", "id"),
        Index(
            "tournaments_public_idx",
            "app_id",
            "status",
            "created_at",
            "id",
            postgresql_where=PUBLIC,
        ),
        Index(None, "organiser_id", "created_at", "id"),
    )

    id: Mapped[PrimaryKey]
    app_id: Mapped[str]
    organiser_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"))
    """None if the app's backend made it, or if the player who did has been deleted."""
    by_backend: Mapped[bool] = mapped_column(server_default="false")
    name: Mapped[str]
    invite_code: Mapped[str] = mapped_column(index=True)

    # The terms, which never change.
    visibility: Mapped[str]
    game: Mapped[str]
    format: Mapped[str]
    table_sizes: Mapped[Numbers]
    """The numbers of seats that a match may have, in rising order. The last is a full table."""
    rounds: Mapped[int | None]
    minutes: Mapped[float | None]
    match_minutes: Mapped[float]
    break_seconds: Mapped[float]
    max_entrants: Mapped[int]
    options: Mapped[str]
    clock: Mapped[str]
    rated: Mapped[bool]
    starts_at: Mapped[datetime | None]

    status: Mapped[str] = mapped_column(server_default="waiting")
    round: Mapped[Count]
    entrants: Mapped[Count]
    version: Mapped[Count]
    """It rises with each update by the director, and when a request starts or cancels it."""
    leased_until: Mapped[Created]
    created_at: Mapped[Created]
    expires_at: Mapped[datetime | None]
    """If it has no `starts_at`, when it is cancelled unless it has been started."""
    started_at: Mapped[datetime | None]
    ended_at: Mapped[datetime | None] = mapped_column(index=True)


class EntryRow(Base):
    """A player's place in a tournament. It outlives the player, without their id, because other
    entrants' tie-breaks depend on it."""

    __tablename__ = "tournament_entries"
    __table_args__ = (
        Index(None, "player_id", "tournament_id", unique=True),
        Index(
            "tournament_entries_list_idx",
            *("player_id", "tournament_created_at", "tournament_id", "game"),
        ),
        Index(None, "tournament_id", "rank", "number"),
        Index(
            "tournament_entries_notice_idx",
            "tournament_id",
            postgresql_where=text("notice IS NOT NULL"),
        ),
    )

    tournament_id: Mapped[TournamentKey]
    number: Mapped[NumberKey]
    """From 1, in the order of entry."""
    player_id: Mapped[str | None] = mapped_column(ForeignKey("players.id"))
    tournament_created_at: Mapped[datetime]
    game: Mapped[str]
    """These two are copies, so that an index gives a player's tournaments of a game in order."""
    status: Mapped[str] = mapped_column(server_default="entered")
    entered_at: Mapped[Created]
    """The last time, if they withdrew and came back."""
    notice: Mapped[str | None]
    """The type of a notice that the director has yet to send them."""

    # The director works these out afresh from the pairings, so no result can count twice.
    rank: Mapped[int | None]
    """None for someone who left without ever being paired."""
    points: Mapped[Points]
    buchholz: Mapped[Points]
    sonneborn_berger: Mapped[Points]
    wins: Mapped[Count]
    played: Mapped[Count]


class PairingRow(Base):
    """Entrants who are to play one match together, or one entrant's bye."""

    __tablename__ = "tournament_pairings"
    __table_args__ = (Index(None, "due_at", postgresql_where=text("due_at IS NOT NULL")),)

    tournament_id: Mapped[TournamentKey]
    number: Mapped[NumberKey]
    round: Mapped[int]
    entrants: Mapped[Numbers]
    """Entry numbers, by seat. Bots take any further seats."""
    bye: Mapped[bool]
    rated: Mapped[bool]
    match_id: Mapped[str | None] = mapped_column(unique=True)
    """It has no foreign key, because the result is kept when the match is pruned."""
    due_at: Mapped[datetime | None] = mapped_column(server_default=text("now()"))
    """When to open the match, and after that, when to stop it. None once it has ended."""
    ended_at: Mapped[datetime | None]
    points: Mapped[list[float]] = mapped_column(ARRAY(Double), server_default="{}")
    """By seat, once it has ended."""
    sides: Mapped[Numbers]
    """By seat, each entrant's team. Empty unless a match gave a result."""
    absent: Mapped[Numbers]
    """The entry numbers of those who did not turn up, or could not be seated."""


class WakeupRow(Base):
    """A time at which the director must look at a tournament.

    It is a row of its own so that a match can end without waiting for the tournament's row lock.
    """

    __tablename__ = "tournament_wakeups"

    id: Mapped[int] = mapped_column(BigInteger, Identity(), primary_key=True)
    tournament_id: Mapped[str] = mapped_column(
        ForeignKey("tournaments.id", ondelete="CASCADE"), index=True
    )
    due_at: Mapped[Created] = mapped_column(index=True)
