"""The job that runs tournaments: it starts them, ranks entrants, pairs them and ends them.

Each pass reads a tournament's whole history, has `decide` work out what follows in a child process,
and writes that only if the tournament's version is still the one that it read. So a round is paired
once, even if a lease runs out and two workers make the same pass.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from msgspec.json import decode
from sqlalchemy import bindparam, func, select, text, update
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.game_processes import GameProcesses
from parlor.engine.leases import LeaseLoop, lease_statement
from parlor.engine.match_service import MatchService
from parlor.features.tournaments import lifecycle
from parlor.features.tournaments.decision import Decision, decide
from parlor.features.tournaments.models import EntryRow, TournamentRow, WakeupRow
from parlor.features.tournaments.state import History, Schedule
from parlor.features.tournaments.wakeups import PAIRED, WAKE
from parlor.matches import play
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk import Refusal
from parlor.sdk.game import AnyGame
from parlor.sdk.wire import pack
from parlor.store import pubsub
from parlor.store.database import Database
from parlor.store.notices import post_notices
from parlor.store.players import lock_players
from parlor.store.pubsub import Listener

POLL_SECONDS = 1
LEASE = timedelta(seconds=10)
LONGEST_REST_SECONDS = 1
NOTICES_PER_COMMIT = 20
"""Few, because a player's moves wait for the commit of a notice to them."""

_WITH_WAKEUPS = select(
    TournamentRow,
    func.array(select(WakeupRow.id).filter_by(tournament_id=TournamentRow.id).scalar_subquery()),
).where(TournamentRow.id == bindparam("id"))

# One statement, so that entries and pairings are from the same moment. The result is a `History`
# as JSON text, which the worker passes on without parsing.
_HISTORY = text("""
SELECT CAST(json_build_object(
    'entrants', ARRAY(
        SELECT json_build_array(number, status, date_part('epoch', entered_at),
            json_build_array(rank, points, buchholz, sonneborn_berger, wins, played))
        FROM tournament_entries WHERE tournament_id = :id ORDER BY number),
    'pairings', ARRAY(
        SELECT json_build_array(number, round, entrants, bye, rated, match_id IS NOT NULL,
            date_part('epoch', ended_at), points, sides, absent)
        FROM tournament_pairings WHERE tournament_id = :id ORDER BY number),
    'blocked', ARRAY(
        SELECT json_build_array(one.number, other.number)
        FROM tournament_entries one
        JOIN blocks b ON b.player_id = one.player_id
        JOIN tournament_entries other ON other.player_id = b.blocked_id
        WHERE one.tournament_id = :id AND other.tournament_id = :id AND :playing)
) AS text)
""")

_SAVE_SCORES = text("""
UPDATE tournament_entries e
SET rank = CAST(s.value ->> 0 AS int), points = CAST(s.value ->> 1 AS float8),
    buchholz = CAST(s.value ->> 2 AS float8), sonneborn_berger = CAST(s.value ->> 3 AS float8),
    wins = CAST(s.value ->> 4 AS int), played = CAST(s.value ->> 5 AS int)
FROM json_each(CAST(:scores AS json)) s
WHERE e.tournament_id = :id AND e.number = CAST(s.key AS int)
""")

_SAVE_PAIRINGS = text("""
INSERT INTO tournament_pairings (tournament_id, number, round, entrants, bye, rated)
SELECT :id, CAST(p ->> 0 AS int), CAST(p ->> 1 AS int),
       CAST(translate(p ->> 2, '[]', '{}') AS int[]), CAST(p ->> 3 AS bool), CAST(p ->> 4 AS bool)
FROM json_array_elements(CAST(:pairings AS json)) p
""")

_LEAVERS_STILL_SEATED = text("""
SELECT m.match_id, m.seat, e.status = 'removed' AS removed
FROM tournament_entries e
JOIN members m ON m.player_id = e.player_id AND m.open
JOIN tournament_pairings p ON p.match_id = m.match_id AND p.tournament_id = e.tournament_id
WHERE e.tournament_id = :id AND e.status <> 'entered'
""")

_OWED_NOTICES = text(f"""
SELECT player_id FROM tournament_entries
WHERE tournament_id = :id AND notice IS NOT NULL AND player_id IS NOT NULL
LIMIT {NOTICES_PER_COMMIT}
""")

# The subquery gives each notice as it was before the update.
_TAKE_NOTICES = text("""
WITH taken AS (
    UPDATE tournament_entries e SET notice = NULL
    FROM (SELECT number, notice FROM tournament_entries
          WHERE tournament_id = :id AND player_id = ANY(:players) AND notice IS NOT NULL) owed
    WHERE e.tournament_id = :id AND e.number = owed.number
    RETURNING owed.notice, e.player_id)
SELECT notice, array_agg(player_id) FROM taken GROUP BY notice
""")

_RELEASE = text("""
WITH handled AS (DELETE FROM tournament_wakeups WHERE id = ANY(CAST(:wakeups AS bigint[]))),
    next_wakeup AS (
        INSERT INTO tournament_wakeups (tournament_id, due_at)
        SELECT :id, at FROM to_timestamp(:wake_at) at WHERE at IS NOT NULL)
UPDATE tournaments SET leased_until = now() + :rest WHERE id = :id
""")


