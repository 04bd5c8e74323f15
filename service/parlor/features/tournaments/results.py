"""Recording a match's result in its pairing, in the commit that ends the match."""

from collections.abc import Sequence

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from parlor.features.tournaments.models import PairingRow
from parlor.features.tournaments.scoring import points_for
from parlor.features.tournaments.wakeups import wake_director
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk import Result

TIME_LIMIT = "time_limit"
"""The reason of a match that was stopped at its tournament's `match_minutes`."""

_PAIRING = select(PairingRow).filter_by(match_id=bindparam("match"))


def record_result(session: Session, change: Change) -> None:
    """An effect. It runs again if a finished match's result is changed, and replaces the points."""
    match = change.match
    if match.is_open or not match.clock.is_timed:  # Every match of a tournament has a clock.
        return
    result = _result_of(match)
    if not change.before.is_open and result == _result_of(change.before):
        return
    if pairing := session.scalar(_PAIRING, {"match": match.id}):
        end_pairing(session, pairing)
        if result:
            score_pairing(pairing, match, result)


def end_pairing(session: Session, pairing: PairingRow, points: Sequence[float] = ()) -> None:
    """By default, nobody scores."""
    wake_director(session, pairing.tournament_id)
    pairing.points, pairing.sides = list(points or [0.0] * len(pairing.entrants)), []
    pairing.ended_at, pairing.due_at = pairing.ended_at or func.clock_timestamp(), None


def score_pairing(pairing: PairingRow, match: Match, result: Result) -> None:
    position, people = match.position, len(pairing.entrants)
    assert position
    if result.reason == "void":
        return
    team_of = match.teams or range(len(match.seats))
    late = {seat for seat in match.left if position.leave_reason(seat) == "timed_out"}
    if result.reason in ("abandoned", TIME_LIMIT):  # A game without turns waits on everyone.
        late.update(position.to_act or range(people))
    absent = [seat for seat in range(people) if seat in late and seat not in position.acted]
    pairing.points = points_for(result, team_of, {*match.left, *absent})[:people]
    pairing.sides = list(team_of[:people])
    pairing.absent = sorted({*pairing.absent, *(pairing.entrants[seat] for seat in absent)})


def _result_of(match: Match) -> Result | None:
    return match.position.result if match.position else None
