"""Copy bans and programs to the leaderboards' rows, so that a rank looks up no other player"""

import sqlalchemy as sa
from alembic import op

revision = "0027"
down_revision = "0026"

UNLISTED = "(program OR banned_until IS NOT NULL)"
LEADERBOARDS = {
    "ratings": (["established", "mu"], UNLISTED),
    "period_ratings": (["period", "established", "mu"], UNLISTED),
    "daily_tries": (["day", "won", "score", "negated_seconds"], f"ranked AND {UNLISTED}"),
}


def upgrade() -> None:
    for table, (order, condition) in LEADERBOARDS.items():
        op.add_column(
            table, sa.Column("program", sa.Boolean(), server_default="false", nullable=False)
        )
        op.add_column(table, sa.Column("banned_until", sa.DateTime(timezone=True)))
        op.execute(f"""
        UPDATE {table} SET program = p.program, banned_until = p.banned_until
        FROM players p WHERE p.id = player_id AND (p.program OR p.banned_until IS NOT NULL)
        """)
        op.create_index(
            f"{table}_unlisted_idx",
            table,
            ["app_id", "game", *order, "player_id"],
            postgresql_include=["program", "banned_until"],
            postgresql_where=sa.text(condition),
        )
    op.drop_index("players_unlisted_idx", "players")
    op.execute(r"""
    CREATE OR REPLACE FUNCTION read_player_flags() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        SELECT program, banned_until INTO NEW.program, NEW.banned_until
        FROM players WHERE id = NEW.player_id;
        RETURN NEW;
    END $$;

    CREATE OR REPLACE TRIGGER read_flags_for_rating BEFORE INSERT ON ratings
    FOR EACH ROW EXECUTE FUNCTION read_player_flags();

    CREATE OR REPLACE TRIGGER read_flags_for_period_rating BEFORE INSERT ON period_ratings
    FOR EACH ROW EXECUTE FUNCTION read_player_flags();

    CREATE OR REPLACE TRIGGER read_flags_for_daily_try BEFORE INSERT ON daily_tries
    FOR EACH ROW EXECUTE FUNCTION read_player_flags();

    CREATE OR REPLACE FUNCTION copy_player_flags() RETURNS trigger LANGUAGE plpgsql AS $$
    BEGIN
        UPDATE ratings SET program = NEW.program, banned_until = NEW.banned_until
        WHERE player_id = NEW.id;
        UPDATE period_ratings SET program = NEW.program, banned_until = NEW.banned_until
        WHERE player_id = NEW.id;
        UPDATE daily_tries SET program = NEW.program, banned_until = NEW.banned_until
        WHERE player_id = NEW.id;
        RETURN NULL;
    END $$;

    CREATE OR REPLACE TRIGGER copy_player_flags AFTER UPDATE OF program, banned_until ON players
    FOR EACH ROW
    WHEN (OLD.program <> NEW.program OR OLD.banned_until IS DISTINCT FROM NEW.banned_until)
    EXECUTE FUNCTION copy_player_flags();
    """)
