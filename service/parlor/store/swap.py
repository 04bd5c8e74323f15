"""The one statement that writes steps: a compare-and-swap on each match's version."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection, text

from parlor.sdk.wire import pack
from parlor.store.hints import CHANNEL, this_worker


class Swap(Struct, frozen=True, omit_defaults=True):
    """One step of one match, with all that must commit with it."""

    id: str
    version: int
    status: str
    visibility: str
    to_act: tuple[int, ...]
    wake_at: float | None
    record: str
    last_event_id: int
    entry: str
    hints: str
    notices: Sequence[object] | None = None
    owner: str | None = None
    key: str | None = None
    fingerprint: str | None = None


# A row that another transaction holds is skipped, and counts as a lost swap. So one busy match
# never holds up the rest of a batch, and batches can't deadlock on matches.
# NOTIFY holds a database-wide lock through the commit, so a batch sends just one.
_SWAP = text(f"""
WITH batch AS (
    SELECT * FROM json_to_recordset(CAST(:batch AS json)) AS b (
        id text, version int, status text, visibility text, to_act smallint[], wake_at float8,
        record text, last_event_id int, entry text, hints text, notices json,
        owner text, key text, fingerprint text)
), held AS (
    SELECT b.* FROM batch b, LATERAL (
        SELECT FROM matches m WHERE m.id = b.id AND m.version = b.version - 1
        FOR NO KEY UPDATE SKIP LOCKED) m
    WHERE (SELECT true FROM idempotency_keys k WHERE k.owner = b.owner AND k.key = b.key) IS NULL
), swapped AS (
    UPDATE matches m
    SET version = b.version, status = b.status, visibility = b.visibility, to_act = b.to_act,
        record = b.record, stepped_at = now(), busy = m.busy AND b.wake_at IS NULL,
        wake_at = CASE WHEN b.status IN ('waiting', 'playing') THEN least(m.wake_at, b.wake_at) END
    FROM held b WHERE m.id = b.id
), logged AS (
    INSERT INTO steps (match_id, last_event_id, entry) SELECT id, last_event_id, entry FROM held
), keyed AS (
    INSERT INTO idempotency_keys (owner, key, fingerprint, match_id, last_event_id)
    SELECT owner, key, fingerprint, id, last_event_id FROM held WHERE key IS NOT NULL
), noticed AS (
    INSERT INTO notices (player_id, app_id, type, data)
    SELECT n.* FROM held,
        json_to_recordset(notices) AS n (player_id text, app_id text, type text, data jsonb)
    ORDER BY n.player_id COLLATE "C"
)
SELECT string_agg(id, ' '), pg_notify('{CHANNEL}', :worker || ' ' || string_agg(hints, ' '))
FROM held HAVING count(*) > 0
""")


def swap(connection: Connection, batch: Sequence[Swap]) -> list[str]:
    """The ids of the matches that were written. A match may be in a batch only once."""
    parameters = {"batch": pack(batch).decode(), "worker": this_worker()}
    return str(connection.execute(_SWAP, parameters).scalar() or "").split()
