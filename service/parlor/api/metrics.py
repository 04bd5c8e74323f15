"""Prometheus metrics. A scrape adds up all of a node's workers."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate

import gevent
from prometheus_client import CONTENT_TYPE_LATEST, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily
from prometheus_client.registry import Collector

from parlor.hall.update import Update
from parlor.node import Node
from parlor.tallies import Tallies

MEDIA_TYPE = CONTENT_TYPE_LATEST

_BOUNDS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 1.0, 5.0)
_BUCKETS = (*map(str, _BOUNDS), "+Inf")

_REQUESTS = Tallies("requests", len(_BUCKETS) + 1)
"""How many fell in each bucket, then their seconds in all."""
_STEPS = Tallies("steps", 1)
_STREAMS = Tallies("streams", 1)


def install(node: Node) -> None:
    def sample() -> None:
        while True:
            _STREAMS.row()[0] = len(node.lines)
            gevent.sleep(2)

    node.background.append(sample)
    node.hall.watchers.append(_count_step)


def count_request(operation: str, status: str, seconds: float) -> None:
    row = _REQUESTS.row(operation, status)
    row[bisect_left(_BOUNDS, seconds)] += 1
    row[-1] += seconds


def worker_ended(pid: int) -> None:
    """Its counts stand, but its streams have gone with it."""
    _STREAMS.forget(pid)


def exposition() -> bytes:
    return generate_latest(_Totals())


def _count_step(update: Update) -> None:
    if update.entry:
        _STEPS.row(update.match.game, update.entry.cause.kind)[0] += 1


class _Totals(Collector):
    def collect(self) -> Iterator[Metric]:
        requests = HistogramMetricFamily(
            "parlor_request_seconds",
            "Time to a response's headers.",
            labels=["operation", "status"],
        )
        for labels, (*counts, seconds) in _REQUESTS.totals().items():
            requests.add_metric(
                labels, list(zip(_BUCKETS, accumulate(counts), strict=True)), seconds
            )
        yield requests
        steps = CounterMetricFamily("parlor_steps", "Steps committed.", labels=["game", "kind"])
        for labels, (count,) in _STEPS.totals().items():
            steps.add_metric(labels, count)
        yield steps
        [streams] = _STREAMS.totals().get((), [0])
        yield GaugeMetricFamily("parlor_streams", "Open streams and long polls.", streams)
