"""The statements that rank a leaderboard's rows.

Bans and programs are looked up at each read. So a ban takes a player off at once, and they are
back when it ends, with nothing to keep in step.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    Text,
    and_,
    any_,
    bindparam,
    func,
    select,
    true,
    tuple_,
)
from sqlalchemy.orm import InstrumentedAttribute, aliased

from parlor.errors import Missing
from parlor.features.friends.service import friend_ids
from parlor.features.ratings.models import MAYBE_UNLISTED
from parlor.store.models import PlayerRow
from parlor.store.players import IS_BANNED

Columns = Sequence[InstrumentedAttribute[Any]]


@dataclass(frozen=True, kw_only=True, eq=False)
class LeaderboardKind:
    """A table that holds many leaderboards. A statement's parameters choose one of them."""

    table: Any
    """A model with an `app_id`, whose primary key starts with `player_id`."""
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
        is_ranked = (PlayerRow.program if programs else ~PlayerRow.program) & ~IS_BANNED
        if among_friends:
            reader_id = bindparam("reader_id", type_=Text)
            circle = select(reader_id).union_all(friend_ids(reader_id))
            is_ranked &= PlayerRow.id == any_(func.array(circle.scalar_subquery()))

        if programs or among_friends:
            rows, order = self._rows_of(is_ranked)
            ahead = self._count_ahead_among(is_ranked)
        else:
            rows = select(kind.table, PlayerRow).where(PlayerRow.id == kind.table.player_id)
            rows, order = rows.where(self._is_on_board, is_ranked), kind.order
            # Taking away the few who are left out is quicker than looking up every player ahead.
            ahead = self._count_all_ahead() - self._count_ahead_among(MAYBE_UNLISTED & ~is_ranked)

        page, key = rows.limit(bindparam("most")), tuple_(*self._key)
        self.best = page.order_by(*(column.desc() for column in order))
        self.below = self.best.where(tuple_(*order) < key)
        self.above = page.where(tuple_(*order) > key).order_by(*order)
        self.row_of_player = self._rows_of(is_ranked & (PlayerRow.id == bindparam("player_id")))[0]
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

    def _count_ahead_among(self, few_players: ColumnElement[bool]) -> ColumnElement[int]:
        """As in `_rows_of`, the app is not named for the rows, so each is found by its key."""
        players = select(PlayerRow.id).where(PlayerRow.app_id == bindparam("app_id"), few_players)
        ahead = select(func.count()).where(
            self._kind.table.player_id == any_(func.array(players.scalar_subquery())),
            self._is_chosen,
            tuple_(*self._kind.order) > tuple_(*self._key),
        )
        return ahead.scalar_subquery()

    def _rows_of(self, few_players: ColumnElement[bool]) -> tuple[Select[Any, PlayerRow], Columns]:
        """A query that looks up each of these players' rows by its primary key, and its order.

        Postgres would sometimes choose to scan the leaderboard's own index once for each player.
        The subquery has a limit and does not name the app, which leaves it no such choice.
        """
        table = self._kind.table
        own = select(table).where(table.player_id == PlayerRow.id, self._is_chosen)
        found = aliased(table, own.correlate(PlayerRow).limit(1).lateral())
        rows = select(found, PlayerRow).select_from(PlayerRow).join(found, true())
        order = [getattr(found, column.key) for column in self._kind.order]
        return rows.where(PlayerRow.app_id == bindparam("app_id"), few_players), order


@cache
def ranking_of(kind: LeaderboardKind, programs: bool, among_friends: bool) -> Ranking:
    return Ranking(kind, programs, among_friends)


def _equal_to_parameters(table: Any, names: Sequence[str]) -> ColumnElement[bool]:
    return and_(*(getattr(table, name) == bindparam(name) for name in names))
