"""The one statement that writes steps: a compare-and-swap on each match's version and step id.

Its SQL is in sql/swap_steps.sql.
"""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import Any

from msgspec import Struct, field
from psycopg import RawCursor
from sqlalchemy import Connection

from parlor.sdk.wire import pack
from parlor.store.pubsub import this_worker

SHARED_LOCK_TIMEOUT = "200ms"
"""How long a batch waits for a player's lock, which a frozen node may hold."""


class StepColumns(Struct, omit_defaults=True):
    """What the procedure needs to know about one step, apart from its record and log entry.

    The JSON names `hints` and `swaps` are shared with the last release, whose nodes call the same
    procedure during an upgrade. They send no step ids, so they lose the swap for any match that a
    newer node has written, and cannot drop the fields of its record that they do not know.
    """

    id: str
    version: int
    status: str
    visibility: str
    to_act: tuple[int, ...]
    wake_at: float | None
    last_event_id: int
    messages: str = field(name="hints")
    """The pub/sub messages to send after the commit, with spaces between."""
    notices: Sequence[object] | None = None
    owner: str | None = None
    key: str | None = None
    fingerprint: str | None = None

    # These three are set only on the last step of a swap.
    step_id: str = ""
    expected_version: int | None = field(name="swaps", default=None)
    expected_step_id: str = ""


class Swap(Struct, frozen=True):
    """Steps of one match, with all that must commit with them. All are written, or none."""

    match_id: str
    steps: Sequence[StepColumns]
    record: bytes
    entries: Sequence[bytes]
    messages: str
    """Those of all its steps."""


class NewMatchRow(Struct, frozen=True):
    """The columns of a match's row that its steps don't write."""

    id: str
    game: str
    app_id: str
    invite_code: str
    created_at: datetime


_SEPARATOR = b"\x1e"
"""Records and entries are sent as joined text, so that Postgres need not parse them. They are
JSON, which cannot contain this character."""


def swap_batch(cursor: RawCursor[Any], batch: Sequence[Swap]) -> set[str]:
    """Commit the swaps, and return the ids of the matches written. No match may have two swaps."""
    call = "CALL swap_steps($1, $2, $3, $4, true, NULL)"
    [(written,)] = cursor.execute(call, _parameters(batch)).fetchall()
    return set((written or "").split())


def swap_in_transaction(
    connection: Connection,
    swaps: Sequence[Swap],
    player_ids: Iterable[str] = (),
    new_matches: Sequence[NewMatchRow] = (),
    is_shared: bool = False,
) -> bool:
    """Write the swaps in the connection's transaction. False means that one or more were lost.

    First it inserts the new matches' rows, and locks the players as `lock_players` does. A
    transaction that `is_shared` by unrelated requests waits only briefly for any lock from now on.
    """
    call = "CALL swap_in_transaction(%s, %s, %s, %s, %s, %s, %s, NULL)"
    rows = pack(new_matches).decode() if new_matches else None
    lock_timeout = SHARED_LOCK_TIMEOUT if is_shared else None
    parameters = (lock_timeout, rows, pack(sorted(player_ids)).decode(), *_parameters(swaps))
    written = connection.exec_driver_sql(call, parameters).scalar() or ""
    return len(set(written.split())) == len(swaps)


def _parameters(batch: Sequence[Swap]) -> tuple[str, ...]:
    """The first three have one item for each step. Only a swap's last step has a record."""
    records = [_SEPARATOR * (len(swap.steps) - 1) + swap.record for swap in batch]
    entries = [entry for swap in batch for entry in swap.entries]
    return (
        _SEPARATOR.join(records).decode(),
        _SEPARATOR.join(entries).decode(),
        pack([step for swap in batch for step in swap.steps]).decode(),
        this_worker(),
    )
