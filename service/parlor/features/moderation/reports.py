"""Copying a report's evidence, and showing, exporting and erasing reports."""

from typing import Any

from msgspec import convert, json
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from parlor.engine.repository import MatchRepository
from parlor.features.chat.events import Message
from parlor.features.chat.models import MessageRow
from parlor.features.chat.schemas import show_message
from parlor.features.chat.service import logged_messages, readable_from
from parlor.features.moderation.models import ReportRow
from parlor.features.moderation.schemas import AppReport, Evidence, Report
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.record import Match, Person
from parlor.matches.views import ShownEvent, events_for
from parlor.runtime.token_cache import Caller
from parlor.sdk import Illegal
from parlor.sdk.wire import publish

MESSAGES_COPIED = 20


def evidence_in_match(
    session: Session,
    repository: MatchRepository,
    match: Match,
    reporter: Person,
    accused: Person,
    event_id: int | None,
) -> Evidence:
    """It holds only what the reporter may read, and of that only what the accused wrote or did."""
    seat = match.admit(reporter)
    event = None
    if event_id:
        event = _cited_event(session, repository, match, seat, accused, event_id)
    theirs = logged_messages().where(
        MessageRow.match_id == match.id,
        MessageRow.player_id == accused.id,
        MessageRow.event_id <= (event_id or match.last_event_id),
        readable_from(seat),
    )
    rows = session.execute(theirs.order_by(MessageRow.event_id.desc()).limit(MESSAGES_COPIED))
    messages = tuple(show_message(*row) for row in rows)
    if not messages and accused.id not in match.player_ids:
        raise Illegal("not_in_match", "That player is not in this match, and said nothing in it.")
    return Evidence(accused.name, messages, event)


def _cited_event(
    session: Session,
    repository: MatchRepository,
    match: Match,
    seat: int | None,
    accused: Person,
    event_id: int,
) -> ShownEvent:
    """A game's event is copied as spectators see it, so that a report reveals nobody's hand."""
    entries = repository.entries(match, event_id - 1, 1, session)
    for event in events_for(entries, None, event_id - 1)[:1]:
        if event.type == Message.type:
            [seen] = events_for(entries, match.viewing_seat(seat))
            said = json.decode(publish(seen.data))
            if said.get("player_id") == accused.id and "text" in said:
                return seen
        elif event.seat is not None and event.seat == match.seat_of(accused):
            return event
    raise Illegal("no_such_event", "That is not something that you saw this player say or do.")


def to_stored(evidence: Evidence) -> dict[str, Any]:
    return json.decode(publish(evidence), type=dict[str, Any])


def _fields(row: ReportRow, shape: type[Report]) -> dict[str, Any]:
    return {name: getattr(row, name) for name in shape.__struct_fields__}


def show_report(row: ReportRow) -> Report:
    return Report(**_fields(row, Report))


def show_app_report(row: ReportRow) -> AppReport:
    fields = _fields(row, AppReport)
    fields["evidence"] = convert(row.evidence, Evidence)
    return AppReport(**fields)


_EXPORTED = ExportQuery(
    select(ReportRow).filter_by(reporter_id=PLAYER_ID), ReportRow.created_at, ReportRow.id
)


def export_reports(session: Session, caller: Caller) -> tuple[Report, ...]:
    """Reports about the caller are left out, since they would show who made them."""
    return _EXPORTED.items(session, caller.id, show_report)


ERASE_REPORTER = (
    update(ReportRow).filter_by(reporter_id=PLAYER_ID).values(reporter_id=None, reason=None)
)
"""Their reports stay, because the evidence in them is another player's."""
