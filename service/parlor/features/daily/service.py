"""Dealing each player the day's puzzle once, and recording how their try ends."""

import secrets
from datetime import UTC, date, datetime, time, timedelta

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.features.daily.models import PuzzleRow, TryRow
from parlor.features.daily.schemas import DailyPuzzle, DailyTry, show_result, show_try
from parlor.features.queries import PLAYER_ID, ExportQuery, find_player, person_of
from parlor.matches import lobby
from parlor.matches.log import Change
from parlor.matches.record import Match, Person
from parlor.matches.replay import result_of
from parlor.runtime.token_cache import Caller
from parlor.sdk.game import AnyGame
from parlor.settings import Settings
from parlor.store.players import lock_players

ONE_DAY = timedelta(days=1)
NOT_ENDED_BY_THE_PLAYER = ("abandoned", "timed_out", "removed")
"""A try that ends for one of these reasons is ranked, but adds nothing to a streak."""


def day_of(seconds: float) -> date:
    return timestamps.to_datetime(seconds).date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + ONE_DAY, time(), UTC)


class DailyPuzzles:
    def __init__(
        self, matches: MatchService, repository: MatchRepository, settings: Settings
    ) -> None:
        self._matches, self._repository, self._settings = matches, repository, settings

    def todays_match(self, session: Session, caller: Person, game: AnyGame) -> Snapshot:
        """The player's lock makes a second request wait for the first, and then find its match."""
        lock_players(session, [caller.id])
        now = timestamps.now()
        day = day_of(now)
        if begun := session.get(TryRow, (caller.id, game.id, day)):
            return Snapshot(self._repository.load(begun.match_id, session))
        player = person_of(find_player(session, caller.app_id, caller.id))
        deal = lobby.SharedDeal(
            _seed(session, player.app_id, game.id, day), end_of(day).timestamp()
        )
        plan = lobby.Plan(seats=1, rated=False, shared_deal=deal)
        change = lobby.create(game, plan, [player], self._settings, now)
        key = {"player_id": player.id, "game": game.id, "day": day}
        session.execute(
            insert(TryRow).values(**key, app_id=player.app_id, match_id=change.match.id)
        )
        return self._matches.open(session, change)


def _seed(session: Session, app_id: str, game: str, day: date) -> str:
    """If two players are first at once, the second insert waits for the first and is dropped."""
    key = {"app_id": app_id, "game": game, "day": day}
    puzzle = insert(PuzzleRow).values(**key, seed=secrets.token_hex(32))
    session.execute(puzzle.on_conflict_do_nothing())
    return session.scalars(select(PuzzleRow.seed).filter_by(**key)).one()


def record_result(session: Session, change: Change) -> None:
    """An effect that ranks a try when its match finishes, and takes it off when it is voided."""
    match = change.match
    is_void = change.entry.cause.kind == "void"
    finishing = match.status == "finished" and change.before.status != "finished"
    if not match.secret_until or not (finishing or is_void):
        return
    theirs = select(TryRow).where(TryRow.player_id.in_(match.people.values()))
    if row := session.scalar(theirs.filter_by(game=match.game, match_id=match.id)):
        if is_void:
            _void(session, row)
        else:
            _rank(session, row, match, min(match.at, match.secret_until))


def _rank(session: Session, row: TryRow, match: Match, ended_at: float) -> None:
    result = result_of(match)
    yesterday = session.get(TryRow, (row.player_id, row.game, row.day - ONE_DAY))
    row.ranked, row.won, row.score = True, bool(result.winners), result.scores[0]
    row.negated_seconds = match.created_at - ended_at
    if result.reason not in NOT_ENDED_BY_THE_PLAYER:
        row.streak = (yesterday.streak if yesterday else 0) + 1


def _void(session: Session, row: TryRow) -> None:
    """A streak that ran through this day now starts on the day after."""
    row.ranked, row.streak = False, 0
    days_since = TryRow.day - row.day
    later = update(TryRow).filter_by(player_id=row.player_id, game=row.game)
    later = later.where(TryRow.day > row.day).values(streak=func.least(TryRow.streak, days_since))
    session.execute(later)


def todays_puzzle(session: Session, player_id: str, game: str) -> DailyPuzzle:
    day = day_of(timestamps.now())
    today, yesterday = (session.get(TryRow, (player_id, game, d)) for d in (day, day - ONE_DAY))
    best = select(func.max(TryRow.streak)).filter_by(player_id=player_id, game=game)
    return DailyPuzzle(
        game=game,
        date=day,
        ends_at=end_of(day),
        streak=max((row.streak for row in (today, yesterday) if row), default=0),
        best_streak=session.scalar(best) or 0,
        match_id=today.match_id if today else None,
        result=show_result(today) if today else None,
    )


_EXPORTED = ExportQuery(select(TryRow).filter_by(player_id=PLAYER_ID), TryRow.game, TryRow.day)


def export_tries(session: Session, caller: Caller) -> tuple[DailyTry, ...]:
    return _EXPORTED.items(session, caller.id, show_try)
