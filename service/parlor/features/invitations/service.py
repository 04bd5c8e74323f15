"""Sending and answering invitations, and keeping their status in step with their lobby."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from sqlalchemy import ColumnElement, Select, bindparam, false, func, select
from sqlalchemy.orm import Session

from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.features.blocks.service import require_not_blocked
from parlor.features.cleanup import deletion_of_unlocked
from parlor.features.inbox.service import notify
from parlor.features.invitations.models import InvitationRow
from parlor.features.invitations.schemas import Invitation, show_invitation
from parlor.features.queries import PLAYER_ID, ExportQuery, find_player
from parlor.ids import new_id
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match, Person
from parlor.matches.terms import terms_of
from parlor.runtime.limits import Throttle
from parlor.runtime.token_cache import Caller
from parlor.sdk import NotNow
from parlor.sdk.wire import publish
from parlor.store.database import after_commit, any_key_in
from parlor.store.models import MatchRow, PlayerRow
from parlor.store.players import lock_players

INVITATIONS = Throttle("invitations", burst=30, seconds=20)

_TO_PLAYER = select(InvitationRow).filter_by(match_id=bindparam("match"), to_id=PLAYER_ID)
_PENDING = (
    select(InvitationRow)
    .filter_by(match_id=any_key_in("matches"), status="pending")
    .with_for_update()
)


def invitations_to_show() -> Select[InvitationRow, Any, Any, str]:
    """Rows for `show_invitation`."""
    player = func.json_build_array(PlayerRow.name, func.nullif(PlayerRow.program, false()))
    sender, recipient = (
        select(player).where(PlayerRow.id == player_id).scalar_subquery()
        for player_id in (InvitationRow.from_id, InvitationRow.to_id)
    )
    record = select(MatchRow.record).filter_by(id=InvitationRow.match_id).scalar_subquery()
    return select(InvitationRow, sender, recipient, record)


def invite(
    session: Session,
    match: Match,
    sender: Person,
    to_id: str,
    rematch_of: str | None = None,
    seat: int | None = None,
) -> InvitationRow:
    """Asking twice gives the same invitation, and no second notice."""
    lock_players(session, [sender.id, to_id])
    find_player(session, match.app_id, to_id)
    lobby.require_waiting(match)
    if to_id in match.people.values():
        raise NotNow("already_seated", "That player already has a seat in this match.")
    if to_id in match.removed:
        raise NotNow("removed_by_host", "The host has removed that player from this match.")
    # Only the sender is checked here, so that they can't learn of blocks between other players.
    require_not_blocked(session, [to_id], [sender.id])
    for earlier in session.scalars(_TO_PLAYER, {"match": match.id, "player": to_id}):
        if earlier.status == "pending" and earlier.from_id == sender.id:
            return earlier
        if earlier.status == "pending":
            raise NotNow("already_invited", "Someone else at the table has invited that player.")
        if earlier.status == "declined":
            raise NotNow("invitation_declined", "That player has declined this match.")
    invitation = InvitationRow(
        id=new_id(),
        match_id=match.id,
        game=match.game,
        from_id=sender.id,
        to_id=to_id,
        rematch_of=rematch_of,
        terms=publish(terms_of(match)).decode(),
        seat=seat,
    )
    session.add(invitation)
    session.flush()
    _notify(session, match, invitation, "invited")
    return invitation


def seat_guest(
    session: Session,
    matches: MatchService,
    catalogue: Catalogue,
    match_id: str,
    guest: Person,
    offered_seat: int | None,
) -> Snapshot:
    """The caller has locked the match, and checked that the guest is welcome in it."""

    def join(match: Match, now: float) -> Change:
        free = [seat for seat, occupant in enumerate(match.seats) if not occupant]
        seat = offered_seat if offered_seat in free else None
        return lobby.join(match, catalogue[match.game], guest, now, seat)

    return matches.change_in(session, match_id, join)


def decline(
    session: Session, matches: MatchService, match: Match, invitation: InvitationRow
) -> None:
    invitation.status = "declined"
    if invitation.is_challenge:
        matches.change_in(session, match.id, partial(_cancel_lobby, "declined"))
    _notify(session, match, invitation, "declined")


def withdraw(session: Session, matches: MatchService, invitation: InvitationRow) -> None:
    invitation.status = "withdrawn"
    if invitation.is_challenge:
        matches.change_in(session, invitation.match_id, partial(_cancel_lobby, "host"))


def _cancel_lobby(reason: str, match: Match, now: float) -> Change | None:
    return lobby.cancel(match, reason, now) if match.status == "waiting" else None


def settle_invitations(session: Session, changes: Sequence[Change]) -> None:
    """An effect of a lobby's steps. A guest who is seated by any route has accepted.

    It withdraws invitations in the step that changes what they offer. Accepting takes the same
    lock on the match, so nobody can be seated on terms that their invitation did not show.
    """
    lobbies = {c.match.id: c for c in changes if c.before.status == "waiting" and c.before.version}
    if not lobbies:
        return
    for invitation in session.scalars(_PENDING, {"matches": list(lobbies)}).all():
        before, match = lobbies[invitation.match_id].before, lobbies[invitation.match_id].match
        seated = match.people.values()
        if invitation.to_id in seated:
            invitation.status = "accepted"
            _notify(session, match, invitation, "accepted")
        elif match.status != "waiting":
            invitation.status = "expired"
        elif _offer_of(before) != _offer_of(match):
            invitation.status = "withdrawn"
        elif invitation.from_id not in seated and not invitation.rematch_of:
            invitation.status = "withdrawn"  # A rematch is the whole table's, whoever asked first.


def _offer_of(match: Match) -> object:
    return publish(terms_of(match)), bot_levels(match)


def bot_levels(match: Match) -> list[str]:
    return sorted(occupant.level for occupant in match.seats if occupant and occupant.level)


def _notify(session: Session, match: Match, invitation: InvitationRow, notice_type: str) -> None:
    by, recipient = invitation.to_id, invitation.from_id
    if notice_type == "invited":
        by, recipient = recipient, by
    rematch_of = invitation.rematch_of
    notify(
        session,
        match,
        recipient,
        notice_type,
        invitation_id=invitation.id,
        by=by,
        rematch_of=rematch_of,
    )


def sent_or_received(player_id: str) -> ColumnElement[bool]:
    return (InvitationRow.from_id == player_id) | (InvitationRow.to_id == player_id)


_EXPORTED = ExportQuery(invitations_to_show().where(sent_or_received(PLAYER_ID)), InvitationRow.id)


def export_invitations(
    session: Session, caller: Caller, repository: MatchRepository
) -> tuple[Invitation, ...]:
    return _EXPORTED.items(session, caller.id, partial(show_invitation, repository))


_WAITING_CHALLENGES = (
    select(InvitationRow.match_id)
    .filter_by(to_id=PLAYER_ID, status="pending")
    .where(InvitationRow.is_challenge)
)


def _cancel_challenges_to(session: Session, player_id: str, matches: MatchService) -> None:
    """It is done after the commit, because a match can't be locked while a player is.

    If it fails, the lobby expires as any other does.
    """
    for match_id in session.connection().scalars(_WAITING_CHALLENGES, {"player": player_id}):
        after_commit(session, partial(matches.change, match_id, partial(_cancel_lobby, "declined")))


DELETE_INVITATIONS = (
    _cancel_challenges_to,
    deletion_of_unlocked(InvitationRow, sent_or_received(PLAYER_ID)),
)
