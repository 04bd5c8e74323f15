"""Reading and writing the ratings that finished matches change, many in each statement.

A finished match changes three ratings of each player: for all time, the week and the month.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from datetime import datetime

from msgspec import Struct
from sqlalchemy import text
from sqlalchemy.orm import Session

from parlor.features.ratings.models import (
    IS_INDEXED_BY_OPPONENT,
    SHORT_HISTORY,
    AnyRatingRow,
    RatingRow,
)
from parlor.features.ratings.skill import Skill
from parlor.sdk.wire import pack, unpack


class StoredRating(Struct):
    """A row of `ratings` or of `period_ratings`. The defaults are a new player's."""

    player_id: str
    game: str
    app_id: str
    period: str = ""
    mu: float = Skill().mu
    sigma: float = Skill().sigma
    best: float = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    streak: int = 0
    opponents: list[str] = []
    established: bool = False
    voided: int = 0


def played(rating: StoredRating | AnyRatingRow) -> int:
    return rating.wins + rating.draws + rating.losses


def last_number(rating: StoredRating) -> int:
    """No row of the rating's history has a greater `number`."""
    return played(rating) + rating.voided


class StoredChange(Struct, kw_only=True):
    """A row of `rating_changes`."""

    player_id: str
    game: str
    period: str
    number: int
    match_id: str
    outcome: str
    before: float
    after: float
    best_before: float | None
    streak_before: int
    precision_gained: float
    opponents: list[str]
    at: datetime


# Each subquery names a whole key. With `= ANY`, Postgres would read all of a player's periods.
_LOAD = text(f"""
WITH wanted AS (
    SELECT * FROM json_to_record(CAST(:wanted AS json))
        AS (game text, players text[], periods text[], pairs text[])
), all_time AS (
    SELECT r.* FROM wanted w, unnest(players) player, LATERAL (
        SELECT * FROM ratings WHERE (player_id, game) = (player, w.game) LIMIT 1) r
), periodic AS (
    SELECT r.* FROM wanted w, unnest(players) player, unnest(periods) name, LATERAL (
        SELECT * FROM period_ratings
        WHERE (player_id, game, period) = (player, w.game, name) LIMIT 1) r
), meetings AS (
    SELECT period, pair FROM wanted w, periodic r, unnest(ARRAY(
        SELECT unnest(opponents) FROM rating_changes
        WHERE (player_id, game, period) = (r.player_id, r.game, r.period)
              AND number <= {SHORT_HISTORY})) pair
    WHERE pair = ANY(pairs)
)
SELECT (SELECT CAST(json_agg(all_time) AS text) FROM all_time),
       (SELECT CAST(json_agg(periodic) AS text) FROM periodic),
       (SELECT CAST(json_agg(ARRAY[period, pair]) AS text) FROM meetings)
""")
# A pair's hash stands for its player too. Naming the player would let Postgres choose the primary
# key, and read all their matches.
_LATER_MEETINGS = text(f"""
SELECT period, pair FROM unnest(CAST(:pairs AS text[])) pair, unnest(ARRAY(
    SELECT period FROM rating_changes
    WHERE opponents @> ARRAY[pair] AND game = :game AND {IS_INDEXED_BY_OPPONENT})) period
WHERE period = ANY(:periods)
""")

_ASSIGNMENTS = ", ".join(
    f"{column.name} = excluded.{column.name}"
    for column in RatingRow.__table__.columns
    if not column.primary_key
)
_SAVE = text(f"""
WITH all_time AS (
    INSERT INTO ratings
    SELECT * FROM json_populate_recordset(CAST(NULL AS ratings), CAST(:all_time AS json))
    ON CONFLICT (player_id, game) DO UPDATE SET {_ASSIGNMENTS}
), periodic AS (
    INSERT INTO period_ratings
    SELECT * FROM json_populate_recordset(CAST(NULL AS period_ratings), CAST(:periodic AS json))
    ON CONFLICT (player_id, game, period) DO UPDATE SET {_ASSIGNMENTS}
)
INSERT INTO rating_changes
SELECT * FROM json_populate_recordset(CAST(NULL AS rating_changes), CAST(:changes AS json))
""")


def load_ratings(
    session: Session,
    game: str,
    player_ids: Collection[str],
    periods: Collection[str],
    pairs: Collection[str] = (),
) -> tuple[dict[tuple[str, str], StoredRating], Counter[tuple[str, str]]]:
    """The players' ratings for all time and for these periods, by player and period.

    With them comes how many counted matches each of `pairs` has had, by period and pair. A pair is
    a hash, as in a rating's `opponents`.
    """
    wanted = {"game": game, "players": [*player_ids], "periods": [*periods], "pairs": [*pairs]}
    *tables, early = session.execute(_LOAD, {"wanted": pack(wanted).decode()}).one()
    ratings = [each for rows in tables for each in unpack(rows or "[]", list[StoredRating])]
    meetings = Counter(unpack(early or "[]", list[tuple[str, str]]))
    if pairs and any(each.period and last_number(each) > SHORT_HISTORY for each in ratings):
        meetings.update((period, pair) for period, pair in session.execute(_LATER_MEETINGS, wanted))
    return {(each.player_id, each.period): each for each in ratings}, meetings


def save_ratings(
    session: Session, ratings: Sequence[StoredRating], changes: Sequence[StoredChange]
) -> None:
    """The players must have been locked since before the ratings were loaded."""
    rows = {
        "all_time": [each for each in ratings if not each.period],
        "periodic": [each for each in ratings if each.period],
        "changes": changes,
    }
    session.execute(_SAVE, {name: pack(some).decode() for name, some in rows.items()})
