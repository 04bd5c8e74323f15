"""A finished match as it stood at an earlier version, found by playing it again."""

import time
from collections.abc import Callable, Iterator
from itertools import chain, islice, tee
from typing import NamedTuple

from cachetools import LRUCache
from msgspec.structs import replace

from parlor.engine.repository import MatchRepository
from parlor.matches.catalogue import Catalogue
from parlor.matches.plugin_calls import plugin_errors
from parlor.matches.record import Match
from parlor.matches.replay import Replay, ReplayStep, replay_of, require_replay, step_of
from parlor.matches.verify import Discrepancy, rerun
from parlor.sdk import Illegal, NotNow
from parlor.sdk.position import AnyPosition
from parlor.sdk.wire import pack, unpack

SEGMENT_STEPS = 2000
CACHED_STEPS = 20_000
SLICE_SECONDS = 0.002


class Past(NamedTuple):
    """What a match had at one version."""

    position: AnyPosition | None
    last_event_id: int
    at: float


Pace = Callable[[Iterator[list[Past]]], Iterator[list[Past]]]
"""Passes the slices of a rerun through, and lets the worker serve others between them."""


class MatchHistory:
    """Results are cached in segments, so that stepping through a replay seldom plays it again."""

    def __init__(self, repository: MatchRepository, catalogue: Catalogue) -> None:
        self._repository = repository
        self._catalogue = catalogue
        self._segments: LRUCache[tuple[str, float, int], list[Past]] = LRUCache(CACHED_STEPS, len)

    def at_version(self, match: Match, version: int, pace: Pace) -> Match:
        require_replay(match)
        if version > match.version:
            raise Illegal("no_such_version", f"The match's last version is {match.version}.")
        if version == match.version:
            return match
        number, place = divmod(version - 1, SEGMENT_STEPS)
        # The finishing time tells this match from another ending of it that a restore has undone.
        key = (match.id, match.active_at, number)
        segment = self._segments.get(key, [])
        if len(segment) <= place:
            rerun = chain.from_iterable(pace(_in_slices(self._rerun(match))))
            segment = list(islice(rerun, number * SEGMENT_STEPS, (number + 1) * SEGMENT_STEPS))
            self._segments[key] = segment
        position, last_event_id, at = segment[place]
        then = replace(match, version=version, side_steps=0, last_event_id=last_event_id, at=at)
        if position and position.result:
            return replace(then, position=position)  # The match may have been voided since.
        status = "playing" if position else "waiting"
        return replace(then, status=status, position=position, active_at=at, final_views=())

    def _rerun(self, match: Match) -> Iterator[Past]:
        game, entries = (
            self._catalogue[match.game],
            chain.from_iterable(self._repository.pages(match)),
        )
        # `rerun` takes a replay as a client would have downloaded it, hence the trip through JSON.
        steps, copies = tee(unpack(pack(step_of(entry, None)), ReplayStep) for entry in entries)
        replay = replace(unpack(pack(replay_of(match, (), None)), Replay), steps=copies)
        positions = rerun(replay, game)
        for step in steps:
            with plugin_errors(game, match.id, "replay"):
                try:
                    position = next(positions)
                except Discrepancy as discrepancy:
                    raise NotNow("edition_differs", str(discrepancy)) from None
            yield Past(position, step.events[-1].id, step.at.timestamp())


def _in_slices(rerun: Iterator[Past]) -> Iterator[list[Past]]:
    done: list[Past] = []
    ends = time.perf_counter() + SLICE_SECONDS
    for past in rerun:
        done.append(past)
        if time.perf_counter() > ends:
            yield done
            done, ends = [], time.perf_counter() + SLICE_SECONDS
    yield done
