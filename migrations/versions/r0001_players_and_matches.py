"""Players and matches"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0001"
down_revision = None

TEXT = sa.Text(collation="C")

# A move rewrites its match's row. Left uncompressed, with room beside it, the row stays in
# its page and no index is touched.
_ROOM_TO_REWRITE = "ALTER TABLE matches SET (fillfactor = 50, toast_tuple_target = 8000)"

_NUMBER_NOTICES = """
CREATE SEQUENCE notice_ids OWNED BY notices.id;
CREATE FUNCTION number_notice() RETURNS trigger LANGUAGE plpgsql AS $$
DECLARE
    held text := pg_advisory_xact_lock(1, hashtext(NEW.player_id));
BEGIN
    NEW.id := nextval('notice_ids');
    RETURN NEW;
END $$;
CREATE TRIGGER number_notice BEFORE INSERT ON notices FOR EACH ROW EXECUTE FUNCTION number_notice()
"""


def upgrade() -> None:
    op.create_table(
        "idempotency_keys",
        sa.Column("owner", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("fingerprint", TEXT, nullable=False),
        sa.Column("match_id", TEXT, nullable=True),
        sa.Column("last_event_id", sa.Integer(), nullable=True),
        sa.Column("reply", sa.LargeBinary(), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("owner", "key", name=op.f("idempotency_keys_pkey")),
    )
    op.create_index(
        op.f("idempotency_keys_created_at_idx"), "idempotency_keys", ["created_at"], unique=False
    )
    op.create_table(
        "matches",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("invite_code", TEXT, nullable=False),
        sa.Column("busy", sa.Boolean(), server_default="false", nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", TEXT, server_default="waiting", nullable=False),
        sa.Column("visibility", TEXT, server_default="private", nullable=False),
        sa.Column("version", sa.Integer(), server_default="0", nullable=False),
        sa.Column("to_act", sa.ARRAY(sa.SmallInteger()), server_default="{}", nullable=False),
        sa.Column("wake_at", sa.Double(), nullable=True),
        sa.Column(
            "stepped_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.Column("record", TEXT, server_default="", nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("matches_pkey")),
    )
    op.create_index(
        op.f("matches_app_id_game_status_created_at_id_idx"),
        "matches",
        ["app_id", "game", "status", "created_at", "id"],
        unique=False,
        postgresql_where=sa.text("visibility = 'public'"),
    )
    op.create_index(
        op.f("matches_app_id_status_created_at_id_idx"),
        "matches",
        ["app_id", "status", "created_at", "id"],
        unique=False,
        postgresql_where=sa.text("visibility = 'public'"),
    )
    op.create_index(
        op.f("matches_busy_wake_at_idx"),
        "matches",
        ["busy", "wake_at"],
        unique=False,
        postgresql_where=sa.text("wake_at IS NOT NULL"),
    )
    op.create_index(op.f("matches_invite_code_idx"), "matches", ["invite_code"], unique=False)
    op.create_table(
        "notices",
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("type", TEXT, nullable=False),
        sa.Column("data", postgresql.JSONB(astext_type=sa.Text()), nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("player_id", "id", name=op.f("notices_pkey")),
    )
    op.create_index(op.f("notices_created_at_idx"), "notices", ["created_at"], unique=False)
    op.create_table(
        "players",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("app_id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("players_pkey")),
    )
    op.create_table(
        "steps",
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("last_event_id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("entry", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("match_id", "last_event_id", name=op.f("steps_pkey")),
    )
    op.create_table(
        "throttles",
        sa.Column("key", TEXT, nullable=False),
        sa.Column("clear_at", sa.Double(), nullable=False),
        sa.PrimaryKeyConstraint("key", name=op.f("throttles_pkey")),
    )
    op.create_table(
        "members",
        sa.Column("match_id", TEXT, nullable=False),
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("seat", sa.SmallInteger(), nullable=True),
        sa.Column("open", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("game", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["match_id"], ["matches.id"], name=op.f("members_match_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("members_player_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("match_id", "player_id", name=op.f("members_pkey")),
    )
    op.create_index(
        "members_open_idx",
        "members",
        ["player_id", "created_at"],
        unique=False,
        postgresql_where=sa.text("open"),
    )
    op.create_index(
        op.f("members_player_id_created_at_match_id_idx"),
        "members",
        ["player_id", "created_at", "match_id"],
        unique=False,
    )
    op.create_index(
        op.f("members_player_id_game_created_at_match_id_idx"),
        "members",
        ["player_id", "game", "created_at", "match_id"],
        unique=False,
    )
    op.create_table(
        "tokens",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("hash", sa.LargeBinary(), nullable=False),
        sa.Column("player_id", TEXT, nullable=False),
        sa.Column("label", TEXT, nullable=True),
        sa.Column("parent_id", TEXT, nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column(
            "created_at",
            sa.DateTime(timezone=True),
            server_default=sa.text("now()"),
            nullable=False,
        ),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["tokens.id"], name=op.f("tokens_parent_id_fkey"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["player_id"], ["players.id"], name=op.f("tokens_player_id_fkey"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("tokens_pkey")),
        sa.UniqueConstraint("hash", name=op.f("tokens_hash_key")),
    )
    op.create_index(op.f("tokens_expires_at_idx"), "tokens", ["expires_at"], unique=False)
    op.create_index(op.f("tokens_parent_id_idx"), "tokens", ["parent_id"], unique=False)
    op.create_index(op.f("tokens_player_id_idx"), "tokens", ["player_id"], unique=False)
    op.execute(_ROOM_TO_REWRITE)
    op.execute(_NUMBER_NOTICES)
