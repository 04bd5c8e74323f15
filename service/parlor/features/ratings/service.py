"""Rating a match in the commit that finishes it, so that it is rated exactly once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha256
from itertools import groupby

from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.features.ratings.models import PeriodRatingRow, RatingChangeRow, RatingRow
from parlor.features.ratings.periods import ALL_TIME, periods_at
from parlor.features.ratings.schemas import Rating, RatingChange, show_change, show_rating
from parlor.features.ratings.skill import Outcome, Skill, rate
from parlor.features.ratings.storage import (
    StoredChange,
    StoredRating,
    last_number,
    load_ratings,
    played,
    save_ratings,
)
from parlor.matches.log import Change
from parlor.matches.rated import counted_seats
from parlor.matches.record import Match
from parlor.matches.replay import result_of
from parlor.runtime.token_cache import Caller
from parlor.timestamps import to_datetime

MATCHES_TO_ESTABLISH = 5
OPPONENTS_TO_ESTABLISH = 3
MEETINGS_IN_A_PERIOD = 3
"""How many matches against the same people count toward a week's or a month's rating."""


def apply_ratings(session: Session, changes: Sequence[Change]) -> None:
    """Effects run under the players' locks, so a player's matches are rated one after another."""
    finished = [
        each.match
        for each in changes
        if each.match.status == "finished" and each.before.status != "finished"
    ]
    # The commit locks each game's leaderboards in the order of writing. A fixed order keeps two
    # batches of ratings from waiting for each other until the lock timeout.
    rated = sorted((match for match in finished if match.rated), key=_leaderboards_of)
    for _, matches in groupby(rated, key=_leaderboards_of):
        _rate_together(session, list(matches))


def _leaderboards_of(match: Match) -> tuple[str, str, list[str]]:
    return match.app_id, match.game, periods_at(match.at)


def _rate_together(session: Session, matches: Sequence[Match]) -> None:
    """For matches that have the same leaderboards, and no player in common."""
    _, game, periods = _leaderboards_of(matches[0])
    opponents = {player: met for match in matches for player, met in _opponents(match).items()}
    pairs = [each for met in opponents.values() for each in met]
    stored, meetings = load_ratings(session, game, opponents, periods, pairs)
    ratings, changes = [], []
    for match in matches:
        for row, skill, outcome in _results(match, [ALL_TIME, *periods], stored):
            met = opponents[row.player_id]
            if min((meetings[row.period, each] for each in met), default=0) < MEETINGS_IN_A_PERIOD:
                ratings.append(row)
                changes.append(_record(row, match, skill, outcome, met))
    save_ratings(session, ratings, changes)


def _sides(match: Match) -> list[list[int]]:
    seats = counted_seats(match)
    team_of = {seat: match.teams[seat] if match.teams else seat for seat in seats}
    return [[seat for seat in seats if team_of[seat] == team] for team in set(team_of.values())]


def _opponents(match: Match) -> dict[str, list[str]]:
    """For each player who counts, the hashes of those who played against them."""
    people = match.people
    sides = [[people[seat] for seat in side if seat in people] for side in _sides(match)]
    return {
        player_id: [_hash(player_id, each) for other in sides if other is not own for each in other]
        for own in sides
        for player_id in own
    }


def _results(
    match: Match, periods: Sequence[str], stored: Mapping[tuple[str, str], StoredRating]
) -> Iterator[tuple[StoredRating, Skill, Outcome]]:
    """Each player's rating for each period, with their new skill and their outcome."""
    seats, sides = counted_seats(match), _sides(match)

    @cache  # The periods often start from the same skills, as they do for new players.
    def rate_from(*skills: Skill) -> dict[int, tuple[Skill, Outcome]]:
        return rate(dict(zip(seats, skills, strict=True)), sides, result_of(match), match.left)

    for period in periods:
        rows = {
            seat: stored.get((player_id, period))
            or StoredRating(player_id, match.game, match.app_id, period)
            for seat, player_id in match.people.items()
            if seat in seats
        }
        # A seat whose player has deleted their account counts as a new player's.
        before = [Skill(rows[s].mu, rows[s].sigma) if s in rows else Skill() for s in seats]
        rated = rate_from(*before)
        yield from ((row, *rated[seat]) for seat, row in rows.items())


def count_outcome(row: StoredRating, outcome: str, by: int) -> None:
    row.wins += by * (outcome == "win")
    row.draws += by * (outcome == "draw")
    row.losses += by * (outcome == "loss")


def best_and_streak_after(
    best: float | None, streak: int, rating: float, outcome: str
) -> tuple[float, int]:
    """For a match that leaves the player with this rating. `best` is None before their first."""
    return rating if best is None else max(best, rating), streak + 1 if outcome == "win" else 0


def set_opponents(row: StoredRating, opponents: Iterable[str]) -> None:
    """Call it after counting the outcome, since both decide whether the rating is provisional."""
    row.opponents = list(dict.fromkeys(opponents))[:OPPONENTS_TO_ESTABLISH]
    enough_opponents = len(row.opponents) == OPPONENTS_TO_ESTABLISH
    row.established = played(row) >= MATCHES_TO_ESTABLISH and enough_opponents


def _hash(player_id: str, opponent_id: str) -> str:
    return sha256((player_id + opponent_id).encode()).hexdigest()[:16]


def _record(
    row: StoredRating, match: Match, skill: Skill, outcome: Outcome, opponents: list[str]
) -> StoredChange:
    """Update the rating, and return the new row of its history."""
    before = Skill(row.mu, row.sigma)
    best_before, streak_before = row.best if played(row) else None, row.streak
    row.mu, row.sigma = skill
    row.best, row.streak = best_and_streak_after(best_before, streak_before, skill.mu, outcome)
    count_outcome(row, outcome, 1)
    set_opponents(row, [*row.opponents, *opponents])
    return StoredChange(
        player_id=row.player_id,
        game=match.game,
        period=row.period,
        number=last_number(row),
        match_id=match.id,
        outcome=outcome,
        before=before.mu,
        after=skill.mu,
        best_before=best_before,
        streak_before=streak_before,
        precision_gained=skill.precision - before.precision,
        opponents=opponents,
        at=to_datetime(match.at),
    )


_EXPORTED_RATINGS = ExportQuery(select(RatingRow).filter_by(player_id=PLAYER_ID), RatingRow.game)


def export_ratings(session: Session, caller: Caller) -> tuple[Rating, ...]:
    return _EXPORTED_RATINGS.items(session, caller.id, show_rating)


_EXPORTED_PERIODS = ExportQuery(
    select(PeriodRatingRow).filter_by(player_id=PLAYER_ID),
    PeriodRatingRow.game,
    PeriodRatingRow.period,
)


def export_period_ratings(session: Session, caller: Caller) -> tuple[Rating, ...]:
    return _EXPORTED_PERIODS.items(session, caller.id, show_rating)


_EXPORTED_CHANGES = ExportQuery(
    select(RatingChangeRow).filter_by(player_id=PLAYER_ID, period=ALL_TIME),
    RatingChangeRow.game,
    RatingChangeRow.number,
)


def export_rating_changes(session: Session, caller: Caller) -> tuple[RatingChange, ...]:
    return _EXPORTED_CHANGES.items(session, caller.id, show_change)
