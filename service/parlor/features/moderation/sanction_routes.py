"""Routes that ban, mute and rename a player."""

from sqlalchemy import delete, text
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.api.http.auth import PlayerEvenIfBanned
from parlor.api.http.blueprint import Routes
from parlor.api.http.inputs import invalid_request
from parlor.errors import Missing
from parlor.features.accounts.players import lock_player
from parlor.features.apps.auth import Backend
from parlor.features.apps.schemas import App
from parlor.features.apps.service import find_app_player
from parlor.features.moderation import sanctions
from parlor.features.moderation.enforcement import Enforcer, queue_enforcement
from parlor.features.moderation.models import LockedNameRow
from parlor.features.moderation.schemas import ForcedName, NewSanction, Sanction
from parlor.features.queries import PLAYER_NOT_FOUND
from parlor.runtime.token_cache import TokenCache
from parlor.store.database import Database
from parlor.store.models import PlayerRow
from parlor.store.players import lock_players

routes = Routes("Sanctions", "Your app's key bans, mutes and renames its players.")

_NO_SANCTION = {"no_sanction": "The player is neither banned nor muted."}
_LOCK_NAME = text("INSERT INTO locked_names (player_id) VALUES (:player) ON CONFLICT DO NOTHING")


@routes.operation(
    "PUT",
    "/v1/app/players/<player_id>/sanction",
    errors=PLAYER_NOT_FOUND,
    example={"kind": "mute", "reason": "Insults in chat"},
)
def set_sanction(
    database: Database,
    tokens: TokenCache,
    enforcer: Enforcer,
    caller: Backend,
    player_id: str,
    body: NewSanction,
) -> Sanction:
    """Ban or mute a player.

    It replaces the sanction that they have. A banned player's requests get 403 `banned`, their
    streams end, and they are removed from their lobbies and matches.
    """
    if body.until and body.until <= timestamps.to_datetime(timestamps.now()):
        raise invalid_request([(("until",), "Must be in the future.")])
    with database.transaction() as session:
        sanction = sanctions.impose(session, _locked_player(session, caller, player_id), body)
        tokens.player_changed(session, player_id)
        if body.kind == "mute":
            return sanction
        queue_enforcement(session, player_id)
    enforcer.first_pass(player_id)
    return sanction


@routes.operation(
    "GET",
    "/v1/app/players/<player_id>/sanction",
    errors={404: PLAYER_NOT_FOUND[404] | _NO_SANCTION},
)
def get_sanction(session: Session, caller: Backend, player_id: str) -> Sanction:
    """Read a player's ban or mute."""
    find_app_player(session, caller, player_id)
    return _sanction_of(session, player_id)


@routes.operation("DELETE", "/v1/app/players/<player_id>/sanction", errors=PLAYER_NOT_FOUND)
def lift_sanction(session: Session, caller: Backend, player_id: str) -> None:
    """Lift a ban or a mute.

    Their tokens work again. If they deleted their account while banned, they can sign up again.
    """
    try:
        sanctions.lift(session, _locked_player(session, caller, player_id))
    except Missing:
        if not sanctions.unban_logins_of(session, caller.id, player_id):
            raise


@routes.operation("GET", "/v1/me/sanction", errors={404: _NO_SANCTION})
def get_my_sanction(session: Session, caller: PlayerEvenIfBanned) -> Sanction:
    """Read why you are banned or muted, and until when."""
    return _sanction_of(session, caller.id)


@routes.operation(
    "PUT", "/v1/app/players/<player_id>/name", errors=PLAYER_NOT_FOUND, example={"name": "Player 7"}
)
def force_name(
    database: Database,
    tokens: TokenCache,
    enforcer: Enforcer,
    caller: Backend,
    player_id: str,
    body: ForcedName,
) -> ForcedName:
    """Set a player's name, and lock it.

    Neither the player nor `POST /v1/app/players` changes it until you unlock it. It also replaces
    the name on their seats in open and recent matches.
    """
    with database.transaction() as session:
        _locked_player(session, caller, player_id).name = body.name
        session.execute(_LOCK_NAME, {"player": player_id})
        tokens.player_changed(session, player_id)
        queue_enforcement(session, player_id)
    enforcer.first_pass(player_id)
    return body


@routes.operation("DELETE", "/v1/app/players/<player_id>/name", errors=PLAYER_NOT_FOUND)
def unlock_name(session: Session, caller: Backend, player_id: str) -> None:
    """Let a player change their name again."""
    find_app_player(session, caller, player_id)
    session.execute(delete(LockedNameRow).filter_by(player_id=player_id))


def _locked_player(session: Session, app: App, player_id: str) -> PlayerRow:
    """The first lock orders this change with any writing of the player's ratings, and the second
    with any sign-in, renaming or deletion."""
    lock_players(session, [player_id])
    lock_player(session, player_id)
    return find_app_player(session, app, player_id)[0]


def _sanction_of(session: Session, player_id: str) -> Sanction:
    if sanction := sanctions.in_force(session, player_id):
        return sanction
    raise Missing("no_sanction", "This account is neither banned nor muted.")
