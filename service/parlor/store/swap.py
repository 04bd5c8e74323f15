"""The one statement that writes steps: a compare-and-swap on each match's version.

Its SQL is the procedure `swap_steps`, in the migrations.
"""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from parlor.sdk.wire import pack
from parlor.store.direct import Direct
from parlor.store.hints import this_worker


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


_PART = b"\x1e"
"""Records and entries come apart from the rest, so that Postgres needn't parse them. They are
JSON, which can't hold this character."""


def swap_batch(link: Direct, batch: Sequence[Swap]) -> list[str]:
    """Commit the steps, and give the ids of the matches written. None may have two steps."""
    result = link.run("CALL swap_steps($1, $2, $3, $4, true, NULL)", _parameters(batch))
    return (result.get_value(0, 0) or b"").decode().split()


def swap_one(connection: Connection, step: Swap) -> bool:
    """As part of the connection's transaction."""
    parameters = tuple(map(bytes.decode, _parameters([step])))
    call = "CALL swap_steps(%s, %s, %s, %s, false, NULL)"
    return bool(connection.exec_driver_sql(call, parameters).scalar())


def _parameters(batch: Sequence[Swap]) -> list[bytes]:
    return [
        _PART.join([step.record for step in batch]),
        _PART.join([step.entry for step in batch]),
        pack([step.columns for step in batch]),
        this_worker().encode(),
    ]
