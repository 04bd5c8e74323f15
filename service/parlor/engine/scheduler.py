"""Taking timed steps when they come due.

Every worker runs a scheduler. A short lease on the match's row shares the work between them, and
the compare-and-swap makes each step happen once even if a lease runs out.
"""

import logging
from collections.abc import Callable, Collection
from functools import partial

from parlor import timestamps
from parlor.engine.feeds import Feeds
from parlor.engine.game_processes import GameProcesses
from parlor.engine.leases import LeaseLoop
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.errors import GameFailed, Unavailable
from parlor.matches import bots, play, timed_steps
from parlor.matches.bots import BotDecision
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.matches.serialization import decode
from parlor.sdk.game import AnyGame
from parlor.sdk.wire import pack
from parlor.store import due_matches
from parlor.store.database import Database

log = logging.getLogger(__name__)

POLL_SECONDS = 0.5
"""A worker knows the deadlines that it set. This bounds how late one fires if that worker dies."""
SLICE_SECONDS = 0.02
"""How long one match may go on taking steps before it goes to the back of the queue."""
BUSY_SECONDS = 0.25
"""A match counts as busy if one of its bots is due again within this time."""
LONGEST_RETRY_SECONDS = 300

Charge = Callable[[Collection[str], int, float], float]
"""Charges players for timed steps and bots' CPU seconds, and gives how long they must wait."""


class Scheduler:
    """Busy matches have a small loop of their own, so fast bots can't delay anyone's deadline."""

    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        repository: MatchRepository,
        feeds: Feeds,
        matches: MatchService,
        charge: Charge,
    ) -> None:
        self._database, self._catalogue, self._repository = database, catalogue, repository
        self._feeds, self._matches, self._charge = feeds, matches, charge
        self._bot_processes = GameProcesses(catalogue, size=2)
        self._in_progress: set[str] = set()
        self.loops: dict[bool, LeaseLoop[str]] = {
            busy: LeaseLoop(
                "A timed step",
                partial(self._claim, busy),
                self._run_match,
                concurrency=2 if busy else 64,
                poll_seconds=2 * POLL_SECONDS if busy else POLL_SECONDS,
            )
            for busy in (False, True)
        }
        matches.watchers.append(self._on_step)

    def _claim(self, busy: bool, most: int) -> list[str]:
        games, now = list(self._catalogue.games), timestamps.now()
        claimed, next_due = due_matches.claim(self._database, games, busy, most, now)
        self._poll_by(next_due, busy)
        return claimed

    def _on_step(self, change: Change) -> None:
        match = change.match
        if timed_steps.has_clock(match) and match.id not in self._in_progress:
            self._poll_by(timed_steps.next_due(match), busy=False)

    def _poll_by(self, due: float | None, busy: bool) -> None:
        if due is not None:
            self.loops[busy].poll_in(due - timestamps.now())

    def _run_match(self, match_id: str) -> None:
        if match_id in self._in_progress:  # Its bot is still thinking, and the lease has run out.
            return
        self._in_progress.add(match_id)
        try:
            match, due, busy = self._take_steps(match_id)
        finally:
            self._in_progress.discard(match_id)
        due_matches.release(self._database, match_id, match.version, due, busy)
        self._poll_by(due, busy)

    def _take_steps(self, match_id: str) -> tuple[Match, float | None, bool]:
        """The match after its slice of time, when it is next due, and whether it is busy."""
        match = self._feeds.cached(match_id) or self._repository.load(match_id)
        game, slice_ends = self._catalogue[match.game], timestamps.now() + SLICE_SECONDS
        while True:
            players, cpu_used = _payers(match), [0.0]
            try:
                decision = self._ask_bots(match, cpu_used.append)
                next_step = partial(_next_step, game, decision)
                snapshot = self._matches.change(match_id, next_step, timed=True)
            except Unavailable as error:
                if error.code != "game_unavailable":
                    raise
                return match, _retry_unreadable(match), False
            match, now = snapshot.match, timestamps.now()
            due = timed_steps.next_due(match)
            if (
                decision
                and not snapshot.entry
                and bots.all_passed(match, decision, decision.asked_at)
            ):
                due = timed_steps.next_due(match, bots_asked_at=decision.asked_at)
            wait = self._charge(players, bool(snapshot.entry), sum(cpu_used))
            if due is None or wait or not due <= now < slice_ends:
                break
        if due is None:
            return match, None, False
        for_a_bot = match.position and due in match.position.bots_ready
        return match, max(due, now + wait), bool(for_a_bot and due < now + BUSY_SECONDS)

    def _ask_bots(self, match: Match, charge: Callable[[float], object]) -> BotDecision | None:
        now = max(timestamps.now(), match.at)
        if not timed_steps.has_bots_due(match, now):
            return None
        play.position_of(match)  # Raises if this node's plugin can't read the state.
        try:
            return self._bot_processes.call(charge, _decide, match.game, pack(match), now)
        except GameFailed:
            return bots.without_asking(match, now)


def _decide(catalogue: Catalogue, game: AnyGame, record: bytes, now: float) -> BotDecision:
    """This runs in a child process."""
    return bots.decide(decode(record, catalogue), game, now)


def _next_step(
    game: AnyGame, decision: BotDecision | None, match: Match, now: float
) -> Change | None:
    return timed_steps.next_step(match, game, decision, now)


def _payers(match: Match) -> Collection[str]:
    """Whose budgets pay for the match's timed steps: its players, or the host who watches bots."""
    return match.people_still_playing.values() or match.player_ids


def _retry_unreadable(match: Match) -> float:
    """Another node's plugin may read it. Waiting for as long as it is late doubles each wait."""
    log.warning("Match %s must wait for a plugin that can read it", match.id)
    now = timestamps.now()
    late = max(now - (timed_steps.next_due(match) or now), due_matches.LEASE_SECONDS)
    return now + min(late, LONGEST_RETRY_SECONDS)
