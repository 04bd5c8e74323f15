"""Adding a message to a match's log, and reading messages back."""

from collections.abc import Collection, Sequence

from msgspec import Raw
from msgspec.structs import replace
from sqlalchemy import ColumnElement, Integer, Select, bindparam, cast, func, select
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.orm import Session

from parlor.api.http.keyset import newest_first
from parlor.api.http.paging import PageQuery
from parlor.errors import Forbidden
from parlor.features.blocks.service import blocks
from parlor.features.chat.events import Message
from parlor.features.chat.models import MessageRow, MuteRow
from parlor.features.chat.schemas import ChatMessage, show_message
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches import play
from parlor.matches.log import Cause, Change, side_step
from parlor.matches.record import Match, Person
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.sdk.position import DAY
from parlor.sdk.wire import publish
from parlor.store.database import Database
from parlor.store.models import StepRow

SECONDS_OPEN_AFTER_END = DAY
"""How long players may still send messages once their match has finished."""

_ENTRY = (
    select(StepRow.entry)
    .filter_by(match_id=MessageRow.match_id, last_event_id=MessageRow.event_id)
    .scalar_subquery()
)
"""A message's step in the log. It has just the one event."""


def say(match: Match, speaker: Person, text: str, muted_by: Collection[str], now: float) -> Change:
    """The step changes neither the position nor `active_at`, so it delays no deadline."""
    seat = play.require_still_playing(match, match.player_seat(speaker))
    if match.status == "cancelled" or (
        not match.is_open and now > match.active_at + SECONDS_OPEN_AFTER_END
    ):
        raise play.match_over()
    change = side_step(match, now, Cause("message", seat), [Message(speaker.id, text, seat=seat)])
    muted = Raw(publish({"player_id": speaker.id, "muted": True}))
    private = {n: muted for n, player_id in match.people.items() if player_id in muted_by}
    event = replace(change.entry.events[0], private=private)
    return replace(change, entry=replace(change.entry, events=(event,)))


def require_not_muted(session: Session, player_id: str) -> None:
    mute = select(MuteRow.ends_at).filter_by(player_id=player_id)
    if session.scalar(mute.where(MuteRow.ends_at > func.now())):
        raise Forbidden("muted", "A moderator has muted you, so you can't send messages.")


def page_of_messages(
    database: Database, match_id: str, reader: Person | None, seat: int | None, query: PageQuery
) -> Page[ChatMessage]:
    """Newest first, without those that the seat may not read or whose author the reader blocks."""
    rows = logged_messages().where(MessageRow.match_id == match_id, readable_from(seat))
    if reader:
        rows = rows.where(~blocks(reader.id, MessageRow.player_id))
    with database.reading() as session:
        return newest_first(session, query, rows, [MessageRow.event_id], show_message)


def logged_messages() -> Select[str, str]:
    """Rows for `show_message`."""
    return select(MessageRow.match_id, _ENTRY)


def readable_from(seat: int | ColumnElement[int] | None) -> ColumnElement[bool]:
    """An SQL condition that leaves out the private messages that this seat may not read."""
    readers = cast(_ENTRY, JSONB)[("events", "0", "restricted", "seats")]
    reader = func.jsonb_build_array(func.coalesce(cast(seat, Integer), -1))
    return func.coalesce(readers.bool_op("@>")(reader), True)


_EXPORTED = ExportQuery(
    logged_messages().where(MessageRow.player_id == PLAYER_ID),
    MessageRow.match_id,
    MessageRow.event_id,
)


def export_messages(session: Session, caller: Caller) -> tuple[ChatMessage, ...]:
    return _EXPORTED.items(session, caller.id, show_message)


_WRITTEN_IN = (
    select(MessageRow.match_id).filter_by(player_id=PLAYER_ID).distinct().limit(bindparam("most"))
)


def matches_with_messages(session: Session, player_id: str, limit: int) -> Sequence[str]:
    """This includes lobbies that the player has left, of which they are no longer a member."""
    return session.scalars(_WRITTEN_IN, {"player": player_id, "most": limit}).all()
