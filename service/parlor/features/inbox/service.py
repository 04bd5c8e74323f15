"""Reading a player's notices, and sending notices about a match."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any, cast

from sqlalchemy import Select, literal_column, select
from sqlalchemy.orm import Session

from parlor.engine.match_service import MatchService
from parlor.engine.snapshot import Snapshot
from parlor.features.cleanup import deletion_of_unlocked
from parlor.features.inbox.details import NoticeDetails
from parlor.features.inbox.schemas import Notice, NoticeData
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.matches.views import encoded
from parlor.runtime.token_cache import Caller
from parlor.store.models import NoticeRow
from parlor.store.notices import post_each, post_notices


def notices_for(player_id: str) -> Select[int, str, dict[str, object], datetime]:
    """Rows for `show_notices`."""
    columns = select(NoticeRow.id, NoticeRow.type, NoticeRow.data, NoticeRow.created_at)
    return columns.filter_by(player_id=player_id)


def show_notices(details: NoticeDetails, player_id: str, rows: Sequence[Any]) -> list[Notice]:
    filled = details.fill([(player_id, row.type, row.data) for row in rows])
    return [
        Notice(row.id, row.type, cast(NoticeData, notice.data), row.created_at)
        for row, notice in zip(rows, filled, strict=True)
    ]


def notify(
    session: Session, match: Match, player_id: str, notice_type: str, **details: str | int | None
) -> None:
    """The sending feature lists `notice_type` in its `notice_types`. `details` are members of
    `NoticeData`, and those that are None are left out."""
    post_notices(session, [player_id], match.app_id, notice_type, _about(match, **details))


def _about(match: Match, **details: str | int | None) -> dict[str, object]:
    given = {name: value for name, value in details.items() if value is not None}
    return {"match_id": match.id, "game": match.game, **given}


def notify_matched(
    session: Session,
    app_id: str,
    seated: Mapping[str, Match],
    ticket_ids: Mapping[str, str] | None = None,
    tournament_id: str | None = None,
) -> None:
    """Tell each player, by id, of the match in which someone else has seated them.

    `ticket_ids` gives each player's ticket, if quick match paired them.
    """
    tickets = ticket_ids or {}
    notices = {
        player: _about(
            match, version=match.version, ticket_id=tickets.get(player), tournament_id=tournament_id
        )
        for player, match in seated.items()
    }
    post_each(session, app_id, "matched", notices)


def open_and_notify(
    session: Session,
    matches: MatchService,
    change: Change,
    ticket_ids: Mapping[str, str] | None = None,
) -> Snapshot:
    """Store a new match that its players did not create, and send each a `matched` notice."""
    match = change.match
    notify_matched(session, match.app_id, dict.fromkeys(match.player_ids, match), ticket_ids)
    return matches.open(session, change)


_EXPORTED = ExportQuery(notices_for(PLAYER_ID), NoticeRow.id)


def export_notices(session: Session, caller: Caller, details: NoticeDetails) -> tuple[Notice, ...]:
    notices: list[Notice] = []
    for rows in _EXPORTED.pages(session, caller.id):
        session.close()  # `details` takes a connection, and nobody may hold two.
        notices += map(encoded, show_notices(details, caller.id, rows))
    return tuple(notices)


# Written out, not bound, so that a prepared statement can still use the index on `by`.
DELETE_NOTICES_BY = deletion_of_unlocked(
    NoticeRow, literal_column("data ? 'by'"), literal_column("data ->> 'by'") == PLAYER_ID
)
"""The notices in other inboxes that tell of something this player did."""
