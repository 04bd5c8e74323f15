"""The statements that rank a leaderboard's rows.

Bans are compared with the time at each read. So a ban takes a player off at once, and they are
back when it ends, with no job to run.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Subquery,
    Text,
    and_,
    bindparam,
    func,
    select,
    true,
    tuple_,
)
from sqlalchemy.orm import InstrumentedAttribute, aliased

from parlor.errors import Missing
from parlor.features.friends.service import friend_ids
from parlor.store.models import PlayerRow

Columns = Sequence[InstrumentedAttribute[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class LeaderboardKind:
    """A table that holds many leaderboards. A statement's parameters choose one of them."""

    table: Any
    """A `LeaderboardRow` with an `app_id`, whose primary key starts with `player_id`."""
    chosen_by: Sequence[str]
    """The columns that tell an app's leaderboards apart. Each has a parameter of its name."""
    condition: ColumnElement[bool]
    """Which rows are on a leaderboard at all."""
    order: Columns
    """The best row is the greatest by these columns, of which the last is `player_id`."""
    bands: Any
    """A model that counts `players`. It has the columns of `order` but the last two, and its
    `floor` is the second last, rounded down to a multiple of its `WIDTH`."""
    bands_chosen_by: Sequence[str]
    """As `chosen_by`, for `bands`, which may count the rows of several tables."""
    absent: Callable[[], Missing]
    """The refusal for a player who is not on it."""


class Ranking:
    """Building these statements takes longer than running them, so `ranking_of` keeps them.

    Besides those that choose the leaderboard, their parameters are `reader_id` among friends, and
    `most` for a page. The row to compare with is given by the names of the `order` columns.
    """

    def __init__(self, kind: LeaderboardKind, programs: bool, among_friends: bool) -> None:
        self._kind = kind
        self._key = [bindparam(column.key, type_=column.type) for column in kind.order]
        self._is_chosen = _equal_to_parameters(kind.table, kind.chosen_by) & kind.condition
        self._is_on_board = (kind.table.app_id == bindparam("app_id")) & self._is_chosen
        table, key = kind.table, tuple_(*self._key)
        is_banned = table.banned_until > func.now()
        is_ranked = (table.program if programs else ~table.program) & is_banned.is_not(True)

        if among_friends:
            reader_id = bindparam("reader_id", type_=Text)
            circle = select(reader_id.label("id")).union_all(friend_ids(reader_id))
            rows, order = self._rows_of(circle.subquery(), is_ranked)
            count = rows.with_only_columns(func.count()).where(tuple_(*order) > key)
            ahead: ColumnElement[int] = count.scalar_subquery()
        else:
            rows = select(table, PlayerRow).where(PlayerRow.id == table.player_id)
            rows, order = rows.where(self._is_on_board, is_ranked), kind.order
            if programs:
                ahead = self._count_ahead(is_ranked)
            else:  # Taking away the few who are left out is quicker than counting the rest.
                left_out = self._count_ahead(table.program | is_banned)
                ahead = self._count_all_ahead() - left_out

        page = rows.limit(bindparam("most"))
        self.best = page.order_by(*(column.desc() for column in order))
        self.below = self.best.where(tuple_(*order) < key)
        self.above = page.where(tuple_(*order) > key).order_by(*order)
        player = select(bindparam("player_id", type_=Text).label("id"))
        self.row_of_player = self._rows_of(player.subquery(), is_ranked)[0]
        self.count_ahead = select(ahead)

    def _count_all_ahead(self) -> ColumnElement[int]:
        """Higher bands are added up, and only the player's own band is counted row by row."""
        bands = self._kind.bands
        *exact, banded, player_id = self._kind.order
        *exact_values, value, own_id = self._key
        ceiling = (func.floor(value / bands.WIDTH) + 1) * bands.WIDTH
        band_order = tuple_(*(getattr(bands, column.key) for column in exact), bands.floor)
        higher = select(func.coalesce(func.sum(bands.players), 0)).where(
            _equal_to_parameters(bands, ["app_id", *self._kind.bands_chosen_by]),
            band_order >= tuple_(*exact_values, ceiling),
        )
        same = select(func.count()).where(
            self._is_on_board,
            *(column == each for column, each in zip(exact, exact_values, strict=True)),
            tuple_(banded, player_id) > tuple_(value, own_id),
            banded < ceiling,
        )
        return higher.scalar_subquery() + same.scalar_subquery()

    def _count_ahead(self, few_rows: ColumnElement[bool]) -> ColumnElement[int]:
        """The condition must select only rows that are in the table's `unlisted_index`."""
        is_ahead = tuple_(*self._kind.order) > tuple_(*self._key)
        return select(func.count()).where(self._is_on_board, is_ahead, few_rows).scalar_subquery()

    def _rows_of(
        self, players: Subquery, is_ranked: ColumnElement[bool]
    ) -> tuple[Select[Any, PlayerRow], Columns]:
        """A query that looks up each of these players' rows by its primary key, and its order.

        Postgres would sometimes choose to scan the leaderboard's own index once for each player.
        The subquery has a limit and does not name the app, which leaves it no such choice.
        """
        table = self._kind.table
        own = select(table).where(table.player_id == players.c.id, self._is_chosen, is_ranked)
        found = aliased(table, own.correlate(players).limit(1).lateral())
        rows = select(found, PlayerRow).select_from(players).join(found, true())
        rows = rows.join(PlayerRow, PlayerRow.id == found.player_id)
        order = [getattr(found, column.key) for column in self._kind.order]
        return rows.where(found.app_id == bindparam("app_id")), order


@cache
def ranking_of(kind: LeaderboardKind, programs: bool, among_friends: bool) -> Ranking:
    return Ranking(kind, programs, among_friends)


def _equal_to_parameters(table: Any, names: Sequence[str]) -> ColumnElement[bool]:
    return and_(*(getattr(table, name) == bindparam(name) for name in names))
