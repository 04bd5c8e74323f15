from datetime import datetime
from typing import Annotated, cast

from msgspec import Meta

from parlor.features.ratings.leaderboards import Line
from parlor.features.ratings.models import PeriodRatingRow, RatingChangeRow, RatingRow
from parlor.features.ratings.skill import Outcome
from parlor.features.ratings.storage import played
from parlor.schema import Shape

Provisional = Annotated[
    bool, Meta(description="True until five rated matches against three different people.")
]
Program = Annotated[bool | None, Meta(description="True for a program. They are ranked apart.")]


class Rating(Shape, frozen=True):
    """A player's rating at one game, with statistics of their rated matches."""

    game: str
    rating: Annotated[int, Meta(description="It starts at 1500.")]
    deviation: Annotated[int, Meta(description="Its uncertainty: 500 at first, then less.")]
    best: Annotated[int, Meta(description="The highest rating after any match.")]
    played: int
    wins: int
    draws: int
    losses: int
    streak: Annotated[int, Meta(description="Wins in a row, up to now.")]
    provisional: Provisional
    period: Annotated[
        str | None, Meta(description="If it is one week's or month's: 2027-W05 or 2027-02.")
    ] = None


class Standing(Shape, frozen=True):
    """A line of a leaderboard."""

    rank: Annotated[
        int, Meta(description="From 1. No two players share one. Provisional ratings come last.")
    ]
    player_id: str
    name: str
    rating: int
    played: int
    wins: int
    provisional: Provisional
    program: Program = None


class RatingChange(Shape, frozen=True):
    """What one match did to a rating."""

    game: str
    outcome: Outcome
    before: int
    after: int
    at: datetime
    match_id: Annotated[str | None, Meta(description="Shown to the player and their app.")] = None


def show_rating(row: RatingRow | PeriodRatingRow) -> Rating:
    record = (played(row), row.wins, row.draws, row.losses, row.streak, not row.established)
    period = row.period or None
    return Rating(row.game, round(row.mu), round(row.sigma), round(row.best), *record, period)


def show_standing(line: Line) -> Standing:
    rank, row, player = line
    record = round(row.mu), played(row), row.wins, not row.established
    return Standing(rank, player.id, player.name, *record, player.program or None)


def show_change(row: RatingChangeRow, own: bool = True) -> RatingChange:
    outcome, match_id = cast(Outcome, row.outcome), row.match_id if own else None
    return RatingChange(row.game, outcome, round(row.before), round(row.after), row.at, match_id)
