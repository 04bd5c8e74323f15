"""Turning pairings into matches.

A match is opened in the commit that writes its id to the pairing, so a pairing has only one.
"""

import dataclasses
import logging
from collections.abc import Collection, Sequence
from typing import NamedTuple, cast

from sqlalchemy import Integer, bindparam, select, text

from parlor import timestamps
from parlor.engine.match_service import MatchService
from parlor.engine.members import has_room
from parlor.features.blocks.service import blocked_pairs
from parlor.features.inbox.service import notify_matched
from parlor.features.queries import person_of
from parlor.features.tournaments.models import EntryRow, PairingRow, TournamentRow
from parlor.features.tournaments.results import end_pairing
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Person, Visibility, options_from
from parlor.runtime.limits import NEW_MATCHES, RateLimiter
from parlor.sdk import Refusal
from parlor.sdk.position import Clock
from parlor.sdk.wire import pack, unpack
from parlor.settings import Settings
from parlor.store.database import AnyRow, Database, any_key_in
from parlor.store.models import PlayerRow
from parlor.store.notices import post_notices
from parlor.store.players import IS_BANNED

log = logging.getLogger(__name__)

SEATS_PER_COMMIT = 24
"""More would be quicker, but these players' moves in other matches wait for the commit."""
IDLE_TURNS = 3
SHORTEST_IDLE_SECONDS = 10

_SET_MATCHES = text("""
UPDATE tournament_pairings p
SET match_id = n.match_id, entrants = n.entrants, absent = n.absent,
    due_at = now() + :minutes * interval '1 minute'
FROM json_to_recordset(CAST(:opened AS json))
    AS n (number int, match_id text, entrants int[], absent int[])
WHERE p.tournament_id = :id AND p.number = n.number AND p.match_id IS NULL AND p.ended_at IS NULL
RETURNING p.match_id
""")


class Candidates(NamedTuple):
    """The entrants of some pairings, as they are just before their matches open."""

    able: dict[int, Person]
    """By entry number: those who are still entered, and whom no limit keeps from a new match."""
    blocked: Collection[frozenset[str]]

    def seated(self, entrants: Sequence[int]) -> dict[int, Person]:
        """Of two who have blocked each other since they were paired, the second is left out."""
        seated: dict[int, Person] = {}
        for number in filter(self.able.__contains__, entrants):
            pairs = (frozenset((self.able[number].id, other.id)) for other in seated.values())
            if not any(pair in self.blocked for pair in pairs):
                seated[number] = self.able[number]
        return seated


