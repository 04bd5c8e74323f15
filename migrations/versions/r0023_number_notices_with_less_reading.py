"""Number a notice without reading its player's last one"""

from alembic import op

revision = "0023"
down_revision = "0022"


def upgrade() -> None:
    op.execute(r"""
    CREATE OR REPLACE FUNCTION number_notice() RETURNS trigger LANGUAGE plpgsql AS $$
    DECLARE
        locked text := pg_advisory_xact_lock(1, hashtext(NEW.player_id));
        previous bigint;
    BEGIN
        NEW.id := next_notice_id();
        SELECT id INTO previous FROM notices
        WHERE player_id = NEW.player_id AND id >= NEW.id / 1024 * 1024 ORDER BY id DESC;
        IF FOUND THEN
            NEW.id := next_notice_id(previous);
        END IF;
        RETURN NEW;
    END $$;
    """)
