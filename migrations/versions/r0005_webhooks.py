"""Webhooks"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0005"
down_revision = "0004"

TEXT = sa.Text(collation="C")
TIME = sa.DateTime(timezone=True)
NOW = sa.text("now()")

# A guest's notice never calls the function, so it costs a guest's move nothing.
_QUEUE_DELIVERIES = """
CREATE FUNCTION queue_deliveries() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO deliveries (webhook_id, notice_id, player_id, type, data)
    SELECT id, NEW.id, NEW.player_id, NEW.type, NEW.data FROM webhooks
    WHERE app_id = NEW.app_id AND (types IS NULL OR NEW.type = ANY (types));
    RETURN NULL;
END $$;
CREATE TRIGGER queue_deliveries AFTER INSERT ON notices
FOR EACH ROW WHEN (NEW.app_id <> '') EXECUTE FUNCTION queue_deliveries()
"""


def upgrade() -> None:
    op.create_table(
        "webhooks",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("secret", TEXT, nullable=False),
        sa.Column("types", sa.ARRAY(sa.Text()), nullable=True),
        sa.Column("free_at", TIME, server_default=NOW, nullable=False),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.ForeignKeyConstraint(["app_id"], ["apps.id"], name="webhooks_app_id_fkey"),
        sa.PrimaryKeyConstraint("id", name="webhooks_pkey"),
    )
    op.create_index("webhooks_app_id_idx", "webhooks", ["app_id"])
    op.create_table(
        "deliveries",
        sa.Column("webhook_id", TEXT, nullable=False),
        sa.Column("notice_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("player_id", TEXT, nullable=True),
        sa.Column("type", TEXT, nullable=False),
        sa.Column("data", postgresql.JSONB(), nullable=False),
        sa.Column("status", TEXT, server_default="pending", nullable=False),
        sa.Column("due_at", TIME, server_default=NOW, nullable=False),
        sa.Column("attempts", postgresql.JSONB(), server_default="[]", nullable=False),
        sa.Column("created_at", TIME, server_default=NOW, nullable=False),
        sa.PrimaryKeyConstraint("webhook_id", "notice_id", name="deliveries_pkey"),
    )
    op.create_index("deliveries_created_at_idx", "deliveries", ["created_at"])
    op.create_index(
        "deliveries_webhook_id_due_at_idx",
        "deliveries",
        ["webhook_id", "due_at"],
        postgresql_where=sa.text("status = 'pending'"),
    )
    op.create_index(
        "deliveries_webhook_id_status_notice_id_idx",
        "deliveries",
        ["webhook_id", "status", "notice_id"],
    )
    op.execute(_QUEUE_DELIVERIES)
