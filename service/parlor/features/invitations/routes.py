from functools import partial

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import PAGING, newest_first
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.errors import Missing
from parlor.features.accounts.service import find_username
from parlor.features.blocks.service import either_blocks
from parlor.features.invitations import service
from parlor.features.invitations.models import InvitationRow
from parlor.features.invitations.schemas import (
    Invitation,
    InvitationFilters,
    NewInvitation,
    show_invitation,
)
from parlor.features.queries import each_value, find_player
from parlor.matches.catalogue import Catalogue
from parlor.matches.record import Match
from parlor.schema import Page
from parlor.sdk import Illegal, NotNow

routes = Routes("Invitations", "Ask a player to your lobby. They hear of it in their inbox.")

NOT_FOUND = {404: {"invitation_not_found": "The caller has no invitation with that id."}}
NOT_PENDING = {**NOT_FOUND, 409: {"invitation_closed": "The invitation is no longer pending."}}


@routes.operation(
    "POST",
    "/v1/matches/<match_id>/invitations",
    status=201,
    errors={
        403: ["not_seated"],
        404: ["player_not_found"],
        409: {
            "match_started": "The match has started.",
            "match_over": "The match is over.",
            "already_seated": "That player already has a seat in the match.",
            "already_invited": "That player has yet to answer another seat's invitation.",
            "removed_by_host": "The host has removed that player from the match.",
            "kept_apart": "One of the two players has blocked the other.",
            "invitation_declined": "That player has declined an invitation to this match.",
        },
    },
    throttles=[(service.INVITATIONS, "caller")],
    example={"username": "bo"},
)
def invite_player(
    repository: MatchRepository,
    matches: MatchService,
    session: Session,
    caller: Player,
    match_id: str,
    body: NewInvitation,
) -> Invitation:
    """Invite a player to a lobby that you sit in."""
    match = matches.lock(session, match_id)
    match.player_seat(caller)
    if bool(body.player_id) == bool(body.username):
        raise Illegal("invalid_request", "Say whom to invite, either by id or by username.")
    wanted = (
        find_username(session, caller.app_id, body.username) if body.username else body.player_id
    )
    invitation = service.invite(
        session, match, caller, find_player(session, caller.app_id, wanted).id
    )
    return get_invitation(repository, session, caller, invitation.id)


@routes.operation("GET", "/v1/invitations", errors=PAGING)
def list_invitations(
    repository: MatchRepository, session: Session, caller: Player, query: InvitationFilters
) -> Page[Invitation]:
    """List your invitations.

    By default, those that wait for your answer. None is listed between players kept apart.
    """
    rows, show = service.invitations_to_show(), partial(show_invitation, repository)
    theirs = (
        (InvitationRow.from_id if query.sent else InvitationRow.to_id) == caller.id,
        ~either_blocks(caller.id, InvitationRow.to_id if query.sent else InvitationRow.from_id),
    )
    order = (InvitationRow.created_at, InvitationRow.id)
    statuses = each_value(InvitationRow.status, query.status)
    return newest_first(session, query, rows, order, show, statuses, theirs)


@routes.operation("GET", "/v1/invitations/<invitation_id>", errors=NOT_FOUND)
def get_invitation(
    repository: MatchRepository, session: Session, caller: Player, invitation_id: str
) -> Invitation:
    """Read an invitation that you sent or got."""
    theirs = service.sent_or_received(caller.id)
    for row in session.execute(
        service.invitations_to_show().where(InvitationRow.id == invitation_id, theirs)
    ):
        return show_invitation(repository, *row)
    raise _no_such_invitation()


@routes.operation(
    "POST",
    "/v1/invitations/<invitation_id>/accept",
    errors={**NOT_FOUND, 409: ["invitation_closed", "kept_apart"], 429: ["too_many_matches"]},
)
def accept_invitation(
    matches: MatchService,
    catalogue: Catalogue,
    session: Session,
    caller: Player,
    invitation_id: str,
) -> Snapshot:
    """Accept an invitation, and take a seat on its `terms`."""
    match, invitation = _lock_pending(
        session, matches, invitation_id, InvitationRow.to_id == caller.id
    )
    return service.seat_guest(session, matches, catalogue, match.id, caller, invitation.seat)


@routes.operation("POST", "/v1/invitations/<invitation_id>/decline", errors=NOT_PENDING)
def decline_invitation(
    repository: MatchRepository,
    matches: MatchService,
    session: Session,
    caller: Player,
    invitation_id: str,
) -> Invitation:
    """Decline an invitation.

    Its sender is told, and you can't be asked to that match again. If it is a challenge, the match
    is cancelled.
    """
    match, invitation = _lock_pending(
        session, matches, invitation_id, InvitationRow.to_id == caller.id
    )
    service.decline(session, matches, match, invitation)
    return get_invitation(repository, session, caller, invitation_id)


@routes.operation("DELETE", "/v1/invitations/<invitation_id>", errors=NOT_PENDING)
def withdraw_invitation(
    matches: MatchService, session: Session, caller: Player, invitation_id: str
) -> None:
    """Withdraw an invitation that you sent.

    If it is a challenge, the match is cancelled.
    """
    _, invitation = _lock_pending(
        session, matches, invitation_id, InvitationRow.from_id == caller.id
    )
    service.withdraw(session, matches, invitation)


def _lock_pending(
    session: Session, matches: MatchService, invitation_id: str, theirs: ColumnElement[bool]
) -> tuple[Match, InvitationRow]:
    """The invitation is read after its match is locked, in case another request got there first."""
    wanted = (InvitationRow.id == invitation_id, theirs)
    if match_id := session.scalar(select(InvitationRow.match_id).where(*wanted)):
        match = matches.lock(session, match_id)
        if invitation := session.scalar(select(InvitationRow).where(*wanted).with_for_update()):
            if invitation.status != "pending":
                raise NotNow("invitation_closed", f"That invitation is {invitation.status}.")
            return match, invitation
    raise _no_such_invitation()


def _no_such_invitation() -> Missing:
    return Missing("invitation_not_found", "You have no such invitation.")
