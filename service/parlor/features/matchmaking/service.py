"""Creating, cancelling, exporting and deleting tickets."""

from datetime import timedelta
from hashlib import blake2s

from sqlalchemy import func, select, update
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.api.http.options import options_of
from parlor.features.cleanup import deletion_of_unlocked
from parlor.features.matchmaking import attendance
from parlor.features.matchmaking.models import WAITING, TicketRow
from parlor.features.matchmaking.schemas import NewTicket, Ticket, show_ticket
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.features.ratings.models import RatingRow
from parlor.features.ratings.skill import Skill
from parlor.ids import new_id
from parlor.matches.lobby import check_terms
from parlor.matches.record import Person
from parlor.runtime.token_cache import Caller
from parlor.sdk import NotNow
from parlor.sdk.game import AnyGame
from parlor.sdk.position import Clock
from parlor.sdk.wire import pack, publish


def queue_ticket(session: Session, player: Person, game: AnyGame, wanted: NewTicket) -> TicketRow:
    seats = wanted.seats or game.default_seats
    options = options_of(game, wanted.options)
    check_terms(game, seats, options)
    clock = wanted.clock or Clock()
    terms = {
        "app_id": player.app_id,
        "game": game.id,
        "seats": seats,
        "options": publish(options).decode(),
        "clock": publish(clock).decode(),
    }
    pool = blake2s(
        pack(terms),
        digest_size=16,
        salt=b"" if wanted.rated else b"unrated",
        person=b"program" if player.program else b"",
    ).hexdigest()
    bots_after = wanted.bots_after_seconds
    rating = session.get(RatingRow, (player.id, game.id))
    new = insert(TicketRow).values(
        **terms,
        id=new_id(),
        player_id=player.id,
        rated=wanted.rated,
        pool=pool,
        rating=rating.mu if rating else Skill().mu,
        bot_level=wanted.bot_level,
        bots_at=None if bots_after is None else func.now() + timedelta(seconds=bots_after),
        expires_at=func.now() + timedelta(seconds=wanted.expires_after_seconds),
        present_until=func.now() if attendance.is_live(clock) else None,
    )
    # On a conflict this update changes nothing, but it makes the statement return the old ticket.
    upsert = new.on_conflict_do_update(
        index_elements=["player_id", "game"], index_where=WAITING, set_={"pool": TicketRow.pool}
    )
    ticket = session.scalars(upsert.returning(TicketRow)).one()
    same_bots = ticket.bot_level == wanted.bot_level and bool(ticket.bots_at) == (
        bots_after is not None
    )
    if ticket.pool != pool or not same_bots:
        detail = f"You are already queued for another table of {game.title}. Cancel that first."
        raise NotNow("already_queued", detail, ticket_id=ticket.id)
    attendance.note_poll(session, player.id, TicketRow.id == ticket.id)
    return ticket


def cancel_tickets(session: Session, player_id: str) -> None:
    waiting = update(TicketRow).filter_by(player_id=player_id).where(WAITING)
    session.connection().execute(waiting.values(status="cancelled"))


_EXPORTED = ExportQuery(
    select(TicketRow).filter_by(player_id=PLAYER_ID), TicketRow.created_at, TicketRow.id
)


def export_tickets(session: Session, caller: Caller) -> tuple[Ticket, ...]:
    return _EXPORTED.items(session, caller.id, show_ticket)


DELETE_TICKETS = deletion_of_unlocked(TicketRow, TicketRow.player_id == PLAYER_ID)
