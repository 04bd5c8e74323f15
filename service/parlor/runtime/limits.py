"""Rate limits and budgets. Each is a bucket that holds `burst` units and refills at a steady rate.

A bucket is stored as one number: the time at which it will be full again.
"""

import time
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import text

from parlor.errors import TooManyRequests
from parlor.runtime.shared_table import SharedTable
from parlor.sdk.wire import pack
from parlor.settings import Settings
from parlor.store.database import Database

_REQUEST_BURST_SECONDS = 3

# It counts one try for each caller, and gives those that are refused, with their waits.
_TAKE = text("""
WITH clock AS (SELECT CAST(extract(epoch FROM now()) AS float8) AS now),
wanted AS (
    SELECT who, :throttle || ':' || who AS key
    FROM json_array_elements_text(CAST(:callers AS json)) who
), taken AS (
    INSERT INTO throttles AS t SELECT key, now + :seconds FROM clock, wanted
    ON CONFLICT (key) DO UPDATE
    SET clear_at = greatest(t.clear_at + :seconds, excluded.clear_at)
    WHERE t.clear_at <= excluded.clear_at - :seconds + :slack RETURNING key
)
SELECT who, coalesce(
    (SELECT clear_at - now - :slack FROM throttles WHERE key = wanted.key), :seconds)
FROM clock, wanted WHERE key NOT IN (SELECT key FROM taken)
""")


@dataclass(frozen=True)
class Throttle:
    """A limit on something seldom done. It is kept in Postgres, so it holds across all nodes."""

    name: str
    burst: int
    seconds: float
    """How long one try takes to come back."""


@dataclass(frozen=True)
class Budget:
    """What one player may cost a node. It is kept in memory, so charging it is nearly free.

    The player's address is charged too, and has the budgets of several players between them all.
    """

    name: str
    burst: float
    seconds: float
    """How long one unit takes to come back."""


WRITES = Budget("changes", burst=50_000, seconds=1)
NEW_MATCHES = Budget("new matches", burst=300, seconds=120)
SEARCH_CPU = Budget("seconds of searching", burst=5, seconds=10)
TIMED_STEPS = Budget("timed steps", burst=100_000, seconds=0.5)
TIMED_STEP_PACE = Budget("timed steps in a short time", burst=500, seconds=0.02)
BOT_CPU = Budget("seconds of bots' thinking", burst=30, seconds=4)


class RateLimiter:
    def __init__(self, settings: Settings, database: Database) -> None:
        self._on = settings.rate_limits == "on"
        self._database = database
        self._request_seconds = 1 / settings.requests_per_second
        self._scale = settings.budget_scale
        self._players_per_address = settings.players_per_address
        self._buckets = SharedTable()
        self._addresses = SharedTable()
        """By player: a hash of the address of their latest request. It is positive, because the
        table takes the smallest value to mean a free slot."""

    def request(self, who: str) -> None:
        """Count a request against this node's rate limit for a player, an app or an address."""
        if not self._on:
            return
        slot, now = self._buckets.slot(who), time.monotonic()
        full_at = max(self._buckets.values[slot], now) + self._request_seconds
        if full_at > now + _REQUEST_BURST_SECONDS:
            raise TooManyRequests("rate_limited", "Too many requests. Slow down.")
        self._buckets.values[slot] = full_at

    def player_request(self, player_id: str, address: str, is_write: bool) -> None:
        """Note the player's address, for their budgets, and count a request that may write."""
        if self._on:
            self._addresses.values[self._addresses.slot(player_id)] = abs(hash(address))
            if is_write:
                self.spend(WRITES, player_id)

    def spend(self, budget: Budget, who: str, units: float = 1) -> None:
        """Charge the budget, or refuse if it is used up. `who` is a player's id, or an address."""
        if wait := self.charge(budget, who, units, on_credit=False):
            detail = f"Too many {budget.name}. Try again later."
            raise TooManyRequests("rate_limited", detail, retry_after=wait)

    def charge(self, budget: Budget, who: str, units: float, on_credit: bool = True) -> float:
        """Charge for work that is already done. Returns the seconds until any debt is paid off.

        Without `on_credit`, a charge that would leave a debt is not made.
        """
        if not self._on:
            return 0
        buckets, now = self._buckets, time.monotonic()
        seconds = units * budget.seconds / self._scale
        own = shared = buckets.slot((budget.name, who))
        own_full_at = shared_full_at = max(buckets.values[own], now) + seconds
        if address := self._addresses.values[self._addresses.slot(who)]:
            shared = buckets.slot((budget.name, address))
            shared_full_at = max(buckets.values[shared], now) + seconds / self._players_per_address
        debt = max(own_full_at, shared_full_at) - now - budget.burst * budget.seconds
        if on_credit or debt <= 0:
            buckets.values[own], buckets.values[shared] = own_full_at, shared_full_at
        return max(debt, 0)

    def charge_timed_steps(self, player_ids: Collection[str], steps: int, cpu: float) -> float:
        """How long their match must now wait. It goes on as long as any of them can pay."""
        costs = ((TIMED_STEPS, steps), (TIMED_STEP_PACE, steps), (BOT_CPU, cpu))
        waits = [max(self.charge(b, player, units) for b, units in costs) for player in player_ids]
        return min(waits, default=0)

    def throttle(self, throttle: Throttle, who: str) -> None:
        """Call it outside any transaction, since a try that is later refused must count too."""
        for wait in self._take(throttle, [who]).values():
            detail = f"Too many {throttle.name}. Try again later."
            raise TooManyRequests("rate_limited", detail, retry_after=max(wait, 1))

    def throttle_many(self, throttle: Throttle, tries: Counter[str]) -> Counter[str]:
        """How many of each one's tries are allowed. It takes as many queries as the most tries."""
        allowed: Counter[str] = Counter()
        while asking := tries - allowed:
            refused = self._take(throttle, asking)
            allowed.update(asking.keys() - refused.keys())
            tries = Counter({who: tries[who] for who in asking if who not in refused})
        return allowed

    def _take(self, throttle: Throttle, callers: Collection[str]) -> dict[str, float]:
        """Their rows are locked in order, so that two of these statements can't deadlock."""
        if not self._on:
            return {}
        slack = (throttle.burst - 1) * throttle.seconds
        bucket = {"throttle": throttle.name, "seconds": throttle.seconds, "slack": slack}
        refused = self._database.run(_TAKE, bucket | {"callers": pack(sorted(callers)).decode()})
        return {row[0]: row[1] for row in refused}
