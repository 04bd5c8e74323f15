"""Deleting matches that ended long ago."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlalchemy import TextClause, inspect, text

from parlor.store.database import Database

PAGE = 500
"""Matches looked at in one statement."""
MOST_STEPS = 10_000
"""Steps deleted in one transaction, unless a single match has more."""

_EXPIRED = "status IN ('finished', 'cancelled') AND stepped_at < now() - :days * interval '1 day'"

_PAGE = text(f"""
SELECT id, version, {_EXPIRED} FROM matches WHERE id > :after ORDER BY id LIMIT {PAGE}
""")

_GONE = f"DELETE FROM matches WHERE id = ANY(:ids) AND {_EXPIRED} RETURNING id, version"


@dataclass(frozen=True)
class Pruned:
    matches: int = 0
    steps: int = 0


def prune(database: Database, days: int, dry_run: bool) -> Pruned:
    """A match and its steps go in one commit, so it is safe to interrupt."""
    total, deletion = Pruned(), _deletion(database)
    for batch in _batches(database, days):
        matches, steps = len(batch), sum(batch.values())
        if not dry_run:
            [(matches, steps)] = database.run(deletion, {"ids": list(batch), "days": days})
        total = Pruned(total.matches + matches, total.steps + steps)
    return total


def _deletion(database: Database) -> TextClause:
    """A table whose key starts with `match_id`, as that of the steps does, is part of a match."""
    quote = database.engine.dialect.identifier_preparer.quote
    keys = inspect(database.engine).get_multi_pk_constraint().items()
    tables = [table for (_, table), key in keys if key["constrained_columns"][:1] == ["match_id"]]
    theirs = "match_id = ANY(ARRAY(SELECT id FROM gone))"
    parts = [f"part_{n} AS (DELETE FROM {quote(t)} WHERE {theirs})" for n, t in enumerate(tables)]
    counts = "SELECT count(*), coalesce(sum(version), 0) FROM gone"
    return text(f"WITH gone AS ({_GONE}), {', '.join(parts)} {counts}")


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
