"""Ratings and tickets"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

TEXT = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
NOW = sa.text("now()")

# One lock for a whole leaderboard: two matches could take the same bands in opposite orders.
_COUNT_BANDS = """
CREATE FUNCTION count_rating() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    board ratings := coalesce(NEW, OLD);
BEGIN
    PERFORM pg_advisory_xact_lock(2, hashtext(board.app_id || board.game));
    INSERT INTO rating_bands AS b
    SELECT board.app_id, board.game, floor(mu / 8) * 8, sum(change)
    FROM (VALUES (OLD.mu, -1), (NEW.mu, 1)) AS moved (mu, change) WHERE mu IS NOT NULL GROUP BY 3
    ON CONFLICT (app_id, game, floor) DO UPDATE SET players = b.players + excluded.players;
    RETURN NULL;
END $$;
CREATE TRIGGER count_rating AFTER INSERT OR UPDATE OF mu OR DELETE ON ratings
FOR EACH ROW EXECUTE FUNCTION count_rating()
"""


def upgrade() -> None:
    op.create_table(
        "ratings",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("mu", sa.Double(), nullable=False),
        sa.Column("sigma", sa.Double(), nullable=False),
        sa.Column("best", sa.Double(), nullable=False),
        sa.Column("wins", sa.Integer(), nullable=False),
        sa.Column("draws", sa.Integer(), nullable=False),
        sa.Column("losses", sa.Integer(), nullable=False),
        sa.Column("streak", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="ratings_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "game", name="ratings_pkey"),
    )
    op.create_index(
        "ratings_app_id_game_mu_player_id_idx", "ratings", ["app_id", "game", "mu", "player_id"]
    )
    op.create_table(
        "rating_bands",
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("floor", sa.Double(), nullable=False),
        sa.Column("players", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("app_id", "game", "floor", name="rating_bands_pkey"),
    )
    op.execute(_COUNT_BANDS)
    op.create_table(
        "rating_changes",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("number", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("outcome", TEXT, nullable=False),
        sa.Column("before", sa.Double(), nullable=False),
        sa.Column("after", sa.Double(), nullable=False),
        sa.Column("at", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="rating_changes_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "game", "number", name="rating_changes_pkey"),
    )
    op.create_table(
        "tickets",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("seats", sa.Integer(), nullable=False),
        sa.Column("options", TEXT, nullable=False),
        sa.Column("clock", TEXT, nullable=False),
        sa.Column("pool", TEXT, nullable=False),
        sa.Column("rating", sa.Double(), nullable=False),
        sa.Column("bot_level", TEXT, nullable=False),
        sa.Column("bots_at", TIME, nullable=True),
        sa.Column("expires_at", TIME, nullable=False),
        sa.Column("look_at", TIME, server_default=NOW, nullable=False),
        sa.Column("status", TEXT, server_default="waiting", nullable=False),
        sa.Column("match_id", TEXT, nullable=True),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="tickets_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="tickets_pkey"),
    )
    op.create_index("tickets_expires_at_idx", "tickets", ["expires_at"])
    op.create_index(
        "tickets_look_at_idx",
        "tickets",
        ["look_at"],
        postgresql_where=sa.text("status = 'waiting'"),
    )
    op.create_index(
        "tickets_player_id_created_at_id_idx", "tickets", ["player_id", "created_at", "id"]
    )
    op.create_index(
        "tickets_player_id_game_idx",
        "tickets",
        ["player_id", "game"],
        unique=True,
        postgresql_where=sa.text("status = 'waiting'"),
    )
    op.create_index(
        "tickets_pool_rating_created_at_idx",
        "tickets",
        ["pool", "rating", "created_at"],
        postgresql_where=sa.text("status = 'waiting'"),
    )
