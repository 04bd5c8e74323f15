"""Routes by which players make reports, and their app's moderators answer them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.inputs import invalid_request
from parlor.api.http.keyset import PAGING, newest_first
from parlor.engine.repository import MatchRepository
from parlor.errors import Missing
from parlor.features.apps.auth import Backend
from parlor.features.moderation import reports
from parlor.features.moderation.models import ReportRow
from parlor.features.moderation.schemas import (
    AppReport,
    Evidence,
    NewReport,
    Report,
    ReportChanges,
    ReportFilters,
)
from parlor.features.queries import each_value, find_player, person_of
from parlor.ids import new_id
from parlor.runtime.limits import Throttle
from parlor.schema import Page
from parlor.sdk import Illegal, NotNow
from parlor.store.players import lock_players

routes = Routes("Reports", "Players report each other, and your app's key reads and answers them.")

REPORTS = Throttle("reports", burst=10, seconds=600)
MAX_OPEN_REPORTS = 50


@routes.operation(
    "POST",
    "/v1/reports",
    status=201,
    errors={
        404: ["player_not_found", "match_not_found"],
        409: {
            "already_reported": "The caller has an open report of that player, match and event.",
            "too_many_reports": f"The caller has {MAX_OPEN_REPORTS} open reports.",
        },
        422: {
            "that_is_you": "The id is the caller's own.",
            "not_in_match": "The player is not in the match, and said nothing in it.",
            "no_such_event": "The caller did not see that player say or do that.",
        },
    },
    throttles=[(REPORTS, "caller")],
    example={"player_id": "5f1c0a9e3b7d4c2a8e6f0b1d", "reason": "Insults in chat"},
)
def report_player(
    repository: MatchRepository, session: Session, caller: Player, body: NewReport
) -> Report:
    """Report a player to your app's moderators.

    The report keeps a copy of their name, and of their latest messages in the match. They are not
    told.
    """
    if body.player_id == caller.id:
        raise Illegal("that_is_you", "You can't report yourself.")
    if body.event_id and not body.match_id:
        raise invalid_request([(("match_id",), "Must be given with `event_id`.")])
    lock_players(session, [caller.id, body.player_id])
    find_player(session, caller.app_id, caller.id)  # They may have been deleted just now.
    accused = person_of(find_player(session, caller.app_id, body.player_id))
    evidence = Evidence(accused.name, ())
    if body.match_id:
        match = repository.load(body.match_id, session)
        evidence = reports.evidence_in_match(
            session, repository, match, caller, accused, body.event_id
        )
    subjects = select(ReportRow.player_id, ReportRow.match_id, ReportRow.event_id)
    still_open = session.execute(subjects.filter_by(reporter_id=caller.id, status="open")).all()
    if (accused.id, body.match_id, body.event_id) in still_open:
        raise NotNow("already_reported", "You have reported this already. Thank you.")
    if len(still_open) >= MAX_OPEN_REPORTS:
        raise NotNow("too_many_reports", "Please wait until your earlier reports are answered.")
    row = ReportRow(
        id=new_id(),
        app_id=caller.app_id,
        player_id=accused.id,
        reporter_id=caller.id,
        reason=body.reason,
        match_id=body.match_id,
        event_id=body.event_id,
        evidence=reports.to_stored(evidence),
        status="open",
    )
    session.add(row)
    session.flush()
    return reports.show_report(row)


@routes.operation("GET", "/v1/app/reports", errors=PAGING)
def list_reports(session: Session, caller: Backend, query: ReportFilters) -> Page[AppReport]:
    """List your players' reports.

    The newest come first. `status=open` gives those that wait for an answer.
    """
    rows, filters = select(ReportRow), [ReportRow.app_id == caller.id]
    if query.player_id:
        filters.append(ReportRow.player_id == query.player_id)
    order = (ReportRow.created_at, ReportRow.id)
    statuses = each_value(ReportRow.status, query.status)
    return newest_first(session, query, rows, order, reports.show_app_report, statuses, filters)


@routes.operation(
    "PATCH",
    "/v1/app/reports/<report_id>",
    errors={404: {"report_not_found": "The app has no report with that id."}},
    example={"status": "resolved", "note": "Muted for a day"},
)
def update_report(
    session: Session, caller: Backend, report_id: str, body: ReportChanges
) -> AppReport:
    """Resolve, dismiss or reopen a report.

    This only records your decision. To act on it, set a sanction.
    """
    wanted = select(ReportRow).filter_by(id=report_id, app_id=caller.id)
    row = session.scalar(wanted.with_for_update())
    if not row:
        raise Missing("report_not_found", "There is no such report.")
    if body.status and body.status != row.status:
        row.status = body.status
        row.closed_at = None if body.status == "open" else timestamps.to_datetime(timestamps.now())
    row.note = body.note or row.note
    return reports.show_app_report(row)
