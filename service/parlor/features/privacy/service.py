"""Deleting a player.

The request removes their name and credentials at once, and adds a row to `erasures`. Removing them
from their matches may take longer, so any worker can lease that row and carry on.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import copy_context
from datetime import timedelta
from functools import partial
from typing import Any

from gevent.pool import Pool
from sqlalchemy import func, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.engine.leases import LeaseLoop, lease_statement, run_job
from parlor.engine.match_service import MatchService
from parlor.errors import Missing, UnreadableMatch
from parlor.features.cleanup import Cleanup
from parlor.features.interface import Installed
from parlor.features.privacy import queries
from parlor.features.privacy.models import ErasureRow
from parlor.features.privacy.steps import DELETED_NAME, anonymise, withdraw
from parlor.features.queries import PLAYER_ID
from parlor.matches.catalogue import Catalogue
from parlor.matches.record import Person
from parlor.runtime.services import Services
from parlor.runtime.token_cache import TokenCache
from parlor.sdk import Refusal
from parlor.store.database import Database
from parlor.store.models import PlayerRow
from parlor.store.players import lock_players
from parlor.store.retention import delete_matches

REQUEST_SECONDS = 2
"""How long a request waits for a deletion, which then goes on in the background."""
POLL_SECONDS = 2
LEASE = timedelta(seconds=30)
MATCHES_PER_BATCH = 100
BATCHES_AT_ONCE = 3
"""Most of a batch's time is Postgres's, so the worker prepares others meanwhile."""
MATCHES_PER_ROUND = 100 * MATCHES_PER_BATCH

_JOB_NAME = "Deleting a player"
_LEASE = lease_statement(ErasureRow.player_id, ErasureRow.leased_until, func.now() + LEASE)
_QUEUE = insert(ErasureRow).values(player_id=PLAYER_ID).on_conflict_do_nothing()
_RENAME = update(PlayerRow).filter_by(id=PLAYER_ID).values(name=DELETED_NAME)


def queue_erasure(session: Session, player_id: str) -> None:
    """Have the player deleted by any running node, once the session commits."""
    session.connection().execute(_QUEUE.values(leased_until=func.now()), {"player": player_id})


class Eraser:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        matches: MatchService,
        installed: Installed,
        services: Services,
        tokens: TokenCache,
    ) -> None:
        self._database, self._catalogue, self._matches = database, catalogue, matches
        self._erasures = [feature.erasure for feature in installed.features]
        self._services, self._tokens = services, tokens
        leased_job = [_QUEUE.values(leased_until=func.now() + LEASE)]
        self._signing_out = Cleanup(
            services, leased_job, *(each.sign_out for each in self._erasures)
        )
        self._release = Cleanup(services, *(each.release for each in self._erasures))
        # All of a worker's deletions share it, so they leave most connections to other requests.
        self._batches = Pool(min(BATCHES_AT_ONCE, max(database.pool_size // 3, 1)))
        self._outliving_requests = Pool(1)
        """One deletion may go on without a pause when its request returns. Others queue again."""
        self.loop = LeaseLoop(
            _JOB_NAME, self._claim, self._resume, concurrency=1, poll_seconds=POLL_SECONDS
        )

    def erase(self, player_id: str) -> None:
        """Sign the player out, queue and begin the rest of the deletion, and wait a short time."""
        with self._database.transaction() as session:
            if not self._sign_out(session, player_id):
                return
        # The job is committed, so if this fails, some worker will finish it.
        if self._outliving_requests.full():
            run_job(_JOB_NAME, partial(self._work, seconds=REQUEST_SECONDS), player_id)
        else:
            work = partial(run_job, _JOB_NAME, self._work, player_id)
            self._outliving_requests.spawn(copy_context().run, work).join(REQUEST_SECONDS)

    def _claim(self, most: int) -> list[str]:
        leased = self._database.run(_LEASE.returning(ErasureRow.player_id), {"most": most})
        return [row.player_id for row in leased]

    def _resume(self, player_id: str) -> None:
        with self._database.transaction() as session:
            self._sign_out(session, player_id)  # A queued player may not be signed out yet.
        self._work(player_id)

    def _sign_out(self, session: Session, player_id: str) -> bool:
        """Remove the player's name and credentials, and queue the rest under this worker's lease.

        False if the player no longer exists.
        """
        lock_players(session, [player_id])
        # Renaming comes first, because it locks the row against a concurrent sign-in.
        if not session.connection().execute(_RENAME, {"player": player_id}).rowcount:
            return False
        self._signing_out.run(session, player_id)
        self._tokens.player_changed(session, player_id)
        return True

    def _work(self, player_id: str, seconds: float = LEASE.total_seconds() / 2) -> None:
        """Work until the player is gone, or until the time is up, and then give up the lease."""
        until = time.monotonic() + seconds
        player = Person(player_id, DELETED_NAME, "")
        with self._database.reading() as session:
            playing, others = queries.matches_of(session, player_id, MATCHES_PER_ROUND)
        self._remove_from_matches(player, playing, others, until)
        while time.monotonic() < until:
            with self._database.transaction() as session:
                # The lock stops anyone seating or inviting them between this check and the delete.
                lock_players(session, [player_id])
                playing, others = queries.matches_of(session, player_id, MATCHES_PER_ROUND)
                if not (playing or others):
                    others = self._matches_holding_data(session, player_id)
                if not (playing or others) and self._release.run(session, player_id):
                    queries.delete_player(session, player_id)
                    return
            self._remove_from_matches(player, playing, others, until)
        job = update(ErasureRow).filter_by(player_id=player_id)
        self._database.run(job.values(leased_until=func.now()))
        self.loop.poll_in(0)

    def _matches_holding_data(self, session: Session, player_id: str) -> list[str]:
        """These may be matches of which the player is no longer a member."""
        finders = [each.find_matches for each in self._erasures]
        found = self._call(finders, session, player_id, MATCHES_PER_ROUND)
        return sorted(set().union(*found))

    def _remove_from_matches(
        self, player: Person, playing: Sequence[str], others: Sequence[str], until: float
    ) -> None:
        failures: list[Exception] = []

        def remove_batch(start: int) -> None:
            try:
                if not failures and time.monotonic() < until:
                    self._remove_batch(player, others[start : start + MATCHES_PER_BATCH], until)
            except Exception as failure:
                failures.append(failure)

        batches = self._batches.map_async(remove_batch, range(0, len(others), MATCHES_PER_BATCH))
        try:
            # A single batch is over so soon that the features' rows can wait for the last commit.
            if playing or len(others) > MATCHES_PER_BATCH:
                self._take_out_of_play(player, playing, until)
        finally:
            batches.get()
        if failures:
            raise failures[0]

    def _take_out_of_play(self, player: Person, playing: Sequence[str], until: float) -> None:
        """Remove whatever could seat them again, and then leave the matches where others wait."""
        with self._database.transaction() as session:
            lock_players(session, [player.id])
            self._release.run(session, player.id)
        for start in range(0, len(playing), MATCHES_PER_BATCH):
            batch = playing[start : start + MATCHES_PER_BATCH]
            for match_id in batch:
                if time.monotonic() > until:
                    return
                self._withdraw(player, match_id)
            self._remove_batch(player, batch, until)  # Most have now ended.

    def _withdraw(self, player: Person, match_id: str) -> None:
        # If the game's plugin can't run, the player can't resign. The match's clocks will end it.
        with suppress(Refusal):
            self._matches.change(match_id, partial(withdraw, self._catalogue, player))

    def _remove_batch(self, player: Person, match_ids: Sequence[str], until: float) -> None:
        """Ended matches are done together in one commit."""
        with self._database.transaction() as session:
            if ended := queries.lock_ended(session, match_ids):
                shared = self._erase_words(session, player, ended)
                # This comes first, because the step rewrites the row of each member who remains.
                queries.drop_membership(session, player.id, shared)
                unreadable = self._matches.change_ended(session, shared, partial(anonymise, player))
                for match_id in unreadable:
                    queries.anonymise_as_text(session, player.id, match_id)
        for match_id in sorted({*match_ids} - {*ended}):
            if time.monotonic() < until:
                self._remove_from_open_match(player, match_id)

    def _remove_from_open_match(self, player: Person, match_id: str) -> None:
        self._withdraw(player, match_id)
        with self._database.transaction() as session:
            queries.lock_match(session, match_id)
            if not self._erase_words(session, player, [match_id]):
                return
        try:
            # `timed` leaves an overdue deadline for later, since applying it needs the plugin.
            self._matches.change(match_id, partial(anonymise, player), timed=True)
        except UnreadableMatch:
            with self._database.transaction() as session:
                queries.anonymise_as_text(session, player.id, match_id)
                queries.drop_membership(session, player.id, [match_id])
        except Missing:
            pass  # The match was pruned just now.

    def _erase_words(self, session: Session, player: Person, match_ids: Sequence[str]) -> list[str]:
        """Remove what the player wrote in these locked matches, and return those that are kept.

        A match that they played alone is deleted whole, because its options and moves are theirs.
        """
        if alone := queries.played_alone(session, player.id, match_ids):
            delete_matches(session, alone)
        shared = sorted({*match_ids} - {*alone})
        self._call([each.erase_in_matches for each in self._erasures], session, player.id, shared)
        return shared

    def _call(
        self, functions: Sequence[Callable[..., Any] | None], *arguments: object
    ) -> list[Any]:
        return [self._services.bind(function)(*arguments) for function in functions if function]


def run_eraser(eraser: Eraser) -> None:
    eraser.loop.run()