class MatchOpener:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        matches: MatchService,
        limits: RateLimiter,
        settings: Settings,
    ) -> None:
        self._database, self._catalogue, self._matches = database, catalogue, matches
        self._limits, self._settings = limits, settings
        self._able = (
            select(EntryRow.number, PlayerRow)
            .join_from(EntryRow, PlayerRow)
            .where(
                EntryRow.tournament_id == bindparam("id"),
                EntryRow.number == any_key_in("numbers", Integer),
                EntryRow.status == "entered",
                ~IS_BANNED,
                has_room(PlayerRow.id, settings),
            )
        )

    def open_matches(self, tournament_id: str, pairings: Sequence[AnyRow]) -> None:
        """Each pairing gets its match, or ends without one."""
        tournament, candidates = self._read(tournament_id, pairings)
        size = max(SEATS_PER_COMMIT // tournament.table_sizes[-1], 1)
        for start in range(0, len(pairings), size):
            try:
                self._open(tournament, pairings[start : start + size], candidates)
            except Refusal:  # An entrant may have reached a limit, or gone, since they were read.
                for pairing in pairings[start : start + size]:
                    self._open_alone(tournament_id, pairing)

    def _open_alone(self, tournament_id: str, pairing: AnyRow) -> None:
        tournament, candidates = self._read(tournament_id, [pairing])
        try:
            self._open(tournament, [pairing], candidates)
        except Refusal as refusal:
            log.error("Tournament %s could not open a match: %s", tournament_id, refusal.code)
            self._end_unplayed(tournament, pairing, {}, absent=pairing.entrants)

    def _read(
        self, tournament_id: str, pairings: Sequence[AnyRow]
    ) -> tuple[TournamentRow, Candidates]:
        numbers = [number for pairing in pairings for number in pairing.entrants]
        wanted = {"id": tournament_id, "numbers": numbers}
        with self._database.reading() as session:
            tournament = session.get_one(TournamentRow, tournament_id)
            able = {
                number: person_of(player)
                for number, player in session.execute(self._able, wanted)
                if not self._limits.charge(NEW_MATCHES, player.id, 0)
            }
            blocked = blocked_pairs(session, [person.id for person in able.values()])
        return tournament, Candidates(able, blocked)

    def _open(
        self, tournament: TournamentRow, pairings: Sequence[AnyRow], candidates: Candidates
    ) -> None:
        changes: dict[str, Change] = {}
        columns = []
        for pairing in pairings:
            seated = candidates.seated(pairing.entrants)
            absent = [number for number in pairing.entrants if number not in candidates.able]
            if tournament.status != "playing":
                self._end_unplayed(tournament, pairing, {}, absent=[])
            elif pairing.bye or len(seated) < min(2, len(pairing.entrants)):
                self._end_unplayed(tournament, pairing, seated, absent)
            else:
                change = self._new_match(tournament, list(seated.values()), pairing.rated)
                changes[change.match.id] = change
                row = {"number": pairing.number, "entrants": list(seated), "absent": absent}
                columns.append(row | {"match_id": change.match.id})
        wanted = {"id": tournament.id, "minutes": tournament.match_minutes}
        with self._database.transaction() as session:
            # After a lease has run out, another worker may have opened some of them.
            ours = session.scalars(_SET_MATCHES, wanted | {"opened": pack(columns).decode()})
            if not (opened := [changes[match_id] for match_id in ours]):
                return
            told = {player: each.match for each in opened for player in each.match.player_ids}
            notify_matched(session, tournament.app_id, told, tournament_id=tournament.id)
            self._matches.open_all(session, opened)
        for change in opened:
            for player_id in change.match.player_ids:
                self._limits.charge(NEW_MATCHES, player_id, 1 / len(change.match.player_ids))

    def _new_match(self, tournament: TournamentRow, people: list[Person], rated: bool) -> Change:
        game, clock = self._catalogue[tournament.game], unpack(tournament.clock, Clock)
        seats = min(size for size in tournament.table_sizes if size >= len(people))
        plan = lobby.Plan(
            seats=seats,
            bots=seats - len(people),
            options=options_from(tournament.options.encode(), game),
            clock=clock,
            visibility=cast(Visibility, tournament.visibility),
            rated=rated and tournament.rated,
        )
        # In a game without turns no clock runs. This ends such a match if nobody is playing it.
        idle = IDLE_TURNS * clock.turn_seconds if clock.turn_seconds else clock.bank_seconds or 0
        idle = min(max(idle, SHORTEST_IDLE_SECONDS), self._settings.idle_seconds)
        settings = dataclasses.replace(self._settings, idle_seconds=idle)
        return lobby.create(game, plan, people, settings, timestamps.now())

    def _end_unplayed(
        self,
        tournament: TournamentRow,
        claimed: AnyRow,
        present: dict[int, Person],
        absent: list[int],
    ) -> None:
        """In a Swiss, an entrant with a bye, or with no opponent left, scores a point."""
        with self._database.transaction() as session:
            pairing = session.get_one(
                PairingRow, (tournament.id, claimed.number), with_for_update=True
            )
            if pairing.match_id or pairing.ended_at:
                return
            scorers = present if tournament.rounds else {}
            end_pairing(session, pairing, [float(each in scorers) for each in pairing.entrants])
            pairing.absent = absent
            data = {"game": tournament.game, "tournament_id": tournament.id, "round": pairing.round}
            player_ids = [person.id for person in scorers.values()]
            post_notices(session, player_ids, tournament.app_id, "tournament_bye", data)
