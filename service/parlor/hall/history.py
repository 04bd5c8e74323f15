"""A finished match as it stood at an earlier version, found by playing it again."""

from typing import NamedTuple

import gevent
from cachetools import LRUCache
from msgspec.structs import replace

from parlor.catalogue import Catalogue
from parlor.hall.archive import Archive
from parlor.matches.record import Match
from parlor.matches.replay import Replay, replay_of, result_of
from parlor.matches.verify import Discrepancy, rerun
from parlor.sdk import Illegal, NotNow
from parlor.sdk.referee import AnyPosition
from parlor.sdk.wire import pack, unpack

STEPS_KEPT = 20_000


class Moment(NamedTuple):
    position: AnyPosition | None
    last_event_id: int


class History:
    """Recent runs are kept, so that stepping through a replay runs it once."""

    def __init__(self, archive: Archive, catalogue: Catalogue) -> None:
        self._archive = archive
        self._catalogue = catalogue
        self._runs: LRUCache[str, list[Moment]] = LRUCache(
            STEPS_KEPT, lambda run: min(len(run), STEPS_KEPT)
        )

    def at_version(self, match: Match, version: int) -> Match:
        result_of(match)
        if version > match.version:
            raise Illegal("no_such_version", f"The match's last version is {match.version}.")
        if version == match.version:
            return match
        run = self._runs.get(match.id, [])
        if len(run) < version:
            run = self._runs[match.id] = self._run(match)
        position, last_event_id = run[version - 1]
        then = replace(match, version=version, last_event_id=last_event_id)
        if position and position.result:
            return then
        status = "playing" if position else "waiting"
        return replace(then, status=status, position=position, final_views=())

    def _run(self, match: Match) -> list[Moment]:
        entries = self._archive.entries(match, 0, None)
        replay = unpack(pack(replay_of(match, entries, None)), Replay)
        run = []
        try:
            positions = rerun(replay, self._catalogue[match.game])
            for entry, position in zip(entries, positions, strict=True):
                run.append(Moment(position, entry.events[-1].id))
                if len(run) % 50 == 0:
                    gevent.sleep(0.0001)  # Let the worker's streams and moves through.
        except Discrepancy as discrepancy:
            raise NotNow("edition_differs", str(discrepancy)) from None
        return run
