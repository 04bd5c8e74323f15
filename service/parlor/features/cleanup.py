"""Running what the features declare for a player who is deleted or banned."""

from collections.abc import Callable, Iterable
from itertools import chain

from sqlalchemy import ColumnElement, Select, UpdateBase, and_, func, select, true
from sqlalchemy.orm import Session

from parlor.runtime.services import Services
from parlor.store.expiry import unlocked_deletion
from parlor.store.models import Base

ROWS_PER_TRY = 10_000
"""In each table, so that even the longest history can't make a try reach the statement timeout."""

CleanupPart = UpdateBase | Select[bool] | Callable[..., bool | None]
"""One of three things. It may be run again after a failure, or until nothing is left to do.

- An INSERT, UPDATE or DELETE, in which `PLAYER_ID` stands for the player.
- A `deletion_of_unlocked`, likewise.
- A function that takes `(session, player_id)`, and returns False if it must be called again.
"""


def deletion_of_unlocked(table: type[Base], *conditions: ColumnElement[bool]) -> Select[bool]:
    """Deletes matching rows that no other transaction has locked. Gives whether none is left."""
    deleted = unlocked_deletion(table, *conditions, most=ROWS_PER_TRY).returning(true()).cte()
    found = select(true()).select_from(table).where(*conditions).limit(ROWS_PER_TRY + 1).subquery()
    counts = [select(func.count()).select_from(rows).scalar_subquery() for rows in (deleted, found)]
    return select(counts[0] >= counts[1])


class Cleanup:
    """Calls the functions, and then sends all the statements to Postgres as one.

    So no statement sees what another one changes, and no two may change the same row.
    """

    def __init__(self, services: Services, *parts_by_feature: Iterable[CleanupPart]) -> None:
        self._services = services
        self._functions: list[Callable[..., bool | None]] = []
        writes, all_went = [], []
        for part in chain(*parts_by_feature):
            if isinstance(part, UpdateBase):
                writes.append(part.cte())
            elif isinstance(part, Select):
                all_went.append(part.scalar_subquery())
            else:
                self._functions.append(part)
        self._statement = select(and_(true(), *all_went)).add_cte(*writes)

    def run(self, session: Session, player_id: str) -> bool:
        """False if something is left for another try."""
        results = [self._services.bind(each)(session, player_id) for each in self._functions]
        results.append(session.connection().scalar(self._statement, {"player": player_id}))
        return False not in results
