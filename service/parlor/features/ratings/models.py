from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar

from sqlalchemy import ARRAY, ForeignKey, Index, Text, text
from sqlalchemy.orm import Mapped, mapped_column

from parlor.features.ratings.periods import ALL_TIME
from parlor.store.models import Base, PrimaryKey

SHORT_HISTORY = 100
"""This many of a period's matches are read whole to find two players' meetings. Later ones have an
index by opponent, which would cost most players more to write than it saves."""
IS_INDEXED_BY_OPPONENT = f"period <> '' AND number > {SHORT_HISTORY}"

_ALL_TIME_ORDER = ("app_id", "game", "established", "mu", "player_id")
_PERIOD_ORDER = ("app_id", "game", "period", "established", "mu", "player_id")


class LeaderboardRow(Base):
    """The triggers in store/sql/copy_player_flags.sql fill these columns from the player's row."""

    __abstract__ = True

    program: Mapped[bool] = mapped_column(server_default="false")
    banned_until: Mapped[datetime | None]


def unlisted_index(table: str, columns: Sequence[str], *conditions: str) -> Index:
    """An index of the few rows that may be missing from the leaderboard of people."""
    return Index(
        f"{table}_unlisted_idx",
        *columns,
        postgresql_include=["program", "banned_until"],
        postgresql_where=text(" AND ".join([*conditions, "(program OR banned_until IS NOT NULL)"])),
    )


class AnyRatingRow(LeaderboardRow):
    __abstract__ = True

    player_id: Mapped[str] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True, sort_order=-1
    )
    game: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    app_id: Mapped[str]
    mu: Mapped[float]
    sigma: Mapped[float]
    best: Mapped[float]
    wins: Mapped[int]
    draws: Mapped[int]
    losses: Mapped[int]
    streak: Mapped[int]
    opponents: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    """Up to three different opponents, as hashes, so that no deleted player's id is kept."""
    established: Mapped[bool] = mapped_column(server_default="false")
    """The opposite of provisional, so that a leaderboard is in descending order of its index."""
    voided: Mapped[int] = mapped_column(server_default="0")
    """How many of its matches were voided. Their numbers in the history are not used again."""


class RatingRow(AnyRatingRow):
    """A rating over all of a player's rated matches of a game."""

    __tablename__ = "ratings"
    __table_args__ = (Index(None, *_ALL_TIME_ORDER), unlisted_index("ratings", _ALL_TIME_ORDER))

    period: ClassVar = ALL_TIME


class PeriodRatingRow(AnyRatingRow):
    """A rating over one week's or one month's matches."""

    __tablename__ = "period_ratings"
    __table_args__ = (Index(None, *_PERIOD_ORDER), unlisted_index("period_ratings", _PERIOD_ORDER))

    period: Mapped[PrimaryKey]


class RatingBandRow(Base):
    """How many ratings lie from `floor` up to the next band. The trigger `count_rating` counts."""

    __tablename__ = "rating_bands"
    WIDTH: ClassVar = 8

    app_id: Mapped[PrimaryKey]
    game: Mapped[PrimaryKey]
    period: Mapped[str] = mapped_column(primary_key=True, server_default=ALL_TIME)
    established: Mapped[bool] = mapped_column(primary_key=True)
    floor: Mapped[float] = mapped_column(primary_key=True)
    players: Mapped[int]


class RatingChangeRow(Base):
    """What one match did to one rating, with all that is needed to undo it."""

    __tablename__ = "rating_changes"
    __table_args__ = (
        Index(
            None,
            "opponents",
            postgresql_using="gin",
            postgresql_with={"fastupdate": "off"},
            postgresql_where=text(IS_INDEXED_BY_OPPONENT),
        ),
    )

    player_id: Mapped[str] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
    )
    game: Mapped[PrimaryKey]
    period: Mapped[str] = mapped_column(primary_key=True, server_default=ALL_TIME)
    number: Mapped[int] = mapped_column(primary_key=True, autoincrement=False)
    """Which of the rating's matches it was, from 1."""
    match_id: Mapped[str]
    outcome: Mapped[str]
    before: Mapped[float]
    after: Mapped[float]
    best_before: Mapped[float | None]
    """None for the rating's first match."""
    streak_before: Mapped[int] = mapped_column(server_default="0")
    precision_gained: Mapped[float] = mapped_column(server_default="0")
    """The change in `Skill.precision`. It is 0 in rows from before it was recorded."""
    opponents: Mapped[list[str]] = mapped_column(ARRAY(Text), server_default="{}")
    """Hashed as in the rating's own row."""
    at: Mapped[datetime]
