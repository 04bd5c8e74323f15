"""The queries behind lists of matches. Each gives rows of (sort time, id, record), latest first.

Each is a union of parts, because a part can read one index in order and stop after a page of rows,
however deep the page is.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, Select, any_, select, text, tuple_, union

from parlor.store.models import PUBLIC, MatchRow, MemberRow

Keys = Select[Any, str]
OPEN = {"waiting", "playing"}

SYNC_POINT = text("""
SELECT least(now(), min(xact_start)) - interval '1 second' FROM pg_stat_activity
WHERE datname = current_database() AND backend_type = 'client backend'
""")
"""A time such that every step that a later query can't see yet has a later `stepped_at`.

`stepped_at` is when the step's transaction began, and transactions commit in another order than
they begin. So this is the start of the oldest one that is still running. The extra second covers
one that has begun but is not yet listed.
"""


@dataclass(frozen=True, kw_only=True)
class MatchListing:
    """One page of a filtered list."""

    visibility: str | None
    my_turn: bool
    games: Collection[str]
    statuses: Collection[str]
    before: tuple[datetime, str] | None
    """The sort time and id of the previous page's last match."""
    most: int

    def by_creation(self, app_id: str, player_id: str | None, public: bool) -> Executable:
        """The player's own matches and, if `public`, the app's public ones."""
        parts = []
        if player_id:
            own = self._page(self._own(player_id), MemberRow.created_at, MemberRow.match_id)
            parts += self._for_each_game(own, MemberRow.game)
        for status in sorted(self.statuses) if public else ():
            listed = select(MatchRow.id).filter_by(app_id=app_id, status=status).where(PUBLIC)
            page = self._page(listed, MatchRow.created_at, MatchRow.id)
            parts += self._for_each_game(page, MatchRow.game)
        return self._with_records(parts)

    def by_last_step(
        self, player_id: str, since: datetime | None, also: Select[str] | None
    ) -> Executable:
        """The player's matches that have taken a step after `since`, or whose id `also` selects.

        `matches.stepped_at` has no index, because every move would have to update it. A player has
        few matches that are not over, so those are all read. The rest come from an index on
        `members.ended_stepped_at`.
        """
        own = self._own(player_id)
        if self.games:
            own = own.where(MemberRow.game.in_(sorted(self.games)))
        ended_at = MemberRow.ended_stepped_at
        groups: list[tuple[Select[str], Any]] = [
            (own.where(ended_at.is_(None)), MatchRow.stepped_at)
        ]
        if not self._open_only:
            groups.append((own.where(ended_at.is_not(None)), ended_at))
        parts = [
            self._page(group.where(time > since) if since else group, time, MemberRow.match_id)
            for group, time in groups
        ]
        if also is not None:
            named = own.where(MemberRow.match_id.in_(also))
            parts.append(self._page(named, MatchRow.stepped_at, MemberRow.match_id))
        return self._with_records(parts)

    @property
    def _open_only(self) -> bool:
        return self.my_turn or set(self.statuses) <= OPEN

    def _own(self, player_id: str) -> Select[str]:
        own = select(MatchRow.id).join(MemberRow).where(MemberRow.player_id == player_id)
        own = own.where(MatchRow.status.in_(self.statuses))
        if self.visibility:
            own = own.where(MatchRow.visibility == self.visibility)
        if self._open_only:
            own = own.where(MemberRow.open)
        elif set(self.statuses) == {"cancelled"}:
            own = own.where(MemberRow.cancelled)
        elif "finished" not in self.statuses:
            own = own.where(MemberRow.cancelled | MemberRow.ended_stepped_at.is_(None))
        if self.my_turn:
            own = own.where(MemberRow.seat == any_(MatchRow.to_act))
        return own

    def _page(self, matches: Select[str], time: Any, match_id: Any) -> Keys:
        keys = matches.with_only_columns(time.label("time"), MatchRow.id)
        if self.before:
            keys = keys.where(tuple_(time, match_id) < self.before)
        return keys.order_by(time.desc(), match_id.desc()).limit(self.most)

    def _for_each_game(self, keys: Keys, game_column: Any) -> list[Keys]:
        return [keys.where(game_column == game) for game in sorted(self.games)] or [keys]

    def _with_records(self, parts: Sequence[Keys]) -> Executable:
        found = union(*parts).subquery()
        record = select(MatchRow.record).where(MatchRow.id == found.c.id).scalar_subquery()
        rows = select(found, record).order_by(found.c.time.desc(), found.c.id.desc())
        return rows.limit(self.most)


def lobbies_of(player_id: str) -> Select[str]:
    """The ids of the lobbies that the player is in."""
    theirs = select(MemberRow.match_id).filter_by(player_id=player_id).where(MemberRow.open)
    return theirs.join(MatchRow).where(MatchRow.status == "waiting").order_by(MemberRow.created_at)
