"""All that is held about a player, as one document."""

from collections.abc import Callable
from datetime import datetime
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Select, select
from sqlalchemy.orm import InstrumentedAttribute

from parlor.accounts.directory import player_in
from parlor.accounts.models import AccountRow
from parlor.accounts.tokens import Token, shown_token, tokens_of
from parlor.api.keyset import newest_first
from parlor.api.paging import PageQuery
from parlor.apps.models import AppPlayerRow
from parlor.blocks.models import BlockRow
from parlor.blocks.routes import Block, blocks_by
from parlor.callers import Caller
from parlor.chat.messages import ChatMessage, logged_messages, shown_message
from parlor.chat.models import MessageRow
from parlor.inbox.notices import Notice, notices_for, shown_notice
from parlor.invitations.models import InvitationRow
from parlor.invitations.shapes import Invitation, invitations, shown_invitation
from parlor.matches.showing import MatchSummary, encoded, summarise
from parlor.matches.storage import sealed
from parlor.ratings.models import RatingChangeRow, RatingRow
from parlor.ratings.shapes import Rating, RatingChange, shown_change, shown_rating
from parlor.shapes import Shape
from parlor.store.database import Database
from parlor.store.models import MatchRow, MemberRow, NoticeRow, TokenRow
from parlor.tickets.models import TicketRow
from parlor.tickets.shapes import Ticket, shown_ticket

Item = TypeVar("Item")

AT_ONCE = 250


class Export(Shape, frozen=True, kw_only=True):
    """Your data. Each finished match's moves are in its replay."""

    id: str
    name: str
    created_at: datetime
    username: str | None = None
    external_id: str | None = None
    tokens: tuple[Token, ...]
    matches: tuple[MatchSummary, ...]
    messages: tuple[ChatMessage, ...]
    ratings: tuple[Rating, ...]
    rating_changes: tuple[RatingChange, ...]
    invitations: tuple[Invitation, ...]
    tickets: tuple[Ticket, ...]
    blocks: tuple[Block, ...]
    notices: tuple[Notice, ...]


def export_of(database: Database, caller: Caller) -> Export:
    def summary(record: str) -> MatchSummary:
        match = sealed(record)
        return summarise(match, match.seat_of(caller))

    def theirs(table: Any) -> Any:
        return select(table).filter_by(player_id=caller.id)

    with database.reading() as session:
        player = player_in(session, caller.app_id, caller.id)
        username = session.scalar(theirs(AccountRow.username))
        external_id = session.scalar(theirs(AppPlayerRow.external_id))
    every = partial(_every, database)
    records = select(MatchRow.record).join(MemberRow).filter_by(player_id=caller.id)
    said = logged_messages().where(MessageRow.player_id == caller.id)
    party = (InvitationRow.from_id == caller.id) | (InvitationRow.to_id == caller.id)
    return Export(
        id=player.id,
        name=player.name,
        created_at=player.created_at,
        username=username,
        external_id=external_id,
        tokens=every(tokens_of(caller.id), partial(shown_token, caller.token_id), TokenRow.id),
        matches=every(records, summary, MemberRow.created_at, MemberRow.match_id),
        messages=every(said, shown_message, MessageRow.match_id, MessageRow.event_id),
        ratings=every(theirs(RatingRow), shown_rating, RatingRow.game),
        rating_changes=every(
            theirs(RatingChangeRow), shown_change, RatingChangeRow.game, RatingChangeRow.number
        ),
        invitations=every(invitations().where(party), shown_invitation, InvitationRow.id),
        tickets=every(theirs(TicketRow), shown_ticket, TicketRow.created_at, TicketRow.id),
        blocks=every(blocks_by(caller.id), Block, BlockRow.blocked_id),
        notices=every(notices_for(caller.id), shown_notice, NoticeRow.id),
    )


def _every(
    database: Database,
    rows: Select[*tuple[Any, ...]],
    item: Callable[..., Item],
    *order: InstrumentedAttribute[Any],
) -> tuple[Item, ...]:
    """A page at a time, so that a long history holds no connection and stalls no stream."""
    items: list[Item] = []
    cursor = None
    while True:
        with database.reading() as session:
            page = newest_first(session, PageQuery(cursor=cursor, limit=AT_ONCE), rows, order, item)
        items += map(encoded, page.items)
        if not (cursor := page.next):
            return tuple(items)
