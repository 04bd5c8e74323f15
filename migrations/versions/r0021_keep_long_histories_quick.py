"""Let a void, a rated finish and a list of cancelled matches skip a player's long history"""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

_FILL_CANCELLED = """
UPDATE members SET cancelled = true FROM matches WHERE id = match_id AND status = 'cancelled'
"""
# A streak is the number of rows since the last one that was not a win.
_FILL_BEST_AND_STREAK = """
UPDATE rating_changes c SET best_before = earlier.best, streak_before = earlier.streak
FROM (
    SELECT player_id, game, period, number, max(after) OVER before_it AS best,
        place - 1 - coalesce(max(place) FILTER (WHERE outcome <> 'win') OVER before_it, 0) AS streak
    FROM (
        SELECT *, row_number() OVER (PARTITION BY player_id, game, period ORDER BY number) AS place
        FROM rating_changes) placed
    WINDOW before_it AS (
        PARTITION BY player_id, game, period ORDER BY number
        ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)
) earlier
WHERE earlier.best IS NOT NULL AND (c.player_id, c.game, c.period, c.number)
    = (earlier.player_id, earlier.game, earlier.period, earlier.number)
"""


def upgrade() -> None:
    op.add_column(
        "members", sa.Column("cancelled", sa.Boolean(), server_default="false", nullable=False)
    )
    op.execute(_FILL_CANCELLED)
    op.create_index(
        "members_cancelled_idx",
        "members",
        ["player_id", "created_at", "match_id"],
        postgresql_where=sa.text("cancelled"),
    )
    op.add_column("rating_changes", sa.Column("best_before", sa.Double()))
    op.add_column(
        "rating_changes",
        sa.Column("streak_before", sa.Integer(), server_default="0", nullable=False),
    )
    op.execute(_FILL_BEST_AND_STREAK)
    op.create_index(
        "rating_changes_opponents_idx",
        "rating_changes",
        ["opponents"],
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
        postgresql_where=sa.text("period <> '' AND number > 100"),
    )
    # Without statistics, Postgres would guess that half of all matches are cancelled.
    op.execute("ANALYZE members")
    op.execute(r"""
    CREATE OR REPLACE FUNCTION count_rating() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        board record := coalesce(NEW, OLD);
        board_period text := '';
        old_floor float8 := floor(OLD.mu / 8) * 8;
        new_floor float8 := floor(NEW.mu / 8) * 8;
        locked text;
    BEGIN
        IF old_floor = new_floor AND OLD.established = NEW.established THEN
            RETURN NULL;
        END IF;
        IF TG_TABLE_NAME = 'period_ratings' THEN
            board_period := board.period;
        END IF;
        locked := pg_advisory_xact_lock(2, hashtext(board.app_id || board.game));
        IF old_floor IS NOT NULL THEN
            INSERT INTO rating_bands AS b (app_id, game, period, established, floor, players)
            VALUES (OLD.app_id, OLD.game, board_period, OLD.established, old_floor, -1)
            ON CONFLICT ON CONSTRAINT rating_bands_pkey DO UPDATE SET players = b.players - 1;
        END IF;
        IF new_floor IS NOT NULL THEN
            INSERT INTO rating_bands AS b (app_id, game, period, established, floor, players)
            VALUES (NEW.app_id, NEW.game, board_period, NEW.established, new_floor, 1)
            ON CONFLICT ON CONSTRAINT rating_bands_pkey DO UPDATE SET players = b.players + 1;
        END IF;
        RETURN NULL;
    END $$;

    DROP TRIGGER IF EXISTS count_rating ON ratings;
    CREATE CONSTRAINT TRIGGER count_rating
    AFTER INSERT OR UPDATE OF mu, established OR DELETE ON ratings
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_rating();

    DROP TRIGGER IF EXISTS count_period_rating ON period_ratings;
    CREATE CONSTRAINT TRIGGER count_period_rating
    AFTER INSERT OR UPDATE OF mu, established OR DELETE ON period_ratings
    INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION count_rating();
    """)
