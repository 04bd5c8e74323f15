"""Lists of matches, newest first."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import Executable, Select, any_, select, tuple_, union

from parlor.store.models import PUBLIC, MatchRow, MemberRow

Keys = Select[datetime, str]

OPEN = ("waiting", "playing")


def matches_query(
    *,
    app_id: str,
    player_id: str | None,
    public: bool,
    visibility: str | None,
    my_turn: bool,
    game: str | None,
    statuses: Sequence[str],
    before: tuple[datetime, str] | None,
    most: int,
) -> Executable:
    """Rows of (created_at, id, record). Each part reads one index in order, however deep."""

    def page(query: Keys, table: type[MatchRow | MemberRow], match_id: Any) -> Keys:
        created_at: Any = table.created_at
        if game:
            query = query.where(table.game == game)
        if before:
            query = query.where(tuple_(created_at, match_id) < before)
        return query.order_by(created_at.desc(), match_id.desc()).limit(most)

    keys = select(MatchRow.created_at, MatchRow.id)
    parts = []
    if player_id:
        own = keys.join(MemberRow).where(MemberRow.player_id == player_id)
        own = own.where(MatchRow.status.in_(statuses))
        if visibility:
            own = own.where(MatchRow.visibility == visibility)
        if my_turn or set(statuses) <= set(OPEN):
            own = own.where(MemberRow.open)
        if my_turn:
            own = own.where(MemberRow.seat == any_(MatchRow.to_act))
        parts.append(page(own, MemberRow, MemberRow.match_id))
    if public:
        listed = keys.where(MatchRow.app_id == app_id, PUBLIC)
        parts += [
            page(listed.where(MatchRow.status == status), MatchRow, MatchRow.id)
            for status in statuses
        ]
    found = union(*parts).subquery()
    record = select(MatchRow.record).where(MatchRow.id == found.c.id).scalar_subquery()
    return select(found, record).order_by(found.c.created_at.desc(), found.c.id.desc()).limit(most)