class Director:
    def __init__(
        self, database: Database, catalogue: Catalogue, matches: MatchService, listener: Listener
    ) -> None:
        self._database, self._catalogue = database, catalogue
        self._matches = matches
        self._processes = GameProcesses(catalogue, size=2)
        woken = select(WakeupRow.tournament_id).where(WakeupRow.due_at <= func.now())
        self._lease = lease_statement(
            TournamentRow.id,
            TournamentRow.leased_until,
            func.now() + LEASE,
            TournamentRow.id.in_(woken),
            TournamentRow.game.in_(catalogue.games),
        ).returning(TournamentRow.id)
        self.loop = LeaseLoop(
            "A tournament", self._claim, self._make_pass, concurrency=2, poll_seconds=POLL_SECONDS
        )
        listener.on(WAKE, lambda tournament_id: self.loop.poll_in(0), self.loop.poll_in)

    def _claim(self, most: int) -> list[str]:
        return [row.id for row in self._database.run(self._lease, {"most": most})]

    def _make_pass(self, tournament_id: str) -> None:
        began = time.monotonic()
        with self._database.reading() as session:
            # Wakeups are read first. One that comes later is kept, and leads to another pass.
            tournament, wakeup_ids = session.execute(_WITH_WAKEUPS, {"id": tournament_id}).one()
            wanted = {"id": tournament_id, "playing": tournament.status == "playing"}
            history = session.scalars(_HISTORY, wanted).one()
        arguments = (_schedule_of(tournament), history, timestamps.now())
        decision = self._processes.call(lambda cpu: None, _decide, tournament.game, *arguments)
        with self._database.transaction() as session:
            saved = self._save(session, tournament, decision)
        # A large tournament rests for longer between passes, and so counts more results in each.
        rest = min(time.monotonic() - began, LONGEST_REST_SECONDS)
        self._resign_leavers(tournament)
        while self._send_notices(tournament):
            pass
        self._release(tournament_id, wakeup_ids if saved else (), decision.wake_at, rest)

    def _save(self, session: Session, read: TournamentRow, decision: Decision) -> bool:
        """False if the tournament has changed since it was read."""
        tournament = lifecycle.lock_tournament(session, read.id)
        if not tournament or tournament.version != read.version:
            return False
        if decision.absent:
            entered = update(EntryRow).filter_by(tournament_id=read.id, status="entered")
            absent = entered.where(EntryRow.number.in_(decision.absent))
            session.execute(absent.values(status="absent", notice="tournament_withdrawn"))
        if decision.scores:
            session.execute(_SAVE_SCORES, {"id": read.id, "scores": pack(decision.scores).decode()})
        if decision.pairings:
            pairings = pack(decision.pairings).decode()
            session.execute(_SAVE_PAIRINGS, {"id": read.id, "pairings": pairings})
            pubsub.send(session, PAIRED, read.id)
        if decision.status != tournament.status:
            lifecycle.set_status(session, tournament, decision.status)
        tournament.round = decision.round
        lifecycle.count_entrants(session, tournament)
        lifecycle.publish_new_version(session, tournament)
        return True

    def _resign_leavers(self, tournament: TournamentRow) -> None:
        """So that nobody has to wait for the clock of an entrant who has gone."""
        game = self._catalogue[tournament.game]
        for row in self._database.run(_LEAVERS_STILL_SEATED, {"id": tournament.id}):
            with suppress(Refusal):  # If the plugin fails, the match's time limit will end it.
                self._matches.change(row.match_id, partial(_resign, game, row.seat, row.removed))

    def _send_notices(self, tournament: TournamentRow) -> bool:
        """Send some of the notices that entrants are owed. False if there were none."""
        player_ids = [row[0] for row in self._database.run(_OWED_NOTICES, {"id": tournament.id})]
        if not player_ids:
            return False
        data = {"game": tournament.game, "tournament_id": tournament.id}
        with self._database.transaction() as session:
            lock_players(session, player_ids)
            lifecycle.lock_tournament(session, tournament.id)
            owed = session.execute(_TAKE_NOTICES, {"id": tournament.id, "players": player_ids})
            for kind, recipients in owed.all():
                post_notices(session, recipients, tournament.app_id, kind, data)
        return True

    def _release(
        self, tournament_id: str, wakeup_ids: Sequence[int], wake_at: float | None, rest: float
    ) -> None:
        """Wakeups are deleted last, so a pass that is cut short is made again."""
        done = {"wakeups": list(wakeup_ids), "rest": timedelta(seconds=rest), "wake_at": wake_at}
        self._database.run(_RELEASE, done | {"id": tournament_id})
        self.loop.poll_in(rest)


def _decide(
    catalogue: Catalogue, game: AnyGame, schedule: Schedule, history: str, now: float
) -> Decision:
    """This runs in a child process."""
    return decide(schedule, decode(history, type=History), now)


def _schedule_of(tournament: TournamentRow) -> Schedule:
    def seconds(at: datetime | None) -> float | None:
        return at.timestamp() if at else None

    return Schedule(
        id=tournament.id,
        status=tournament.status,
        table_sizes=tuple(tournament.table_sizes),
        round=tournament.round,
        rounds=tournament.rounds,
        break_seconds=tournament.break_seconds,
        starts_at=seconds(tournament.starts_at),
        expires_at=seconds(tournament.expires_at),
        ends_at=seconds(lifecycle.arena_ends_at(tournament)),
    )


def _resign(game: AnyGame, seat: int, removed: bool, match: Match, now: float) -> Change:
    return play.resign(match, game, seat, now, "removed" if removed else "resigned")


def run_director(director: Director) -> None:
    director.loop.run()
