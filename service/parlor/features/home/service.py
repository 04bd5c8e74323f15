"""Adding the headline, the last event and the unread count to a player's own matches."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from functools import cache

from msgspec import DecodeError
from msgspec.structs import replace
from sqlalchemy import ARRAY, Integer, Select, Text, bindparam, exists, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.features.blocks.service import blocks
from parlor.features.chat.models import MessageRow
from parlor.features.chat.service import readable_from
from parlor.features.home.headlines import headline_of
from parlor.features.home.models import ReadMarkRow
from parlor.features.home.schemas import ReadMark
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Entry
from parlor.matches.record import Match, Person
from parlor.matches.views import MatchSummary, ShownEvent, events_for, summarise
from parlor.runtime.token_cache import Caller
from parlor.sdk.wire import unpack
from parlor.store.database import Database
from parlor.store.models import StepRow

MAX_UNREAD = 99


def home_items(
    database: Database, catalogue: Catalogue, player: Person, matches: Sequence[Match]
) -> tuple[MatchSummary, ...]:
    if not matches:
        return ()
    listed = {
        "player_id": player.id,
        "ids": [match.id for match in matches],
        "last_event_ids": [match.last_event_id for match in matches],
        "seats": [match.seat_of(player) for match in matches],
    }
    found = {row[0]: row[1:] for row in database.run(_reading_state(), listed)}

    def item(match: Match) -> MatchSummary:
        seat = match.seat_of(player)
        read_event_id, unread, last_step = found[match.id]
        return replace(
            summarise(match, seat),
            headline=headline_of(match, seat, catalogue),
            last_event=_last_event(last_step, match.viewing_seat(seat)),
            unread=unread,
            read_event_id=read_event_id,
        )

    return tuple(map(item, matches))


def _last_event(step: str | None, viewer: int | None) -> ShownEvent | None:
    with suppress(DecodeError):  # One unreadable step must not fail the list.
        return events_for([unpack(step, Entry)], viewer)[-1] if step else None
    return None


@cache
def _reading_state() -> Select[str, int, int, str]:
    """For each match: its id, the player's read mark, their unread count and the last step.

    The messages that the chat's own list hides from the player are left out of the last two.
    """
    player_id = bindparam("player_id", type_=Text)
    listed = (
        func.unnest(
            bindparam("ids", type_=ARRAY(Text)),
            bindparam("last_event_ids", type_=ARRAY(Integer)),
            bindparam("seats", type_=ARRAY(Integer)),
        )
        .table_valued("id", "last_event_id", "seat")
        .render_derived("listed")
    )
    is_shown = ~blocks(player_id, MessageRow.player_id) & readable_from(listed.c.seat)
    # With a join, Postgres may read every mark that the player has, and not only these matches'.
    own_mark = select(ReadMarkRow.event_id).filter_by(match_id=listed.c.id, player_id=player_id)
    mark = func.coalesce(own_mark.correlate(listed).scalar_subquery(), 0)
    unread = (
        select(MessageRow.event_id)
        .where(MessageRow.match_id == listed.c.id, MessageRow.player_id != player_id, is_shown)
        .where(MessageRow.event_id > mark, MessageRow.event_id <= listed.c.last_event_id)
        .limit(MAX_UNREAD)
        .correlate(listed)
        .subquery()
    )
    step = StepRow.__table__.alias("step")  # `readable_from` reads the same table.
    is_hidden_message = (
        exists()
        .where(MessageRow.match_id == step.c.match_id, MessageRow.event_id == step.c.last_event_id)
        .where(~is_shown)
        .correlate(listed, step)
    )
    last_step = (
        select(step.c.entry)
        .where(step.c.match_id == listed.c.id, step.c.last_event_id <= listed.c.last_event_id)
        .where(~is_hidden_message)
        .order_by(step.c.last_event_id.desc())
        .limit(1)
    )
    count = select(func.count()).select_from(unread)
    return select(listed.c.id, mark, count.scalar_subquery(), last_step.scalar_subquery())


def marked_since(player_id: str, since: datetime) -> Select[str]:
    """The ids of the matches that the player has read since then, perhaps on another device."""
    theirs = select(ReadMarkRow.match_id).filter_by(player_id=player_id)
    return theirs.where(ReadMarkRow.marked_at > since)


def advance_read_mark(session: Session, match_id: str, player_id: str, event_id: int) -> None:
    new = insert(ReadMarkRow).values(match_id=match_id, player_id=player_id, event_id=event_id)
    session.execute(
        new.on_conflict_do_update(
            index_elements=["match_id", "player_id"],
            set_={"event_id": event_id, "marked_at": func.now()},
            where=ReadMarkRow.event_id < event_id,
        )
    )


_EXPORTED = ExportQuery(
    select(ReadMarkRow.match_id, ReadMarkRow.event_id).filter_by(player_id=PLAYER_ID),
    ReadMarkRow.marked_at,
    ReadMarkRow.match_id,
)


def export_read_marks(session: Session, caller: Caller) -> tuple[ReadMark, ...]:
    return _EXPORTED.items(session, caller.id, ReadMark)
