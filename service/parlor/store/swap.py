"""The one statement that writes steps: a compare-and-swap on each match's version."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from parlor.sdk.wire import pack
from parlor.store.direct import Direct
from parlor.store.hints import CHANNEL, this_worker


class Columns(Struct, frozen=True, omit_defaults=True):
    id: str
    version: int
    status: str
    visibility: str
    to_act: tuple[int, ...]
    wake_at: float | None
    last_event_id: int
    hints: str
    notices: Sequence[object] | None = None
    owner: str | None = None
    key: str | None = None
    fingerprint: str | None = None


class Swap(Struct, frozen=True):
    """One step of one match, with all that must commit with it."""

    columns: Columns
    record: bytes
    entry: bytes


# Records and entries come beside the rest, so that Postgres needn't parse them. They are JSON,
# which can't hold the control character that parts them.
_PART = 30

# A row that another transaction holds is skipped, and counts as a lost swap. So one busy match
# never holds up the rest of a batch, and batches can't deadlock on matches.
# NOTIFY holds a database-wide lock through the commit, so a batch sends just one.
_SWAP = f"""
WITH batch AS (
    SELECT * FROM ROWS FROM (
        unnest(string_to_array(%s, chr({_PART}))),
        unnest(string_to_array(%s, chr({_PART}))),
        json_to_recordset(CAST(%s AS json)) AS (
            id text, version int, status text, visibility text, to_act smallint[], wake_at float8,
            last_event_id int, hints text, notices json, owner text, key text, fingerprint text)
    ) AS b (record, entry)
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
SELECT string_agg(id, ' '), pg_notify('{CHANNEL}', %s || ' ' || string_agg(hints, ' '))
FROM held HAVING count(*) > 0
"""
_NUMBERED = _SWAP % ("$1", "$2", "$3", "$4")


def swap_batch(link: Direct, batch: Sequence[Swap]) -> list[str]:
    """The ids of the matches that were written. A match may be in a batch only once."""
    result = link.run(_NUMBERED, _parameters(batch))
    return (result.get_value(0, 0) or b"").decode().split() if result.ntuples else []


def swap_one(connection: Connection, step: Swap) -> bool:
    """As part of the connection's transaction."""
    parameters = tuple(map(bytes.decode, _parameters([step])))
    return bool(connection.exec_driver_sql(_SWAP, parameters).scalar())


def _parameters(batch: Sequence[Swap]) -> list[bytes]:
    part = bytes([_PART])
    return [
        part.join([step.record for step in batch]),
        part.join([step.entry for step in batch]),
        pack([step.columns for step in batch]),
        this_worker().encode(),
    ]
