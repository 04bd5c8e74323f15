"""Invitations and chat"""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

TEXT = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
NOW = sa.text("now()")


def upgrade() -> None:
    op.create_table(
        "blocks",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("blocked_id", TEXT, nullable=False),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.ForeignKeyConstraint(
            ["blocked_id"], ["players.id"], name="blocks_blocked_id_fkey", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="blocks_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", "blocked_id", name="blocks_pkey"),
    )
    op.create_index("blocks_blocked_id_idx", "blocks", ["blocked_id"])
    op.create_index(
        "blocks_player_id_created_at_blocked_id_idx",
        "blocks",
        ["player_id", "created_at", "blocked_id"],
    )
    op.create_table(
        "messages",
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("event_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("player_id", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="messages_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("match_id", "event_id", name="messages_pkey"),
    )
    op.create_index(
        "messages_player_id_match_id_event_id_idx",
        "messages",
        ["player_id", "match_id", "event_id"],
    )
    op.create_table(
        "invitations",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("from_id", TEXT, nullable=False),
        sa.Column("to_id", TEXT, nullable=False),
        sa.Column("status", TEXT, server_default="pending", nullable=False),
        sa.Column("rematch_of", TEXT, nullable=True),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.ForeignKeyConstraint(
            ["from_id"], ["players.id"], name="invitations_from_id_fkey", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["to_id"], ["players.id"], name="invitations_to_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="invitations_pkey"),
    )
    op.create_index("invitations_created_at_idx", "invitations", ["created_at"])
    op.create_index(
        "invitations_from_id_status_created_at_id_idx",
        "invitations",
        ["from_id", "status", "created_at", "id"],
    )
    op.create_index("invitations_match_id_to_id_idx", "invitations", ["match_id", "to_id"])
    op.create_index(
        "invitations_to_id_status_created_at_id_idx",
        "invitations",
        ["to_id", "status", "created_at", "id"],
    )
    op.create_table(
        "rematches",
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("rematch_id", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("match_id", name="rematches_pkey"),
    )
