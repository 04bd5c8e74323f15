"""Let a transaction that several steps share give up on a lock"""

from alembic import op

revision = "0022"
down_revision = "0021"


def upgrade() -> None:
    op.execute("DROP PROCEDURE swap_in_transaction")
    op.execute(r"""
    CREATE OR REPLACE PROCEDURE swap_in_transaction(
        lock_timeout text, new_matches json, players json,
        records text, entries text, others json, worker text, INOUT written text
    ) LANGUAGE plpgsql
    SET plan_cache_mode = force_generic_plan
    SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off
    AS $$
    BEGIN
        IF lock_timeout IS NOT NULL THEN
            PERFORM set_config('lock_timeout', lock_timeout, true);
        END IF;
        IF new_matches IS NOT NULL THEN
            INSERT INTO matches (id, game, app_id, invite_code, created_at)
            SELECT * FROM json_to_recordset(new_matches)
                AS m (id text, game text, app_id text, invite_code text, created_at timestamptz);
        END IF;
        PERFORM pg_advisory_xact_lock(1, hashtext(id)) FROM json_array_elements_text(players) id;
        CALL swap_steps(records, entries, others, worker, false, written);
    END $$;
    """)
