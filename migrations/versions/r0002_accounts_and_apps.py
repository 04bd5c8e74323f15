"""Accounts and apps"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

TEXT = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
NOW = sa.text("now()")


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("username", TEXT, nullable=False),
        sa.Column("password_hash", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="accounts_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name="accounts_pkey"),
        sa.UniqueConstraint("username", name="accounts_username_key"),
    )
    op.create_table(
        "apps",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.PrimaryKeyConstraint("id", name="apps_pkey"),
        sa.UniqueConstraint("name", name="apps_name_key"),
    )
    op.create_table(
        "app_keys",
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("expires_at", TIME, nullable=True),
        sa.ForeignKeyConstraint(["app_id"], ["apps.id"], name="app_keys_app_id_fkey"),
        sa.PrimaryKeyConstraint("hash", name="app_keys_pkey"),
    )
    op.create_table(
        "app_players",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("external_id", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="app_players_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name="app_players_pkey"),
        sa.UniqueConstraint("app_id", "external_id", name="app_players_app_id_external_id_key"),
    )
    op.create_table(
        "erasures",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("leased_until", TIME, nullable=False),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name="erasures_player_id_fkey", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("player_id", name="erasures_pkey"),
    )
