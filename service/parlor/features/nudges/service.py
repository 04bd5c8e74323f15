"""Who may be nudged, and how often."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.features.interface import FilledNotice
from parlor.features.nudges.models import NudgeRow
from parlor.features.nudges.schemas import Nudge
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.record import Match
from parlor.runtime.token_cache import Caller

INTERVAL_IN_MATCH = timedelta(hours=6)
MAX_FROM_ONE_SENDER = 3
SENDER_WINDOW = timedelta(days=1)


def awaited_players(match: Match) -> set[str]:
    to_act = match.position.to_act if match.position and match.status == "playing" else ()
    return {player_id for seat, player_id in match.people_still_playing.items() if seat in to_act}


def seconds_until_allowed(
    session: Session, match_id: str, sender_id: str, player_id: str, now: datetime
) -> float:
    """It is 0 if the sender may nudge the player now."""
    received = select(NudgeRow).filter_by(player_id=player_id).order_by(NudgeRow.created_at.desc())
    recent: Sequence[NudgeRow] = session.scalars(received).all()
    times = [each.created_at + INTERVAL_IN_MATCH for each in recent if each.match_id == match_id]
    from_sender = [each.created_at for each in recent if each.sender_id == sender_id]
    if len(from_sender) >= MAX_FROM_ONE_SENDER:
        times.append(from_sender[MAX_FROM_ONE_SENDER - 1] + SENDER_WINDOW)
    return (max([now, *times]) - now).total_seconds()


def push_text(session: Session, notice: FilledNotice) -> str | None:
    name = notice.data.get("by_name")
    if name and notice.match and notice.player_id in awaited_players(notice.match):
        return f"{name} is waiting for your move"
    return None


_EXPORTED = ExportQuery(
    select(NudgeRow.match_id, NudgeRow.player_id, NudgeRow.created_at).filter_by(
        sender_id=PLAYER_ID
    ),
    NudgeRow.created_at,
    NudgeRow.match_id,
    NudgeRow.player_id,
)


def export_nudges(session: Session, caller: Caller) -> tuple[Nudge, ...]:
    return _EXPORTED.items(session, caller.id, Nudge)
