from typing import Annotated

from flask import Request
from msgspec import Meta
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from parlor.api.auth import Anyone, Player
from parlor.api.conditions import require_current
from parlor.api.keyset import PAGING, newest_first
from parlor.api.paging import PageQuery
from parlor.api.routes import Routes
from parlor.api.viewing import visit
from parlor.blocks.apart import blocks
from parlor.blocks.models import BlockRow
from parlor.chat.messages import ChatMessage, logged_messages, say, shown_message
from parlor.chat.models import MessageRow
from parlor.hall.update import Update
from parlor.limits import Throttle
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.node import Node
from parlor.sdk import NotNow
from parlor.shapes import Page, Shape

routes = Routes("Chat", "Talk at the table. Whoever may watch the match may read it.")

TALK = Throttle("messages", burst=10, seconds=2)
MOST_IN_A_MATCH = 500


class NewMessage(Shape, frozen=True):
    """Something to say."""

    text: Annotated[
        str,
        Meta(
            min_length=1,
            max_length=500,
            pattern=r"^[^\x00-\x08\x0b\x0c\x0e-\x1f\x7f]*$",
            description="Plain text. No control characters but tabs and line breaks.",
        ),
    ]


@routes.operation(
    "POST",
    "/v1/matches/<match_id>/messages",
    status=201,
    errors={403: ["not_seated"], 409: ["match_over", "seat_left", "too_many_messages"]},
    throttles=[(TALK, "caller")],
    headers=["If-Match"],
    example={"text": "Good game!"},
)
def send_message(
    node: Node, request: Request, session: Session, caller: Player, match_id: str, body: NewMessage
) -> Update:
    """Say something at the table.

    It becomes a `message` event. You may talk in the lobby, in play, and for a day after the end.
    """
    said = select(func.count()).select_from(MessageRow).filter_by(match_id=match_id)
    blockers = select(BlockRow.player_id).filter_by(blocked_id=caller.id)

    def speak(match: Match, now: float) -> Change:
        require_current(request, match, match.admit(caller))
        at_table = blockers.where(BlockRow.player_id.in_(match.people.values()))
        change = say(match, caller, body.text, session.scalars(at_table).all(), now)
        if session.execute(said.filter_by(player_id=caller.id)).scalar_one() >= MOST_IN_A_MATCH:
            detail = f"You may send {MOST_IN_A_MATCH} messages in one match."
            raise NotNow("too_many_messages", detail)
        return change

    update = node.hall.change_in(session, match_id, speak)
    event_id = update.match.last_event_id
    session.add(MessageRow(match_id=match_id, event_id=event_id, player_id=caller.id))
    return update


@routes.operation("GET", "/v1/matches/<match_id>/messages", errors=PAGING)
def list_messages(node: Node, caller: Anyone, match_id: str, query: PageQuery) -> Page[ChatMessage]:
    """Read a table's chat.

    Newest first, without the players whom you have blocked.
    """
    visit(node, match_id, caller)
    rows = logged_messages().where(MessageRow.match_id == match_id)
    if caller:
        rows = rows.where(~blocks(caller.id, MessageRow.player_id))
    with node.database.transaction() as session:
        return newest_first(session, query, rows, [MessageRow.event_id], shown_message)
