"""A player's username, and their tokens: one for each device."""

from functools import partial

from sqlalchemy import ColumnElement, Select, delete, select
from sqlalchemy.orm import Session

from parlor.features.accounts.models import AccountRow
from parlor.features.accounts.schemas import Token, show_token
from parlor.features.queries import PLAYER_ID, ExportQuery
from parlor.runtime.token_cache import Caller, TokenCache
from parlor.store.models import TokenRow


def tokens_of(player_id: str) -> Select[TokenRow]:
    return select(TokenRow).filter_by(player_id=player_id, parent_id=None)


def revoke_tokens(
    session: Session, tokens: TokenCache, player_id: str, *conditions: ColumnElement[bool]
) -> bool:
    """Streams opened with them end too, on every node. False if there were none to revoke."""
    theirs = delete(TokenRow).filter_by(player_id=player_id, parent_id=None)
    revoked = session.scalars(theirs.where(*conditions).returning(TokenRow.id)).all()
    if revoked:
        tokens.player_changed(session, player_id)
    return bool(revoked)


def find_username(session: Session, app_id: str, username: str) -> str | None:
    """The id of the app's player who has this username."""
    named = select(AccountRow.player_id).filter_by(app_id=app_id, username=username.lower())
    return session.scalar(named)


_USERNAME = select(AccountRow.username).filter_by(player_id=PLAYER_ID)


def export_username(session: Session, caller: Caller) -> str | None:
    return session.scalar(_USERNAME, {"player": caller.id})


_EXPORTED_TOKENS = ExportQuery(tokens_of(PLAYER_ID), TokenRow.id)


def export_tokens(session: Session, caller: Caller) -> tuple[Token, ...]:
    return _EXPORTED_TOKENS.items(session, caller.id, partial(show_token, caller.token_id))


SIGN_OUT = (
    delete(AccountRow).filter_by(player_id=PLAYER_ID),
    delete(TokenRow).filter_by(player_id=PLAYER_ID, parent_id=None),
)
