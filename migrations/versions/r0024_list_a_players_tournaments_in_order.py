"""Let an index give a player's tournaments in order"""

import sqlalchemy as sa
from alembic import op

revision = "0024"
down_revision = "0023"


def upgrade() -> None:
    column = sa.Column("tournament_created_at", sa.DateTime(timezone=True))
    op.add_column("tournament_entries", column)
    op.execute("""
        UPDATE tournament_entries SET tournament_created_at = tournaments.created_at
        FROM tournaments WHERE tournaments.id = tournament_id
    """)
    op.alter_column("tournament_entries", "tournament_created_at", nullable=False)
    op.create_index(
        "tournament_entries_list_idx",
        "tournament_entries",
        ["player_id", "tournament_created_at", "tournament_id"],
    )
