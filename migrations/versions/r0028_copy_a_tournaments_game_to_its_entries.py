"""Let an index give a player's tournaments of one game"""

import sqlalchemy as sa
from alembic import op

revision = "0028"
down_revision = "0027"


def upgrade() -> None:
    op.drop_index("tournament_entries_list_idx", "tournament_entries")
    op.add_column("tournament_entries", sa.Column("game", sa.Text(collation="C")))
    op.execute("""
        UPDATE tournament_entries SET game = tournaments.game
        FROM tournaments WHERE tournaments.id = tournament_id
    """)
    op.alter_column("tournament_entries", "game", nullable=False)
    op.create_index(
        "tournament_entries_list_idx",
        "tournament_entries",
        ["player_id", "tournament_created_at", "tournament_id", "game"],
    )
