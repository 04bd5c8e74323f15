"""The job that turns tickets into matches. A lock keeps each pool to one worker at a time."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import cast

from sqlalchemy import (
    Double,
    Executable,
    Select,
    Text,
    any_,
    bindparam,
    case,
    func,
    select,
    text,
    union_all,
)
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.leases import LeaseLoop, lease_statement
from parlor.engine.match_service import MatchService
from parlor.engine.members import has_room
from parlor.engine.presence import Presence
from parlor.features.blocks.service import blocked_pairs, either_blocks
from parlor.features.inbox.service import open_and_notify
from parlor.features.matchmaking import attendance
from parlor.features.matchmaking.choosing import table_for
from parlor.features.matchmaking.models import WAITING, TicketRow
from parlor.features.queries import person_of
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.sdk import Level
from parlor.sdk.position import Clock
from parlor.sdk.wire import unpack
from parlor.settings import Settings
from parlor.store.database import AnyRow, Database
from parlor.store.models import PlayerRow
from parlor.store.notices import post_notices

POLL_SECONDS = 0.5
NEIGHBOURS = 25
"""How many tickets above a rating, and how many below, are considered."""

# A ticket is tried again after a quarter of the time that it has waited so far, so old tickets
# cost little. `look_at` is also the lease: if this worker dies, another tries at that time.
_BACKED_OFF = text("now() + least((now() - created_at) / 4, interval '1 minute')")
_NEXT_CHECK = case((TicketRow.present_until.is_not(None), func.now() + attendance.CHECK_EVERY))
_NEXT_TRY = func.greatest(
    func.least(_BACKED_OFF, _NEXT_CHECK, TicketRow.bots_at, TicketRow.expires_at),
    func.now() + timedelta(seconds=1),
)

_LOCK_POOL = text("SELECT pg_advisory_xact_lock(2, hashtext(:pool))")
_LOCK_TICKET = (
    select(TicketRow, func.clock_timestamp())
    .where(WAITING, TicketRow.id == bindparam("id"))
    .with_for_update()
)
_LOCK_TABLE = (
    select(TicketRow, PlayerRow)
    .join(PlayerRow)
    .where(WAITING, TicketRow.id == any_(bindparam("ids")))
    .order_by(TicketRow.created_at)
    .with_for_update(of=TicketRow)
)


def _ready_tickets(settings: Settings) -> Select[TicketRow]:
    """Those that have not expired by `:now`, and whose players have room for another match."""
    return select(TicketRow).where(
        WAITING, TicketRow.expires_at > bindparam("now"), has_room(TicketRow.player_id, settings)
    )


def _nearest_among(ready: Select[TicketRow]) -> Executable:
    """The neighbours of the ticket that has this `:id`, `:player`, `:pool` and `:rating`."""
    others = ready.filter_by(pool=bindparam("pool")).where(
        TicketRow.id != bindparam("id"),
        attendance.MAY_BE_PRESENT,
        ~either_blocks(bindparam("player", type_=Text), TicketRow.player_id),
    )
    rating, upward = bindparam("rating", type_=Double), (TicketRow.rating, TicketRow.created_at)
    above = others.where(TicketRow.rating >= rating).order_by(*upward)
    below = others.where(TicketRow.rating < rating).order_by(*(c.desc() for c in upward))
    nearest = union_all(above.limit(NEIGHBOURS), below.limit(NEIGHBOURS))
    return select(TicketRow).from_statement(nearest)


class Matchmaker:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        matches: MatchService,
        presence: Presence,
        settings: Settings,
    ) -> None:
        self._database, self._catalogue = database, catalogue
        self._matches, self._presence, self._settings = matches, presence, settings
        playable = TicketRow.game.in_(catalogue.games)
        lease = lease_statement(TicketRow.id, TicketRow.look_at, _NEXT_TRY, WAITING, playable)
        self._lease = lease.returning(TicketRow.id, TicketRow.pool)
        ready = _ready_tickets(settings)
        self._ready_ticket = ready.filter_by(id=bindparam("id"))
        self._nearest = _nearest_among(ready)
        # Two at a time, because each holds a database connection while it waits for its pool.
        self.loop = LeaseLoop(
            "Quick match", self._claim, self._handle, concurrency=2, poll_seconds=POLL_SECONDS
        )

    def _claim(self, most: int) -> Sequence[AnyRow]:
        return self._database.run(self._lease, {"most": most})

    def _handle(self, claimed: AnyRow) -> None:
        with self._database.transaction() as session:
            self._expire_or_seat(session, claimed.id, claimed.pool)

    def _expire_or_seat(self, session: Session, ticket_id: str, pool: str) -> None:
        session.execute(_LOCK_POOL, {"pool": pool})
        for ticket, now in session.execute(_LOCK_TICKET, {"id": ticket_id}).all():
            attendance.note_connection(ticket, self._presence, now)
            if ticket.expires_at <= now or attendance.is_abandoned(ticket, now):
                ticket.status = "expired"
                data = {"game": ticket.game, "ticket_id": ticket.id}
                post_notices(session, [ticket.player_id], ticket.app_id, "ticket_expired", data)
            elif table := self._choose_table(session, ticket, now):
                self._seat(session, table)

    def _choose_table(
        self, session: Session, ticket: TicketRow, now: datetime
    ) -> list[TicketRow] | None:
        """Players who are away, or at their limit of open matches, are passed over and wait."""
        if not attendance.is_present(ticket, self._presence, now):
            return None
        own = {"id": ticket.id, "now": now}
        if not session.scalar(self._ready_ticket, own):
            return None
        place = {"player": ticket.player_id, "pool": ticket.pool, "rating": ticket.rating}
        found = session.scalars(self._nearest, own | place)
        near = [each for each in found if attendance.is_present(each, self._presence, now)]
        apart = (
            blocked_pairs(session, [each.player_id for each in near]) if ticket.seats > 2 else ()
        )
        return table_for(ticket, near, apart, now)

    def _seat(self, session: Session, table: list[TicketRow]) -> None:
        """The tickets are marked as matched in the same commit that creates the match."""
        rows = session.execute(_LOCK_TABLE, {"ids": [each.id for each in table]}).all()
        if len(rows) < len(table):
            return  # One was cancelled just now.
        first = table[0]
        game = self._catalogue[first.game]
        plan = lobby.Plan(
            seats=first.seats,
            bots=first.seats - len(table),
            bot_level=cast(Level, first.bot_level),
            options=unpack(first.options, game.options_type),
            clock=unpack(first.clock, Clock),
            rated=first.rated,
        )
        people = [person_of(player) for _, player in rows]
        change = lobby.create(game, plan, people, self._settings, timestamps.now())
        for ticket in table:
            ticket.status, ticket.match_id = "matched", change.match.id
        open_and_notify(session, self._matches, change, {each.player_id: each.id for each in table})


def run_matchmaker(matchmaker: Matchmaker) -> None:
    matchmaker.loop.run()
