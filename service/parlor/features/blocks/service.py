"""Keeping two players apart. A refusal never says which of them blocked the other."""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from itertools import permutations
from typing import Any

from sqlalchemy import ColumnElement, Select, any_, bindparam, exists, or_, select, text
from sqlalchemy.orm import Session

from parlor.features.blocks.models import BlockRow
from parlor.features.blocks.schemas import Block
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.log import Change
from parlor.runtime.token_cache import Caller
from parlor.sdk import NotNow
from parlor.sdk.wire import pack
from parlor.store.models import PlayerRow

_AMONG = any_(bindparam("among"))
_PAIRS = select(BlockRow.player_id, BlockRow.blocked_id).filter_by(
    player_id=_AMONG, blocked_id=_AMONG
)
# For the players of many tables at once, `_PAIRS` would also try every pair across two tables.
_ANY_BLOCKED = text("""
SELECT bool_or((SELECT true FROM blocks WHERE player_id = pair ->> 0 AND blocked_id = pair ->> 1))
FROM json_array_elements(CAST(:pairs AS json)) pair
""")


class BlockWatchers:
    """How a feature that is built on blocks hears of a new one."""

    def __init__(self) -> None:
        self.watchers: list[Callable[[Session, str, str], object]] = []
        """Each is called with `(session, player_id, blocked_id)`, while both players are locked."""


def blocks_by(player_id: str) -> Select[str, str, datetime]:
    """Rows for `Block`."""
    rows = select(BlockRow.blocked_id, PlayerRow.name, BlockRow.created_at)
    return rows.where(BlockRow.player_id == player_id, BlockRow.blocked_id == PlayerRow.id)


def blocks(player_id: Any, other_id: Any) -> ColumnElement[bool]:
    """An SQL condition. Each argument is an id, or a column of the enclosing query."""
    return exists().where(BlockRow.player_id == player_id, BlockRow.blocked_id == other_id)


def either_blocks(one: Any, other: Any) -> ColumnElement[bool]:
    return or_(blocks(one, other), blocks(other, one))


def blocked_pairs(session: Session, player_ids: Collection[str]) -> set[frozenset[str]]:
    """The pairs among these players who must be kept apart."""
    return {frozenset(pair) for pair in session.execute(_PAIRS, {"among": list(player_ids)})}


def require_not_blocked(
    session: Session, newcomers: Collection[str], seated: Collection[str]
) -> None:
    _require_none_blocked(session, _new_pairs(newcomers, seated))


def keep_apart(session: Session, changes: Sequence[Change]) -> None:
    """An effect of every step that changes seats, so it covers every way of being seated."""
    pairs: list[tuple[str, str]] = []
    for change in changes:
        seated = set(change.before.people.values())
        pairs += _new_pairs(set(change.match.people.values()) - seated, seated)
    _require_none_blocked(session, pairs)


def _new_pairs(newcomers: Collection[str], seated: Collection[str]) -> list[tuple[str, str]]:
    """Only pairs with a newcomer count, so a block between two seated players stops nobody."""
    pairs = permutations({*newcomers, *seated}, 2)
    return [(one, other) for one, other in pairs if one in newcomers or other in newcomers]


def _require_none_blocked(session: Session, pairs: list[tuple[str, str]]) -> None:
    if pairs and session.connection().scalar(_ANY_BLOCKED, {"pairs": pack(pairs).decode()}):
        raise NotNow("kept_apart", "Those players can't sit at the same table.")


_EXPORTED = ExportQuery(blocks_by(PLAYER_ID), BlockRow.blocked_id)


def export_blocks(session: Session, caller: Caller) -> tuple[Block, ...]:
    return _EXPORTED.items(session, caller.id, Block)
