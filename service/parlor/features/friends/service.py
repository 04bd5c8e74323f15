"""Sending, accepting and ending friendships."""

from datetime import datetime
from typing import get_args

from sqlalchemy import ColumnElement, Select, Text, bindparam, delete, func, select, text, tuple_
from sqlalchemy.orm import Session

from parlor.features.blocks.service import BlockWatchers, blocks
from parlor.features.friends.models import FriendRow
from parlor.features.friends.schemas import Friend, FriendStatus
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.matches.record import Person
from parlor.runtime.token_cache import Caller
from parlor.sdk import NotNow
from parlor.store.models import PlayerRow
from parlor.store.notices import post_notices

MAX_FRIENDS = 500
"""Requests that the player has sent count too, so an acceptance never takes them past it."""
REQUEST_DAYS = 30

_PLAYER, _OTHER = bindparam("player", type_=Text), bindparam("other", type_=Text)
_BOTH_SIDES = (
    select(FriendRow)
    .where(
        tuple_(FriendRow.player_id, FriendRow.other_id).in_(
            [tuple_(_PLAYER, _OTHER), tuple_(_OTHER, _PLAYER)]
        )
    )
    .with_for_update()
)
_BLOCKS_AND_COUNT = select(blocks(_PLAYER, _OTHER), blocks(_OTHER, _PLAYER), func.count()).where(
    FriendRow.player_id == _PLAYER, FriendRow.status.in_(["friend", "sent"])
)
_SET_STATUS = text("""
INSERT INTO friends (player_id, other_id, status) VALUES (:player, :other, :status)
ON CONFLICT (player_id, other_id) DO UPDATE SET status = excluded.status, since = now()
""")
DROP_REQUESTS = delete(FriendRow).where(
    (FriendRow.player_id == PLAYER_ID) & (FriendRow.status == "sent")
    | (FriendRow.other_id == PLAYER_ID) & (FriendRow.status == "received")
)
"""A banned player's requests go. Their friendships stay, since a ban may end."""


def friend_ids(player_id: ColumnElement[str]) -> Select[str]:
    """The ids of the player's friends, of whom there are at most `MAX_FRIENDS`."""
    return select(FriendRow.other_id).filter_by(player_id=player_id, status="friend")


def friends_to_show(player_id: str) -> Select[str, str, str, datetime, bool]:
    """Rows for `show_friend`."""
    columns = select(
        FriendRow.other_id, PlayerRow.name, FriendRow.status, FriendRow.since, PlayerRow.program
    )
    return columns.where(
        FriendRow.player_id == player_id,
        FriendRow.other_id == PlayerRow.id,
        FriendRow.status.in_(get_args(FriendStatus)),
    )


def show_friend(
    player_id: str, name: str, status: FriendStatus, since: datetime, program: bool
) -> Friend:
    return Friend(player_id, name, status, since, program or None)


def request_or_accept(session: Session, player: Person, other_id: str) -> None:
    """The caller has locked both players."""
    own, theirs = _both_sides(session, player.id, other_id)
    if own and own.status in ("friend", "sent"):
        return
    pair = {"player": player.id, "other": other_id}
    blocking, is_blocked, held = session.execute(_BLOCKS_AND_COUNT, pair).one()
    if blocking:
        raise NotNow("player_blocked", "You have blocked that player. Unblock them first.")
    if held >= MAX_FRIENDS:
        detail = f"You may have {MAX_FRIENDS} friends, counting the requests that you have sent."
        raise NotNow("too_many_friends", detail)

    if theirs and theirs.status == "sent":
        _set_status(session, player.id, other_id, "friend")
        _set_status(session, other_id, player.id, "friend")
        post_notices(session, [other_id], player.app_id, "friend_accepted", {"by": player.id})
        return
    _set_status(session, player.id, other_id, "sent")
    if is_blocked or (theirs and theirs.status == "declined"):
        return
    _set_status(session, other_id, player.id, "received")
    if not theirs:
        post_notices(session, [other_id], player.app_id, "friend_request", {"by": player.id})


def remove(session: Session, player_id: str, other_id: str) -> None:
    """End a friendship, or withdraw or decline a request. The caller has locked both players."""
    own, theirs = _both_sides(session, player_id, other_id)
    if not own:
        return
    if own.status == "received":
        own.status = "declined"
    elif own.status in ("friend", "sent"):
        session.delete(own)
        if theirs and theirs.status == "friend":
            session.delete(theirs)
        elif theirs and theirs.status == "received":
            theirs.status = "withdrawn"


class BlockSubscriber:
    """Makes a block do what `remove` does, which is all that the blocked player can see of it."""

    def __init__(self, blocks: BlockWatchers) -> None:
        blocks.watchers.append(remove)


def _both_sides(
    session: Session, player_id: str, other_id: str
) -> tuple[FriendRow | None, FriendRow | None]:
    """The rows are locked, so that the sweep of expired requests passes over them."""
    rows = session.scalars(_BOTH_SIDES, {"player": player_id, "other": other_id})
    by_player = {row.player_id: row for row in rows}
    return by_player.get(player_id), by_player.get(other_id)


def _set_status(session: Session, player_id: str, other_id: str, status: str) -> None:
    session.execute(_SET_STATUS, {"player": player_id, "other": other_id, "status": status})


_EXPORTED = ExportQuery(friends_to_show(PLAYER_ID), FriendRow.other_id)


def export_friends(session: Session, caller: Caller) -> tuple[Friend, ...]:
    return _EXPORTED.items(session, caller.id, show_friend)
