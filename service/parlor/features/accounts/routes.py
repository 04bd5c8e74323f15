from functools import partial

from sqlalchemy import select
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import PAGING, newest_first
from parlor.api.http.paging import PageQuery
from parlor.api.routes.players import Me, show_player
from parlor.errors import Forbidden, Missing
from parlor.features.accounts import passwords, service
from parlor.features.accounts.models import AccountRow
from parlor.features.accounts.password_sign_in import note_password_given
from parlor.features.accounts.players import NAME_NOT_ALLOWED, PlayerService, lock_caller
from parlor.features.accounts.schemas import (
    Account,
    NewAccount,
    Token,
    show_token,
)
from parlor.features.queries import PLAYER_NOT_FOUND, find_player
from parlor.runtime.limits import Throttle
from parlor.runtime.token_cache import TokenCache
from parlor.schema import Page
from parlor.sdk import NotNow
from parlor.store.database import Database
from parlor.store.models import TokenRow

routes = Routes("Accounts", "A player adds a username and a password, then signs in anywhere.")

SIGN_INS_BY_ADDRESS = Throttle("sign-ins from this address", burst=100, seconds=1)
ACCOUNT_CHANGES = Throttle("changes of account", burst=10, seconds=60)

EXAMPLE = {"username": "ada", "password": "the kitty is empty"}


@routes.operation(
    "GET", "/v1/me/account", errors={404: {"no_account": "The player has no username yet."}}
)
def get_account(session: Session, caller: Player) -> Account:
    """Read your username."""
    if account := session.get(AccountRow, caller.id):
        return Account(account.username)
    raise Missing("no_account", "You have no username yet.")


@routes.operation(
    "PUT",
    "/v1/me/account",
    errors={
        403: {"wrong_password": "`current_password` is missing or wrong."},
        409: {"username_taken": "Another player of the app has that username."},
        422: NAME_NOT_ALLOWED,
        503: {"sign_in_busy": "Too many passwords are waiting to be checked."},
    },
    throttles=[(ACCOUNT_CHANGES, "caller"), (SIGN_INS_BY_ADDRESS, "address")],
    example=EXAMPLE,
)
def set_account(
    database: Database, tokens: TokenCache, players: PlayerService, caller: Player, body: NewAccount
) -> Account:
    """Add a username and password, or change them.

    You keep your id and your matches. A new password signs out your other devices, and cancels
    your recovery codes.
    """
    with database.transaction() as session:
        stored = session.scalar(select(AccountRow.password_hash).filter_by(player_id=caller.id))
    # Without `current_password`, the new password is checked instead, so a retry succeeds.
    current = body.current_password or body.password
    wrong = Forbidden("wrong_password", "Give your current password to make this change.")
    if stored and not passwords.verify(current, stored):
        raise wrong
    new_hash = (
        stored if stored and current == body.password else passwords.hash_password(body.password)
    )
    try:
        with database.transaction() as session:
            lock_caller(session, caller)
            account = session.get(AccountRow, caller.id)
            account = account or AccountRow(player_id=caller.id, app_id=caller.app_id)
            if account.password_hash != stored:
                raise wrong
            if account.username != body.username.lower():
                players.vet_username(session, caller.app_id, body.username)
            if stored and new_hash != stored:
                service.revoke_tokens(session, tokens, caller.id, TokenRow.id != caller.token_id)
                players.password_changed(session, caller.id)
            account.username, account.password_hash = body.username.lower(), new_hash
            note_password_given(account, caller.token_id)
            session.add(account)
    except IntegrityError:
        raise NotNow("username_taken", "Someone else has that username.") from None
    return Account(account.username)


@routes.operation("GET", "/v1/tokens", errors=PAGING)
def list_tokens(session: Session, caller: Player, query: PageQuery) -> Page[Token]:
    """List your signed-in devices."""
    order, shown = (TokenRow.created_at, TokenRow.id), partial(show_token, caller.token_id)
    return newest_first(session, query, service.tokens_of(caller.id), order, shown)


@routes.operation(
    "DELETE",
    "/v1/tokens/<token_id>",
    errors={404: {"token_not_found": "The caller has no token with that id."}},
)
def revoke_token(tokens: TokenCache, session: Session, caller: Player, token_id: str) -> None:
    """Sign a device out.

    Its streams end. The id `current` stands for the token that you send.
    """
    wanted = caller.token_id if token_id == "current" else token_id
    if not service.revoke_tokens(session, tokens, caller.id, TokenRow.id == wanted):
        raise Missing("token_not_found", "You have no such token.")


@routes.operation("GET", "/v1/players/<player_id>", errors=PLAYER_NOT_FOUND)
def get_player(session: Session, caller: Player, player_id: str) -> Me:
    """Read another player's name."""
    player = find_player(session, caller.app_id, player_id)
    return show_player(player)
