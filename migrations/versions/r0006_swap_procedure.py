"""The swap, as a procedure"""

from alembic import op

revision = "0006"
down_revision = "0005"

# A match may have several steps in a batch. Its last one swaps the row, for all of them or none.
# A row that another transaction holds is skipped, and counts as a lost swap. So one busy match
# never holds up the rest of a batch, and batches can't deadlock on matches.
# NOTIFY holds a database-wide lock through its commit. So a batch commits first, and its hints
# follow in a transaction that needs no flush. A lock timeout there would pass for a lost swap.
_SWAP_STEPS = """
CREATE PROCEDURE swap_steps(
    records text, entries text, others json, worker text, commits boolean, INOUT written text
) LANGUAGE plpgsql AS $$
DECLARE
    told text;
BEGIN
WITH batch AS (
    SELECT * FROM ROWS FROM (
        unnest(string_to_array(records, chr(30))),
        unnest(string_to_array(entries, chr(30))),
        json_to_recordset(others) AS (
            id text, version int, status text, visibility text, to_act smallint[], wake_at float8,
            last_event_id int, hints text, notices json, owner text, key text, fingerprint text,
            swaps int)
    ) AS b (record, entry)
), held AS (
    SELECT b.* FROM batch b, LATERAL (
        SELECT FROM matches m WHERE m.id = b.id AND m.version = b.swaps
        FOR NO KEY UPDATE SKIP LOCKED) m
    WHERE b.swaps IS NOT NULL AND b.id <> ALL(ARRAY(
        SELECT id FROM batch s
        WHERE (SELECT true FROM idempotency_keys k WHERE k.owner = s.owner AND k.key = s.key)))
), taken AS (
    SELECT id, version, last_event_id, entry, notices, owner, key, fingerprint, hints
    FROM batch WHERE id = ANY(ARRAY(SELECT id FROM held))
), swapped AS (
    UPDATE matches m
    SET version = b.version, status = b.status, visibility = b.visibility, to_act = b.to_act,
        record = b.record, stepped_at = now(), busy = m.busy AND b.wake_at IS NULL,
        wake_at = CASE WHEN b.status IN ('waiting', 'playing') THEN least(m.wake_at, b.wake_at) END
    FROM held b WHERE m.id = b.id
), logged AS (
    INSERT INTO steps (match_id, last_event_id, entry) SELECT id, last_event_id, entry FROM taken
), keyed AS (
    INSERT INTO idempotency_keys (owner, key, fingerprint, match_id, last_event_id)
    SELECT owner, key, fingerprint, id, last_event_id FROM taken WHERE key IS NOT NULL
), noticed AS (
    INSERT INTO notices (player_id, app_id, type, data)
    SELECT n.* FROM taken,
        json_to_recordset(notices) AS n (player_id text, app_id text, type text, data jsonb)
    ORDER BY n.player_id COLLATE "C", taken.version
)
SELECT string_agg(id, ' '), string_agg(hints, ' ') INTO written, told FROM taken;
IF written IS NULL THEN
    RETURN;
ELSIF commits THEN
    COMMIT;
    SET LOCAL lock_timeout = 0;
END IF;
PERFORM pg_notify('parlor', worker || ' ' || told);
END $$
"""


def upgrade() -> None:
    op.execute(_SWAP_STEPS)
