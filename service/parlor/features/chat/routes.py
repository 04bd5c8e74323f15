from flask import Request
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from parlor.api.http.auth import Anyone, Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.conditions import require_current
from parlor.api.http.keyset import PAGING
from parlor.api.http.paging import PageQuery
from parlor.api.routes.match_access import load_for_caller
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.features.blocks.models import BlockRow
from parlor.features.chat.models import MessageRow
from parlor.features.chat.notices import notify_readers
from parlor.features.chat.schemas import ChatMessage, NewMessage
from parlor.features.chat.service import page_of_messages, require_not_muted, say
from parlor.features.word_filter.service import masked
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.runtime.limits import Throttle
from parlor.schema import Page
from parlor.sdk import NotNow
from parlor.store.database import Database

routes = Routes(
    "Chat",
    "Talk at the table. Whoever may watch the match may read it, except what was said in private.",
)

MESSAGES = Throttle("messages", burst=10, seconds=2)
MAX_MESSAGES_PER_MATCH = 500


@routes.operation(
    "POST",
    "/v1/matches/<match_id>/messages",
    status=201,
    errors={
        403: {
            "not_seated": "The caller has no seat in the match.",
            "muted": "A moderator has muted the caller. `GET /v1/me/sanction` says why.",
        },
        409: {
            "match_over": "The match was cancelled, or finished over a day ago.",
            "seat_left": "The caller has left the match, which is still being played.",
            "too_many_messages": f"The caller, or their lobby, has sent {MAX_MESSAGES_PER_MATCH}.",
        },
    },
    throttles=[(MESSAGES, "caller")],
    headers=["If-Match"],
    example={"text": "Good game!"},
)
def send_message(
    matches: MatchService,
    request: Request,
    session: Session,
    caller: Player,
    match_id: str,
    body: NewMessage,
) -> Snapshot:
    """Say something at the table.

    It becomes a `message` event. You may talk in the lobby, in play, and for a day after the end.
    Barred words are replaced by asterisks.
    """
    require_not_muted(session, caller.id)
    text = masked(session, caller.app_id, body.text)
    match = matches.lock(session, match_id)
    blockers = select(BlockRow.player_id).filter_by(blocked_id=caller.id)
    muted_by = session.scalars(blockers.where(BlockRow.player_id.in_(match.people.values()))).all()
    # A lobby has one limit for everyone, since any number of people may pass through it, and each
    # who leaves makes `keep_readers` read all its messages.
    in_lobby = match.status == "waiting"
    count = select(func.count()).select_from(MessageRow).filter_by(match_id=match_id)
    sent = session.scalars(count if in_lobby else count.filter_by(player_id=caller.id)).one()

    def add_message(match: Match, now: float) -> Change:
        require_current(request, match, match.admit(caller))
        change = say(match, caller, text, muted_by, now)
        if sent >= MAX_MESSAGES_PER_MATCH:
            who = "This lobby's players" if in_lobby else "You"
            detail = f"{who} may send {MAX_MESSAGES_PER_MATCH} messages in one match."
            raise NotNow("too_many_messages", detail)
        return change

    snapshot = matches.change_in(session, match_id, add_message)
    event_id = snapshot.match.last_event_id
    session.add(MessageRow(match_id=match_id, event_id=event_id, player_id=caller.id))
    notify_readers(session, snapshot.match, caller.id, muted_by)
    return snapshot


@routes.operation("GET", "/v1/matches/<match_id>/messages", errors=PAGING)
def list_messages(
    repository: MatchRepository, database: Database, caller: Anyone, match_id: str, query: PageQuery
) -> Page[ChatMessage]:
    """Read a table's chat.

    Newest first, without the players whom you have blocked. If a private lobby has been made
    public, its earlier messages are listed only for those who were seated then.
    """
    _, seat = load_for_caller(repository, match_id, caller)
    return page_of_messages(database, match_id, caller, seat, query)
