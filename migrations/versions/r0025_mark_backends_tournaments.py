"""Tell a backend's tournaments from those whose organiser has been deleted"""

import sqlalchemy as sa
from alembic import op

revision = "0025"
down_revision = "0024"


def upgrade() -> None:
    op.add_column(
        "tournaments", sa.Column("by_backend", sa.Boolean(), server_default="false", nullable=False)
    )
    # Deleting an organiser renames their tournaments, which is the only sign that they had one.
    # So a backend's own tournament of that very name is taken for one of theirs.
    op.execute("""
        UPDATE tournaments SET by_backend = true WHERE organiser_id IS NULL AND name <> 'Tournament'
    """)
