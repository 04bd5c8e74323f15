"""Following a tournament: its standings and its matches."""

from contextlib import ExitStack

import gevent
from flask import Request, Response
from sqlalchemy import select

from parlor import timestamps
from parlor.api.http import streaming
from parlor.api.http.auth import StreamingAnyone
from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import PAGING, newest_first
from parlor.api.http.paging import PageQuery, page_budget
from parlor.api.http.responses import reply
from parlor.features.apps.auth import Reader
from parlor.features.privacy.steps import DELETED_NAME
from parlor.features.tournaments.access import NOT_FOUND, visit
from parlor.features.tournaments.entries import find_entry
from parlor.features.tournaments.followers import Followers, read_standings
from parlor.features.tournaments.models import EntryRow, PairingRow
from parlor.features.tournaments.schemas import (
    PairedSeat,
    PairingFilters,
    Standings,
    StandingsQuery,
    TournamentMatch,
)
from parlor.features.tournaments.scoring import DECIMALS
from parlor.runtime.costly_work import CostlyWork
from parlor.runtime.streams import OpenStreams
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.store.database import Database
from parlor.store.models import PlayerRow

routes = Routes("Tournament standings", "For anyone who may see the tournament.")

STREAM_ERRORS = {**NOT_FOUND, 429: ["too_many_streams"]}
FIRST_PAGE = PageQuery()
SECONDS_BETWEEN_FRAMES = 0.5


@routes.operation(
    "GET", "/v1/tournaments/<tournament_id>/standings", errors={**STREAM_ERRORS, **PAGING}
)
def get_tournament_standings(
    database: Database,
    streams: OpenStreams,
    followers: Followers,
    costly_work: CostlyWork,
    request: Request,
    caller: Reader,
    tournament_id: str,
    query: StandingsQuery,
) -> Standings:
    """Read a tournament's standings.

    With `after_version` and `wait`, the answer comes as soon as there is a newer version.
    """
    with database.reading() as session:
        tournament = visit(session, caller, tournament_id).tournament
    if not query.wait or tournament.version != query.after_version or tournament.ended_at:
        with page_budget(costly_work, request, caller, query):
            return read_standings(database, tournament_id, query)
    until = timestamps.now() + query.wait
    with ExitStack() as cleanup:
        player = caller if isinstance(caller, Caller) else None
        stream = streaming.register_stream(streams, request, player, cleanup)
        audience = cleanup.enter_context(followers.following(tournament_id, stream.news))
        with page_budget(costly_work, request, caller, query):
            standings = audience.standings(query)
        while standings.version <= tournament.version:
            if stream.is_ended or timestamps.now() >= until:
                break
            with gevent.Timeout(max(until - timestamps.now(), 0), False):
                stream.news.wait()
            standings = audience.standings(query)  # All who were woken share it, so it is free.
    return standings


@routes.operation(
    "GET",
    "/v1/tournaments/<tournament_id>/stream",
    headers=["Last-Event-ID"],
    errors=STREAM_ERRORS,
)
def stream_tournament(
    database: Database,
    streams: OpenStreams,
    followers: Followers,
    request: Request,
    caller: StreamingAnyone,
    tournament_id: str,
) -> Response:
    """Follow a tournament's standings as server-sent events.

    Each unnamed frame holds the first page of the standings, with their version as its id. One
    comes at the start, and then at most two a second. The stream ends with the tournament, and
    resuming at its end gets 204.
    """
    with database.reading() as session:
        tournament = visit(session, caller, tournament_id).tournament
    if tournament.ended_at and streaming.resume_point(request, -1) == tournament.version:
        return reply(None, 204)
    sent_version, sent_at = None, 0.0

    def next_frame() -> bytes:
        nonlocal sent_version, sent_at
        gevent.sleep(max(sent_at + SECONDS_BETWEEN_FRAMES - timestamps.now(), 0))
        standings = audience.standings(FIRST_PAGE)
        if standings.status in ("finished", "cancelled"):
            stream.end()
        if standings.version == sent_version:
            return b""
        sent_version, sent_at = standings.version, timestamps.now()
        return streaming.frame(standings, standings.version)

    with ExitStack() as cleanup:
        stream = streaming.register_stream(streams, request, caller, cleanup)
        audience = cleanup.enter_context(followers.following(tournament_id, stream.news))
        return streaming.stream(stream, next_frame, cleanup)


@routes.operation("GET", "/v1/tournaments/<tournament_id>/matches", errors={**NOT_FOUND, **PAGING})
def list_tournament_matches(
    database: Database, caller: Reader, tournament_id: str, query: PairingFilters
) -> Page[TournamentMatch]:
    """List a tournament's matches, newest first.

    A bye has no match, so it is not listed.
    """
    rows = select(PairingRow).filter_by(tournament_id=tournament_id)
    rows = rows.where(PairingRow.match_id.is_not(None))
    if query.round:
        rows = rows.filter_by(round=query.round)
    with database.reading() as session:
        _, tournament, entry = visit(session, caller, tournament_id)
        if query.player_id:
            if query.player_id != "me":
                entry = find_entry(session, tournament_id, query.player_id)
            rows = rows.where(PairingRow.entrants.any_() == (entry.number if entry else 0))
        page = newest_first(session, query, rows, [PairingRow.number], lambda pairing: pairing)
        numbers = {number for pairing in page.items for number in pairing.entrants}
        named = select(EntryRow.number, PlayerRow.id, PlayerRow.name).join_from(EntryRow, PlayerRow)
        named = named.where(EntryRow.tournament_id == tournament_id, EntryRow.number.in_(numbers))
        players = {number: (player_id, name) for number, player_id, name in session.execute(named)}

    def show_seat(pairing: PairingRow, seat: int) -> PairedSeat:
        player_id, name = players.get(pairing.entrants[seat], (None, DELETED_NAME))
        points = round(pairing.points[seat], DECIMALS) if pairing.points else None
        return PairedSeat(player_id=player_id, name=name, points=points)

    def show(pairing: PairingRow) -> TournamentMatch:
        assert pairing.match_id
        seats = tuple(show_seat(pairing, seat) for seat in range(len(pairing.entrants)))
        return TournamentMatch(
            pairing.match_id,
            tournament.game,
            pairing.round,
            "playing" if not pairing.ended_at else "finished" if pairing.sides else "cancelled",
            seats,
        )

    return Page(tuple(map(show, page.items)), page.next)
