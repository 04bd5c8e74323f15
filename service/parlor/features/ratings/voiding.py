"""Taking a voided match out of its players' ratings and statistics.

Each rating gives back what the match added to it. Later matches keep what they added: rating them
again would change their opponents' ratings too, and in the end everybody's.
"""

from collections.abc import Sequence

from sqlalchemy import delete, text
from sqlalchemy.orm import Session

from parlor.features.ratings.models import PeriodRatingRow, RatingRow
from parlor.features.ratings.periods import ALL_TIME, periods_at
from parlor.features.ratings.service import (
    OPPONENTS_TO_ESTABLISH,
    best_and_streak_after,
    count_outcome,
    set_opponents,
)
from parlor.features.ratings.skill import Skill
from parlor.features.ratings.storage import (
    StoredChange,
    StoredRating,
    load_ratings,
    played,
    save_ratings,
)
from parlor.matches.log import Change
from parlor.sdk.wire import unpack

# For each rating that the match changed, it deletes and returns the history from that match on.
# The match is looked for from the newest row back, so a recent one is found at once.
_TAKE_HISTORIES = text("""
WITH taken AS (
    DELETE FROM rating_changes WHERE ctid = ANY(ARRAY(
        SELECT unnest(ARRAY(
            SELECT ctid FROM rating_changes
            WHERE (player_id, game, period) = (player, :game, wanted) AND number >= (
                SELECT number FROM rating_changes
                WHERE (player_id, game, period) = (player, :game, wanted) AND match_id = :match
                ORDER BY number DESC LIMIT 1)))
        FROM unnest(CAST(:players AS text[])) player, unnest(CAST(:periods AS text[])) wanted))
    RETURNING *)
SELECT CAST(json_agg(taken ORDER BY number) AS text) FROM taken GROUP BY player_id, period
""")
_OPPONENTS = text(f"""
SELECT DISTINCT unnest(opponents) FROM rating_changes
WHERE (player_id, game, period) = (:player, :game, :period) LIMIT {OPPONENTS_TO_ESTABLISH}
""")


def undo_ratings(session: Session, change: Change) -> None:
    match = change.before
    if change.entry.cause.kind != "void" or match.status != "finished":
        return
    players, periods = [*match.people.values()], periods_at(match.active_at)
    ratings, _ = load_ratings(session, match.game, players, periods)
    wanted = {"match": match.id, "game": match.game, "players": players}
    histories = session.scalars(_TAKE_HISTORIES, wanted | {"periods": [ALL_TIME, *periods]}).all()
    kept_ratings, kept_changes = [], []
    for history in histories:
        voided, *later = unpack(history, list[StoredChange])
        row = ratings[voided.player_id, voided.period]
        if played(row) == 1:
            _delete(session, row)
        else:
            _undo(row, voided, later)
            set_opponents(row, _opponents_without(session, row, voided, later))
            kept_ratings.append(row)
            kept_changes += later
    save_ratings(session, kept_ratings, kept_changes)


def _delete(session: Session, row: StoredRating) -> None:
    table = (
        delete(PeriodRatingRow).filter_by(period=row.period) if row.period else delete(RatingRow)
    )
    session.execute(table.filter_by(player_id=row.player_id, game=row.game))


def _undo(row: StoredRating, voided: StoredChange, later: Sequence[StoredChange]) -> None:
    """Change the rating, and the later rows of its history."""
    gain, best, streak = voided.after - voided.before, voided.best_before, voided.streak_before
    for each in later:
        each.before, each.after = each.before - gain, each.after - gain
        each.best_before, each.streak_before = best, streak
        best, streak = best_and_streak_after(best, streak, each.after, each.outcome)
    precision = Skill(row.mu, row.sigma).precision - voided.precision_gained
    row.mu, row.sigma = row.mu - gain, max(precision, Skill().precision) ** -0.5
    row.best, row.streak, row.voided = row.mu if best is None else best, streak, row.voided + 1
    count_outcome(row, voided.outcome, -1)


def _opponents_without(
    session: Session, row: StoredRating, voided: StoredChange, later: Sequence[StoredChange]
) -> list[str]:
    """The earlier history is read only if the rating has too few opponents without this match."""
    opponents = [each for each in row.opponents if each not in voided.opponents]
    if len(opponents) < OPPONENTS_TO_ESTABLISH:
        own = {"player": row.player_id, "game": row.game, "period": row.period}
        opponents += session.scalars(_OPPONENTS, own)
    return opponents + [opponent for each in later for opponent in each.opponents]
