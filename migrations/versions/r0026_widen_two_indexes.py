"""Widen two indexes, so that a rank and a home screen of one game read fewer rows"""

import sqlalchemy as sa
from alembic import op

revision = "0026"
down_revision = "0025"


def upgrade() -> None:
    op.drop_index("players_unlisted_idx", "players")
    op.create_index(
        "players_unlisted_idx",
        "players",
        ["app_id", "id"],
        postgresql_include=["program", "banned_until"],
        postgresql_where=sa.text("program OR banned_until IS NOT NULL"),
    )
    op.drop_index("members_player_id_ended_stepped_at_match_id_idx", "members")
    op.create_index(
        "members_ended_idx", "members", ["player_id", "ended_stepped_at", "match_id", "game"]
    )
