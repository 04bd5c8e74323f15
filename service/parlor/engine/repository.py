"""Reading matches and their logs from Postgres. A read sees every step acknowledged before it."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from sqlalchemy import text
from sqlalchemy.orm import Session

from parlor.engine.snapshot import Snapshot
from parlor.errors import UnreadableMatch
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Entry
from parlor.matches.record import Match, no_such_match
from parlor.matches.serialization import decode, decode_without_state
from parlor.sdk.wire import pack, unpack
from parlor.store.batching import BatchedQuery
from parlor.store.database import Database
from parlor.store.idempotency import Key

PAGE_STEPS = 200
SHORT_READ_EVENTS = 50
"""A longer read of the log has a query of its own, and is charged to its caller's budget."""

# Each item is a match's id, and perhaps an idempotency key's owner and name. With no id, the match
# is the key's. One statement reads both, so a match that shows a step comes with that step's key.
_MATCHES_AND_KEYS = text("""
SELECT (SELECT record FROM matches WHERE id = coalesce(wanted ->> 0, k.match_id)),
       k.fingerprint, k.last_event_id
FROM json_array_elements(CAST(:wanted AS json)) WITH ORDINALITY AS w (wanted, place)
LEFT JOIN LATERAL (
    SELECT fingerprint, match_id, last_event_id FROM idempotency_keys
    WHERE owner = wanted ->> 1 AND key = wanted ->> 2 LIMIT 1) k ON true
ORDER BY place
""")

_LOCK = text("SELECT record FROM matches WHERE id = :id FOR NO KEY UPDATE")
_LOCK_MANY = text(
    "SELECT id, record FROM matches WHERE id = ANY(:ids) ORDER BY id FOR NO KEY UPDATE"
)

# Each item is a match's id, the event ids to read after and up to, and the most steps to read.
_ENTRIES = text("""
SELECT (SELECT '[' || string_agg(entry, ',' ORDER BY last_event_id) || ']' FROM (
    SELECT entry, last_event_id FROM steps
    WHERE match_id = wanted ->> 0 AND last_event_id > CAST(wanted ->> 1 AS bigint)
          AND last_event_id <= CAST(wanted ->> 2 AS int)
    ORDER BY last_event_id LIMIT CAST(wanted ->> 3 AS int)) page)
FROM json_array_elements(CAST(:wanted AS json)) WITH ORDINALITY AS w (wanted, place)
ORDER BY place
""")

_SINCE = text("""
SELECT seen.key,
       (SELECT record FROM matches WHERE id = seen.key),
       (SELECT entry FROM steps
        WHERE match_id = seen.key AND last_event_id = CAST(seen.value AS int)),
       (SELECT '[' || string_agg(entry, ',' ORDER BY last_event_id) || ']' FROM (
            SELECT entry, last_event_id FROM steps
            WHERE match_id = seen.key AND last_event_id > CAST(seen.value AS int)
            ORDER BY last_event_id DESC LIMIT :most) recent)
FROM json_each_text(CAST(:seen AS json)) seen
""")


class CatchUp(NamedTuple):
    match: Match
    entries: list[Entry]


class MatchRepository:
    def __init__(self, database: Database, catalogue: Catalogue) -> None:
        self._database = database
        self._catalogue = catalogue
        self._records = BatchedQuery(database, _MATCHES_AND_KEYS)
        self._entries = BatchedQuery(database, _ENTRIES)

    def load(self, match_id: str, session: Session | None = None) -> Match:
        return self.load_with_key(match_id, None, session).match

    def load_with_key(self, match_id: str, key: Key | None, session: Session | None) -> Snapshot:
        """The match. If the idempotency key has been used, the step that it made comes too."""
        wanted = (match_id, key.owner, key.key) if key else (match_id,)
        record, fingerprint, last_event_id = self._records.read(wanted, session)
        if not record:
            raise no_such_match()
        match = decode(record, self._catalogue)
        if not key or fingerprint is None:
            return Snapshot(match)
        key.check_repeat(fingerprint)
        return self.repeat(match, last_event_id, session)

    def created_with(self, key: Key) -> Snapshot | None:
        """The answer to a repeat of the request that created a match. None if the key is unused."""
        record, fingerprint, last_event_id = self._records.read((None, key.owner, key.key), None)
        if fingerprint is None:
            return None
        key.check_repeat(fingerprint)
        if not record:
            raise no_such_match()
        return self.repeat(decode(record, self._catalogue), last_event_id, None)

    def repeat(self, match: Match, last_event_id: int, session: Session | None) -> Snapshot:
        """The answer to a repeated request: the match as it is now, with the original step."""
        return Snapshot(match, self.entries(match, last_event_id - 1, 1, session)[0], repeated=True)

    def lock(self, session: Session, match_id: str) -> Match:
        if not (record := session.scalar(_LOCK, {"id": match_id})):
            raise no_such_match()
        return decode(record, self._catalogue)

    def lock_many(self, session: Session, ids: Sequence[str]) -> tuple[list[Match], list[str]]:
        """The matches, without their game states, and the ids of those that can't be read."""
        rows = session.execute(_LOCK_MANY, {"ids": list(ids)})
        read = {match_id: self.readable(record) for match_id, record in rows}
        unreadable = [match_id for match_id, match in read.items() if not match]
        return [match for match in read.values() if match], unreadable

    def readable(self, record: str) -> Match | None:
        """A stored record without its game state, for a list, which one bad row must not fail."""
        try:
            return decode_without_state(record, self._catalogue)
        except UnreadableMatch:
            return None

    def entries(
        self, match: Match, after: int, most: int | None, session: Session | None = None
    ) -> list[Entry]:
        """The steps that hold events after this id, up to the match's version."""
        if after >= match.last_event_id:
            return []
        wanted = (match.id, after, match.last_event_id, most)
        if match.last_event_id - after > SHORT_READ_EVENTS:
            [(entries,)] = self._entries.read_now([wanted], session).values()
        else:
            (entries,) = self._entries.read(wanted, session)
        return unpack(entries or "[]", list[Entry])

    def pages(self, match: Match) -> Iterator[list[Entry]]:
        """The whole log, a query for each page, so that the worker serves others in between."""
        after = 0
        while page := self.entries(match, after, PAGE_STEPS):
            yield page
            after = page[-1].events[-1].id

    def since(self, known: Sequence[Match], most: int) -> dict[str, CatchUp | None]:
        """Each of these matches as it is now, with at most this many of its latest steps.

        None stands for a match whose log no longer holds the last step that was known of it,
        because the match was deleted, or Postgres came back from a backup or a lagging replica.
        """
        seen = pack({match.id: match.last_event_id for match in known}).decode()
        known_at = {match.id: match.at for match in known}
        found: dict[str, CatchUp | None] = dict.fromkeys(known_at)
        for match_id, record, last_known, newer in self._database.run(
            _SINCE, {"seen": seen, "most": most}
        ):
            if record and last_known and unpack(last_known, Entry).at == known_at[match_id]:
                with suppress(UnreadableMatch):
                    entries = unpack(newer or "[]", list[Entry])
                    found[match_id] = CatchUp(decode(record, self._catalogue), entries)
        return found
