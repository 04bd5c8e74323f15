"""Prometheus metrics. Each worker writes its own to a file, and a scrape adds up the node's."""

from functools import cache

import gevent
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector

from parlor.hall.update import Update
from parlor.node import Node

MEDIA_TYPE = CONTENT_TYPE_LATEST

_REQUESTS = Histogram(
    "parlor_request_seconds",
    "Time to a response's headers.",
    ["operation", "status"],
    buckets=(0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1, 5),
)
_STEPS = Counter("parlor_steps", "Steps committed.", ["game", "kind"])
_STREAMS = Gauge("parlor_streams", "Open streams and long polls.", multiprocess_mode="livesum")

request_timer = cache(_REQUESTS.labels)
_step_counter = cache(_STEPS.labels)


def install(node: Node) -> None:
    def sample() -> None:
        while True:
            _STREAMS.set(len(node.lines))
            gevent.sleep(2)

    node.background.append(sample)
    node.hall.watchers.append(_count_step)


def exposition() -> bytes:
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return generate_latest(registry)


def _count_step(update: Update) -> None:
    if update.entry:
        _step_counter(update.match.game, update.entry.cause.kind).inc()
