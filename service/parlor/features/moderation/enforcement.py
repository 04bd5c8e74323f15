"""Applying a ban or a forced name to the player's matches, tickets and the like.

The request that imposes it queues a job and then does the work itself. The job does it all again a
little later, which covers a worker that died, and a request of the player's that was under way.
"""

import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

from msgspec.structs import replace
from sqlalchemy import delete, exists, func, select, text
from sqlalchemy.orm import Session

from parlor.engine.leases import LeaseLoop, lease_statement
from parlor.engine.match_service import MatchService
from parlor.errors import Missing, Unavailable, UnreadableMatch
from parlor.features.cleanup import Cleanup
from parlor.features.interface import Installed
from parlor.features.moderation.models import EnforcementRow, LockedNameRow
from parlor.features.privacy.steps import withdraw
from parlor.features.queries import PLAYER_ID, person_of
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Cause, Change, side_step
from parlor.matches.record import Match, Person
from parlor.runtime.services import Services
from parlor.sdk import Refusal, put
from parlor.store.database import OUTAGES, Database
from parlor.store.models import MemberRow, PlayerRow
from parlor.store.players import IS_BANNED, lock_players

REQUEST_SECONDS = 2
SECOND_PASS_AFTER = timedelta(seconds=5)
LEASE = timedelta(seconds=30)
RECENT_MATCHES_RENAMED = 100

_LEASE = lease_statement(
    EnforcementRow.player_id, EnforcementRow.due_at, func.now() + LEASE
).returning(EnforcementRow.player_id, EnforcementRow.due_at)

_QUEUE = text("""
INSERT INTO enforcements (player_id, due_at) VALUES (:player, now() + :delay)
ON CONFLICT (player_id) DO UPDATE SET due_at = excluded.due_at
""")
_THEIRS = select(MemberRow.match_id).filter_by(player_id=PLAYER_ID)
_WHAT_TO_ENFORCE = select(
    PlayerRow,
    IS_BANNED,
    exists().where(LockedNameRow.player_id == PlayerRow.id),
    func.array(_THEIRS.where(MemberRow.open).scalar_subquery()),
).where(PlayerRow.id == PLAYER_ID)
_RECENT_MATCHES = (
    _THEIRS.add_columns(MemberRow.ended_stepped_at)
    .order_by(MemberRow.created_at.desc())
    .limit(RECENT_MATCHES_RENAMED)
)


def queue_enforcement(session: Session, player_id: str) -> None:
    session.execute(_QUEUE, {"player": player_id, "delay": SECOND_PASS_AFTER})


class Enforcer:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        matches: MatchService,
        installed: Installed,
        services: Services,
    ) -> None:
        self._database, self._catalogue, self._matches = database, catalogue, matches
        self._on_ban = Cleanup(services, *(feature.on_ban for feature in installed.features))
        self.loop = LeaseLoop(
            "Enforcing a sanction", self._claim, self._run_job, concurrency=1, poll_seconds=5
        )

    def first_pass(self, player_id: str) -> None:
        with suppress(*OUTAGES):  # The job is committed, so some worker will finish it.
            self._enforce(player_id, REQUEST_SECONDS)

    def _claim(self, most: int) -> list[tuple[str, datetime]]:
        return [(row.player_id, row.due_at) for row in self._database.run(_LEASE, {"most": most})]

    def _run_job(self, job: tuple[str, datetime]) -> None:
        player_id, leased_until = job
        if self._enforce(player_id, LEASE.total_seconds() / 2):
            # If it has been queued again meanwhile, its time differs and it stays.
            done = delete(EnforcementRow).filter_by(player_id=player_id, due_at=leased_until)
            self._database.run(done)

    def _enforce(self, player_id: str, seconds: float) -> bool:
        """Whether all was done in the time given."""
        until = time.monotonic() + seconds
        with self._database.transaction() as session:
            lock_players(session, [player_id])
            if not (found := session.execute(_WHAT_TO_ENFORCE, {"player": player_id}).first()):
                return True
            row, banned, renamed, open_ids = found
            player = person_of(row)
            results = [not banned or self._on_ban.run(session, player_id)]
        if renamed:
            self._rename_seats(player, open_ids)
        for match_id in open_ids if banned else ():
            results.append(time.monotonic() < until and self._withdraw(player, match_id))
        return all(results)

    def _withdraw(self, player: Person, match_id: str) -> bool:
        """False if it must be tried again, as when this node lacks the game's plugin."""
        try:
            self._matches.change(match_id, partial(withdraw, self._catalogue, player))
        except Refusal as refusal:
            return not isinstance(refusal, Unavailable)
        return True

    def _rename_seats(self, player: Person, open_ids: Sequence[str]) -> None:
        recent = self._database.run(_RECENT_MATCHES, {"player": player.id})
        ended = {match_id for match_id, ended_at in recent if ended_at}
        if ended:
            with self._database.transaction() as session:
                self._matches.change_ended(session, sorted(ended), partial(_rename, player))
        # A match that they have left is not among `open_ids`, though it may still be in play.
        for match_id in {*open_ids, *(row.match_id for row in recent)} - ended:
            with suppress(Missing, UnreadableMatch):
                # `timed` leaves an overdue deadline for later, since applying it needs the plugin.
                self._matches.change(match_id, partial(_rename, player), timed=True)


def _rename(player: Person, match: Match, now: float) -> Change | None:
    """A seat keeps the name that its player had when they sat down, unless this changes it."""
    seat = match.seat_of(player)
    if seat is None or not (occupant := match.seats[seat]) or occupant.name == player.name:
        return None
    seats = put(match.seats, seat, replace(occupant, name=player.name))
    return side_step(match, now, Cause("rename", seat), [], seats=seats)


def run_enforcer(enforcer: Enforcer) -> None:
    enforcer.loop.run()
