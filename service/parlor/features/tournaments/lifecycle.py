"""Changes to a tournament's own row. The caller holds its lock."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam, select, text, update
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.features.tournaments.models import EntryRow, TournamentRow
from parlor.features.tournaments.wakeups import CHANGED
from parlor.store import pubsub

_LOCK = (
    select(TournamentRow)
    .filter_by(id=bindparam("id"))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)
_COUNT_ENTERED = text("""
SELECT count(*) FROM tournament_entries WHERE tournament_id = :id AND status = 'entered'
""")


def lock_tournament(session: Session, tournament_id: str) -> TournamentRow | None:
    """The lock lets other transactions go on inserting rows that refer to the tournament."""
    return session.scalar(_LOCK, {"id": tournament_id})


def set_status(session: Session, tournament: TournamentRow, status: str) -> None:
    now = timestamps.to_datetime(timestamps.now())
    tournament.status, tournament.expires_at = status, None
    if status == "playing":
        tournament.started_at = now
        return
    tournament.ended_at = now
    listed = update(EntryRow).filter_by(tournament_id=tournament.id, status="entered")
    session.execute(listed.values(notice=f"tournament_{status}"))


def count_entrants(session: Session, tournament: TournamentRow) -> None:
    tournament.entrants = session.scalars(_COUNT_ENTERED, {"id": tournament.id}).one()


def publish_new_version(session: Session, tournament: TournamentRow) -> None:
    tournament.version += 1
    pubsub.send(session, CHANGED, tournament.id)


def arena_ends_at(tournament: TournamentRow) -> datetime | None:
    start = tournament.started_at or tournament.starts_at
    return start + timedelta(minutes=tournament.minutes) if start and tournament.minutes else None


def takes_entries(tournament: TournamentRow) -> bool:
    """Late entry is open for as long as the entrant could still be paired."""
    if tournament.status != "playing":
        return tournament.status == "waiting"
    if ends_at := arena_ends_at(tournament):
        return timestamps.now() < ends_at.timestamp()
    return tournament.round != tournament.rounds
