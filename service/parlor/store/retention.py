"""Deleting matches that ended long ago."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import text

from parlor.store.database import Database

PAGE = 500
"""Matches looked at in one statement."""
MOST_STEPS = 10_000
"""Steps deleted in one transaction, unless a single match has more."""

_EXPIRED = "status IN ('finished', 'cancelled') AND stepped_at < now() - :days * interval '1 day'"

_PAGE = text(f"""
SELECT id, version, {_EXPIRED} FROM matches WHERE id > :after ORDER BY id LIMIT {PAGE}
""")

_DELETE = text(f"""
WITH gone AS (
    DELETE FROM matches WHERE id = ANY(:ids) AND {_EXPIRED} RETURNING id, version
), unlogged AS (
    DELETE FROM steps WHERE match_id = ANY(ARRAY(SELECT id FROM gone))
)
SELECT count(*), coalesce(sum(version), 0) FROM gone
""")


@dataclass(frozen=True)
class Pruned:
    matches: int = 0
    steps: int = 0


def prune(database: Database, days: int, dry_run: bool) -> Pruned:
    """A match and its steps go in one commit, so it is safe to interrupt."""
    total = Pruned()
    for batch in _batches(database, days):
        matches, steps = len(batch), sum(batch.values())
        if not dry_run:
            [(matches, steps)] = database.run(_DELETE, {"ids": list(batch), "days": days})
        total = Pruned(total.matches + matches, total.steps + steps)
    return total


def _batches(database: Database, days: int) -> Iterator[dict[str, int]]:
    """Expired matches, each with its count of steps. An index for this would tax every move."""
    after = ""
    while page := database.run(_PAGE, {"after": after, "days": days}):
        batch: dict[str, int] = {}
        for match_id, steps in [(row[0], row[1]) for row in page if row[2]]:
            if batch and sum(batch.values()) + steps > MOST_STEPS:
                yield batch
                batch = {}
            batch[match_id] = steps
        if batch:
            yield batch
        after = page[-1][0]
