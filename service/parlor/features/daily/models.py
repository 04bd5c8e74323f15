from datetime import date
from typing import ClassVar

from sqlalchemy import ForeignKey, Index, text
from sqlalchemy.orm import Mapped, mapped_column

from parlor.features.ratings.models import LeaderboardRow, unlisted_index
from parlor.store.models import Base, PrimaryKey

_ORDER = ("app_id", "game", "day", "won", "score", "negated_seconds", "player_id")


class PuzzleRow(Base):
    """One day's deal of one game in one app. The first player to ask for it makes it."""

    __tablename__ = "daily_puzzles"

    app_id: Mapped[PrimaryKey]
    game: Mapped[PrimaryKey]
    day: Mapped[date] = mapped_column(primary_key=True)
    seed: Mapped[str]


class TryRow(LeaderboardRow):
    """A player's one try at a puzzle. It outlasts its match, so pruning gives no second try."""

    __tablename__ = "daily_tries"
    __table_args__ = (
        Index("daily_tries_ranking_idx", *_ORDER, postgresql_where=text("ranked")),
        unlisted_index("daily_tries", _ORDER, "ranked"),
    )

    player_id: Mapped[str] = mapped_column(
        ForeignKey("players.id", ondelete="CASCADE"), primary_key=True
    )
    game: Mapped[PrimaryKey]
    day: Mapped[date] = mapped_column(primary_key=True)
    app_id: Mapped[str]
    match_id: Mapped[str]
    ranked: Mapped[bool] = mapped_column(server_default="false")
    """The match has finished and has not been voided. The next three columns are its result."""
    won: Mapped[bool] = mapped_column(server_default="false")
    score: Mapped[float] = mapped_column(server_default="0")
    negated_seconds: Mapped[float] = mapped_column(server_default="0")
    """Negative, so that a leaderboard is in descending order of every column of its index."""
    streak: Mapped[int] = mapped_column(server_default="0")
    """The days in a row that end with this one, or 0 if this one does not count."""


class TryBandRow(Base):
    """How many ranked tries have one result, with `negated_seconds` from `floor` up to the next
    band. The trigger `count_daily_try` counts."""

    __tablename__ = "daily_bands"

    WIDTH: ClassVar = 32

    app_id: Mapped[PrimaryKey]
    game: Mapped[PrimaryKey]
    day: Mapped[date] = mapped_column(primary_key=True)
    won: Mapped[bool] = mapped_column(primary_key=True)
    score: Mapped[float] = mapped_column(primary_key=True)
    floor: Mapped[float] = mapped_column(primary_key=True)
    players: Mapped[int]
