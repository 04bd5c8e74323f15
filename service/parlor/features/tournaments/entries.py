"""Entering a tournament, and leaving it for any reason.

Leaving only changes the entry and wakes the director, which resigns the entrant's current match.
"""

from sqlalchemy import bindparam, func, select, text, update
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.errors import TooManyRequests
from parlor.features.tournaments import lifecycle
from parlor.features.tournaments.models import EntryRow, TournamentRow
from parlor.features.tournaments.schemas import MOST_ENTRANTS
from parlor.features.tournaments.wakeups import wake_director
from parlor.sdk import NotNow
from parlor.settings import Settings

MOST_OPEN_ENTRIES = 20
MOST_ENTRIES_EVER = 2 * MOST_ENTRANTS
"""In one tournament, counting those who have left it."""
NAME_WITHOUT_ORGANISER = "Tournament"

IS_OPEN = TournamentRow.ended_at.is_(None)

_ENTRY = select(EntryRow).filter_by(tournament_id=bindparam("id"), player_id=bindparam("player_id"))
_LAST_NUMBER_AND_RANK = text("""
SELECT coalesce(max(number), 0), coalesce(max(rank), 0)
FROM tournament_entries WHERE tournament_id = :id
""")
_OPEN_ENTRIES = (
    select(TournamentRow, EntryRow)
    .join_from(TournamentRow, EntryRow)
    .where(IS_OPEN, EntryRow.player_id == bindparam("player_id"), EntryRow.status != "removed")
)
_COUNT_OPEN_ENTRIES = _OPEN_ENTRIES.with_only_columns(func.count())
_COUNT_STILL_ENTERED = _COUNT_OPEN_ENTRIES.where(EntryRow.status == "entered")
_COUNT_TRACES = text("""
SELECT (SELECT count(*) FROM tournament_entries WHERE player_id = :player_id),
    (SELECT count(*) FROM tournaments WHERE organiser_id = :player_id)
""")
_ERASE_ENTRIES = text("""
WITH unlocked AS (
    SELECT tournament_id, number,
        (SELECT ended_at IS NULL FROM tournaments WHERE id = tournament_id) AS is_open
    FROM tournament_entries WHERE player_id = :player_id FOR UPDATE SKIP LOCKED)
UPDATE tournament_entries e SET player_id = NULL, notice = NULL,
    status = CASE WHEN is_open AND status = 'entered' THEN 'withdrawn' ELSE status END
FROM unlocked u WHERE (e.tournament_id, e.number) = (u.tournament_id, u.number)
RETURNING e.tournament_id, is_open
""")


def find_entry(session: Session, tournament_id: str, player_id: str) -> EntryRow | None:
    return session.scalar(_ENTRY, {"id": tournament_id, "player_id": player_id})


def enter(
    session: Session, tournament: TournamentRow, player_id: str, settings: Settings
) -> EntryRow:
    """The caller holds the tournament's lock. Entering twice changes nothing."""
    entry = find_entry(session, tournament.id, player_id)
    if entry and entry.status == "removed":
        raise NotNow("removed_from_tournament", "You have been removed from this tournament.")
    if entry and entry.status == "entered" and not tournament.ended_at:
        return entry
    if not lifecycle.takes_entries(tournament):
        raise NotNow("entries_closed", "It is too late to enter this tournament.")
    last_number, last_rank = session.execute(_LAST_NUMBER_AND_RANK, {"id": tournament.id}).one()
    number = entry.number if entry else last_number + 1
    if tournament.entrants >= tournament.max_entrants or number > MOST_ENTRIES_EVER:
        raise NotNow("tournament_full", "The tournament has no room for another entrant.")
    if settings.rate_limits == "on":
        _require_room(session, player_id)
    entry = entry or EntryRow(
        tournament_id=tournament.id,
        number=number,
        player_id=player_id,
        tournament_created_at=tournament.created_at,
        game=tournament.game,
    )
    entry.status, entry.notice = "entered", None
    entry.entered_at = timestamps.to_datetime(timestamps.now())
    entry.rank = entry.rank or last_rank + 1  # Last, until the director next ranks everyone.
    session.add(entry)
    session.flush()
    tournament.entrants += 1
    wake_director(session, tournament.id)
    return entry


def _require_room(session: Session, player_id: str) -> None:
    if session.scalars(_COUNT_STILL_ENTERED, {"player_id": player_id}).one() >= MOST_OPEN_ENTRIES:
        detail = f"A player may be in {MOST_OPEN_ENTRIES} tournaments at once."
        raise TooManyRequests("too_many_tournaments", detail, retry_after=60)


def leave(session: Session, tournament: TournamentRow, entry: EntryRow, status: str) -> None:
    """The caller holds the tournament's lock. `status` is `withdrawn` or `removed`."""
    if entry.status in (status, "removed"):
        return
    # Someone who has already left is not told, so that removing them can't be used to pester.
    if status == "removed" and entry.status == "entered":
        entry.notice = "tournament_withdrawn"
    tournament.entrants -= entry.status == "entered"
    entry.status = status
    if tournament.status == "waiting":
        entry.rank = None
    wake_director(session, tournament.id)


def remove_from_open_tournaments(session: Session, player_id: str) -> bool:
    """For a ban. It skips tournaments that are locked just now, and is then false."""
    player = {"player_id": player_id}
    if not session.scalar(_COUNT_OPEN_ENTRIES, player):
        return True
    unlocked = _OPEN_ENTRIES.with_for_update(skip_locked=True, key_share=True)
    for tournament, entry in session.execute(unlocked, player).all():
        leave(session, tournament, entry, "removed")
    return not session.scalar(_COUNT_OPEN_ENTRIES, player)


def erase_player(session: Session, player_id: str) -> bool:
    """Take a deleted player's id and words out of every row that is not locked just now.

    False if some are left.
    """
    entries, organised = session.execute(_COUNT_TRACES, {"player_id": player_id}).one()
    if entries:
        entries -= _erase_entries(session, player_id)
    if organised:
        organised -= _erase_organiser(session, player_id)
    return not (entries or organised)


def _erase_entries(session: Session, player_id: str) -> int:
    erased = session.execute(_ERASE_ENTRIES, {"player_id": player_id}).all()
    for tournament_id, is_open in erased:
        if is_open:
            wake_director(session, tournament_id)
    return len(erased)


def _erase_organiser(session: Session, player_id: str) -> int:
    organised = select(TournamentRow.id).filter_by(organiser_id=player_id)
    unlocked = session.scalars(organised.with_for_update(skip_locked=True, key_share=True)).all()
    for tournament_id in unlocked:
        row = update(TournamentRow).filter_by(id=tournament_id)
        # Nobody is left to start one that has no starting time, so it expires now.
        session.execute(
            row.where(TournamentRow.expires_at.is_not(None)).values(expires_at=func.now())
        )
        session.execute(row.values(organiser_id=None, name=NAME_WITHOUT_ORGANISER))
        wake_director(session, tournament_id)
    return len(unlocked)
