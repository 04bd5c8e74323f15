from dataclasses import replace

from msgspec.structs import asdict
from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.options import options_of
from parlor.api.routes.games import game_named
from parlor.engine.match_service import MatchService
from parlor.engine.repository import MatchRepository
from parlor.engine.snapshot import MatchRenderer
from parlor.features.challenges.schemas import Challenge, NewChallenge
from parlor.features.invitations import service as invitations
from parlor.features.invitations.models import InvitationRow
from parlor.features.invitations.schemas import show_invitation
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.runtime.limits import NEW_MATCHES, RateLimiter
from parlor.sdk import Illegal, NotNow
from parlor.sdk.position import Clock
from parlor.settings import Settings
from parlor.store.players import lock_players

routes = Routes("Challenges", "Open a private match and invite its players, in one request.")

MAX_UNANSWERED = 10
"""How many of one player's challenges may wait for the same opponent."""

_UNANSWERED = (
    select(func.count())
    .select_from(InvitationRow)
    .filter_by(
        from_id=bindparam("from"), to_id=bindparam("to"), status="pending", is_challenge=True
    )
)
_SENT = invitations.invitations_to_show().where(InvitationRow.match_id == bindparam("match"))


@routes.operation(
    "POST",
    "/v1/challenges",
    status=201,
    errors={
        404: ["game_not_found", "player_not_found"],
        409: {
            "kept_apart": "One of the two players has blocked the other.",
            "too_many_challenges": f"{MAX_UNANSWERED} challenges already wait for that player.",
        },
        422: ["that_is_you", "wrong_seat_count"],
        429: ["too_many_matches"],
    },
    throttles=[(invitations.INVITATIONS, "caller")],
    example={"to": ["5f1c0a9e3b7d4c2a8e6f0b1d"]},
)
def create_challenge(
    catalogue: Catalogue,
    matches: MatchService,
    repository: MatchRepository,
    renderer: MatchRenderer,
    limits: RateLimiter,
    settings: Settings,
    session: Session,
    caller: Player,
    body: NewChallenge,
) -> Challenge:
    """Challenge one or more players.

    Each gets an invitation, and play starts when all have accepted. The match is cancelled if one
    declines, or if nobody answers for a week.
    """
    opponent_ids = list(dict.fromkeys(body.to))
    if caller.id in opponent_ids:
        raise Illegal("that_is_you", "You can't challenge yourself.")
    game = game_named(catalogue, body.game)
    plan = lobby.Plan(
        seats=1 + len(opponent_ids),
        options=options_of(game, body.options),
        clock=body.clock or Clock(),
        rated=body.rated,
    )
    settings = replace(settings, lobby_seconds=body.expires_after_seconds)
    change = lobby.create(game, plan, [caller], settings, timestamps.now())
    limits.spend(NEW_MATCHES, caller.id)

    lock_players(session, [caller.id, *opponent_ids])
    snapshot = matches.open(session, change)
    for opponent_id in opponent_ids:
        _require_few_unanswered(session, caller.id, opponent_id)
        invitations.invite(session, snapshot.match, caller, opponent_id).is_challenge = True
    sent = session.execute(_SENT, {"match": snapshot.match.id})
    shown = {row[0].to_id: show_invitation(repository, *row) for row in sent}
    match = renderer.render(snapshot.match, snapshot.match.seat_of(caller))
    return Challenge(**asdict(match), invitations=tuple(shown[each] for each in opponent_ids))


def _require_few_unanswered(session: Session, from_id: str, to_id: str) -> None:
    if session.scalars(_UNANSWERED, {"from": from_id, "to": to_id}).one() >= MAX_UNANSWERED:
        detail = f"That player has yet to answer {MAX_UNANSWERED} of your challenges."
        raise NotNow("too_many_challenges", detail)
