"""The columns that the dispatcher needs. A feature subclasses both, with tables of its own."""

from datetime import datetime
from typing import Any

from sqlalchemy import (
    BigInteger,
    ColumnClause,
    ColumnElement,
    TableValuedAlias,
    and_,
    bindparam,
    column,
    func,
    inspect,
    text,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Mapped, mapped_column

from parlor.store.models import Base, Created, PrimaryKey

# Written out, not bound, so that a prepared statement can still use a partial index.
PENDING = text("status = 'pending'")


class EndpointBase(Base):
    """A place that notices are delivered to."""

    __abstract__ = True

    id: Mapped[PrimaryKey]
    free_at: Mapped[Created]
    """Nothing is sent before this: a worker has leased the endpoint, or it is being left alone."""
    disabled_at: Mapped[datetime | None]
    """Set when the endpoint answers that it is gone, or its app turns it off. Nothing is sent."""


class DeliveryBase(Base):
    """One notice for one endpoint. Write it in the notice's own commit, so that none is lost.

    It has no foreign key, so that deleting an endpoint can neither delay a move nor fail it. Give
    the table an index on the endpoint and `due_at`, where `PENDING`.
    """

    __abstract__ = True

    endpoint_id: Mapped[str] = mapped_column(primary_key=True, sort_order=-1)
    notice_id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)
    player_id: Mapped[str | None]
    type: Mapped[str]
    data: Mapped[dict[str, Any]]
    status: Mapped[str] = mapped_column(server_default="pending")
    due_at: Mapped[Created]
    attempts: Mapped[list[dict[str, Any]]] = mapped_column(JSONB, server_default="[]")
    created_at: Mapped[Created] = mapped_column(index=True)

    @property
    def id(self) -> str:
        return f"{self.endpoint_id}_{self.notice_id}"

    @property
    def key(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._key_names()}

    @classmethod
    def listed_in(
        cls, parameter: str, *more: ColumnClause[Any]
    ) -> tuple[TableValuedAlias, ColumnElement[bool]]:
        """A parameter's list of `key`s as rows, and the condition that joins them to this table.

        Each item may have `more` columns. The statement's text is the same for any number of items,
        so Postgres can keep its plan.
        """
        key = {name: getattr(cls, name) for name in cls._key_names()}
        columns = [column(name, each.type) for name, each in key.items()]
        items = func.jsonb_to_recordset(bindparam(parameter, type_=JSONB))
        rows = items.table_valued(*columns, *more).render_derived(with_types=True)
        return rows, and_(*(each == rows.c[name] for name, each in key.items()))

    @classmethod
    def _key_names(cls) -> list[str]:
        """The attributes of the primary key, to which a subclass may add."""
        mapper = inspect(cls)
        return [mapper.get_property_by_column(each).key for each in mapper.primary_key]
