"""Sending due deliveries, and scheduling retries.

A worker leases a whole endpoint and sends it one batch. So however many nodes there are, a receiver
gets at most one batch of requests at once, and one that hangs uses just one of a worker's slots.
"""

import random
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Generic, TypeVar

from msgspec import to_builtins
from sqlalchemy import (
    Boolean,
    Interval,
    Text,
    Update,
    bindparam,
    case,
    column,
    func,
    literal_column,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.leases import LeaseLoop, lease_statement
from parlor.features.outbox.models import PENDING, DeliveryBase, EndpointBase
from parlor.features.outbox.schemas import Attempt
from parlor.features.outbox.sending import LOOK_UP_SECONDS, REQUEST_SECONDS
from parlor.store.database import Database

Endpoint = TypeVar("Endpoint", bound=EndpointBase)
Delivery = TypeVar("Delivery", bound=DeliveryBase)

POLL_SECONDS = 0.5
"""The dispatcher polls, because a pub/sub message for each notice would slow every move."""
ENDPOINTS_AT_ONCE = 64
LEASE = timedelta(seconds=LOOK_UP_SECONDS + REQUEST_SECONDS + 15)
"""The slowest possible batch, and time to record it."""
SECONDS_AFTER_FAILED_BATCH = 1
RETRY_SECONDS = (2, 10, 60, 300, 1800, 2 * 3600, 5 * 3600, 10 * 3600, 10 * 3600)
MAX_ATTEMPTS_LOGGED = 20


@dataclass(frozen=True)
class SendResult:
    """What came of sending one delivery: an HTTP status, or else the code of a `NoAnswer`."""

    status: int | None = None
    error: str | None = None
    retry_after: float | None = None
    """The seconds for which the receiver asked to be sent nothing."""
    endpoint_gone: bool = False
    postpone: float | None = None
    """The least wait before this delivery is tried again. The endpoint's others don't wait."""
    give_up: bool = False
    """Trying this delivery again would not help."""

    @property
    def succeeded(self) -> bool:
        return self.status is not None and 200 <= self.status < 300

    @property
    def is_endpoints_fault(self) -> bool:
        return not (self.succeeded or self.give_up or self.postpone)


class Dispatcher(ABC, Generic[Endpoint, Delivery]):
    """A subclass says how to send. Run its `loop` as a job."""

    batch_size = 16

    def __init__(
        self, database: Database, endpoints: type[Endpoint], deliveries: type[Delivery]
    ) -> None:
        self._database, self._endpoints = database, endpoints
        first_due = select(func.min(deliveries.due_at)).where(
            PENDING, deliveries.endpoint_id == endpoints.id
        )
        self._lease = lease_statement(
            endpoints.id,
            endpoints.free_at,
            func.now() + LEASE,
            endpoints.disabled_at.is_(None),
            first_due.scalar_subquery() <= func.now(),
        ).returning(endpoints)
        due = select(deliveries).filter_by(endpoint_id=bindparam("endpoint"))
        due = due.where(PENDING, deliveries.due_at <= func.now()).order_by(deliveries.due_at)
        # The limit is written out, not bound, so that Postgres can keep one plan.
        self._due = due.limit(literal_column(str(self.batch_size)))
        self._record_batch = _recording_statement(endpoints, deliveries)
        self.loop = LeaseLoop(
            type(self).__name__,
            self._claim,
            self._send_batch,
            concurrency=ENDPOINTS_AT_ONCE,
            poll_seconds=POLL_SECONDS,
        )

    @abstractmethod
    def send(self, endpoint: Endpoint, deliveries: Sequence[Delivery]) -> list[SendResult]:
        """Send them concurrently, so that the batch ends within the lease."""

    def _claim(self, most: int) -> list[Endpoint]:
        leased = self._database.run(self._lease, {"most": most})
        return [self._endpoints(**row._asdict()) for row in leased]

    def _send_batch(self, endpoint: Endpoint) -> None:
        """If this fails, the lease runs out and the same deliveries are sent again."""
        with self._database.reading() as session:
            deliveries = session.scalars(self._due, {"endpoint": endpoint.id}).all()
        sent_at = timestamps.to_datetime(timestamps.now())
        outcomes = self.send(endpoint, deliveries)
        attempts = [
            delivery.key
            | _delivery_after(delivery, outcome, Attempt(sent_at, outcome.status, outcome.error))
            for delivery, outcome in zip(deliveries, outcomes, strict=True)
        ]
        lease = {"endpoint": endpoint.id, "leased_until": endpoint.free_at}
        self._database.run(
            self._record_batch, lease | _endpoint_after(outcomes) | {"tried": attempts}
        )
        self.loop.poll_in(0)


def end_pause(session: Session, endpoint: EndpointBase) -> None:
    """End a pause that the receiver asked for. A nearer `free_at` may be a lease, and is left."""
    table = type(endpoint)
    paused = update(table).filter_by(id=endpoint.id).where(table.free_at > func.now() + LEASE)
    session.execute(paused.values(free_at=func.now()))


def _endpoint_after(outcomes: Sequence[SendResult]) -> dict[str, object]:
    failing = any(each.is_endpoints_fault for each in outcomes)
    working = any(each.succeeded for each in outcomes)
    pause: float = SECONDS_AFTER_FAILED_BATCH if failing and not working else 0
    pause = max([pause, *map(_requested_wait, outcomes)])
    is_gone = any(each.endpoint_gone for each in outcomes)
    return {"pause": timedelta(seconds=pause), "is_gone": is_gone}


def _recording_statement(endpoints: type[EndpointBase], deliveries: type[DeliveryBase]) -> Update:
    """It ends the endpoint's lease, unless another worker has it by now, and logs the attempts.

    `tried` has a row for each delivery: its key, and what `_delivery_after` gives.
    """
    release = (
        update(endpoints)
        .filter_by(id=bindparam("endpoint"), free_at=bindparam("leased_until"))
        .values(
            free_at=func.now() + bindparam("pause", type_=Interval),
            disabled_at=case(
                (bindparam("is_gone", type_=Boolean), func.now()), else_=endpoints.disabled_at
            ),
        )
    )
    tried, is_tried = deliveries.listed_in(
        "tried", column("logged", JSONB), column("final_status", Text), column("wait", Interval)
    )
    return (
        update(deliveries)
        .where(is_tried)
        .values(
            attempts=tried.c.logged,
            status=func.coalesce(tried.c.final_status, deliveries.status),
            due_at=func.coalesce(func.now() + tried.c.wait, deliveries.due_at),
        )
        .add_cte(release.cte())
    )


def _delivery_after(
    delivery: DeliveryBase, outcome: SendResult, attempt: Attempt
) -> dict[str, object]:
    """A delivery either gets its final status, or waits to be tried again."""
    logged = [*delivery.attempts, to_builtins(attempt)][-MAX_ATTEMPTS_LOGGED:]
    if outcome.succeeded or outcome.give_up or len(delivery.attempts) >= len(RETRY_SECONDS):
        status = "delivered" if outcome.succeeded else "failed"
        return {"logged": logged, "final_status": status, "wait": None}
    scheduled = RETRY_SECONDS[len(delivery.attempts)] * random.uniform(0.8, 1.2)
    postponed = min(outcome.postpone or 0, RETRY_SECONDS[-1])
    wait = max(scheduled, postponed, _requested_wait(outcome))
    return {"logged": logged, "final_status": None, "wait": f"{wait:f} seconds"}


def _requested_wait(outcome: SendResult) -> float:
    """`Retry-After` on a failure, up to the longest wait between retries."""
    return 0 if outcome.succeeded else min(outcome.retry_after or 0, RETRY_SECONDS[-1])
