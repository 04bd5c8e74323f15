"""Apps, their keys and their players. Only a key's hash is stored."""

import secrets
from collections.abc import Collection
from datetime import timedelta

from sqlalchemy import Select, bindparam, delete, exists, func, or_, select, update
from sqlalchemy.orm import Session

from parlor.errors import Forbidden
from parlor.features.apps.models import AppKeyRow, AppPlayerRow, AppRow
from parlor.features.apps.schemas import App
from parlor.features.privacy.models import ErasureRow
from parlor.features.queries import PLAYER_ID, no_such_player
from parlor.ids import new_id
from parlor.matches.record import NO_APP
from parlor.runtime.token_cache import Caller
from parlor.settings import Settings
from parlor.store.models import PlayerRow
from parlor.store.players import token_hash

KEY_PREFIX = "parlor_app_"

KEY_IS_VALID = or_(AppKeyRow.expires_at.is_(None), AppKeyRow.expires_at > func.now())

_NOT_BEING_DELETED = (
    select(PlayerRow, AppPlayerRow.external_id)
    .outerjoin(AppPlayerRow)
    .where(~exists().where(ErasureRow.player_id == PlayerRow.id))
)
_PLAYER = _NOT_BEING_DELETED.where(PlayerRow.app_id == bindparam("app"), PlayerRow.id == PLAYER_ID)


def create_app(session: Session, name: str) -> AppRow:
    app = AppRow(id=new_id(), name=name)
    session.add(app)
    session.flush()
    return app


def issue_key(session: Session, app_id: str) -> str:
    key = KEY_PREFIX + secrets.token_urlsafe(32)
    session.add(AppKeyRow(hash=token_hash(key), app_id=app_id))
    return key


def retire_keys(session: Session, app_id: str, grace: timedelta = timedelta()) -> None:
    """The app's keys expire after `grace`, except those that were due to expire sooner."""
    ends = func.least(AppKeyRow.expires_at, func.now() + grace)
    session.execute(update(AppKeyRow).filter_by(app_id=app_id).values(expires_at=ends))


def find_app_player(session: Session, app: App, player_id: str) -> tuple[PlayerRow, str | None]:
    """The player, and their `external_id` if they have one."""
    for player, external_id in session.execute(_PLAYER, {"app": app.id, "player": player_id}):
        return player, external_id
    raise no_such_player()


def players_of(app: App) -> Select[PlayerRow, str]:
    """Each player with their `external_id`, leaving out those who are being deleted."""
    return _NOT_BEING_DELETED.where(PlayerRow.app_id == app.id)


def players_by_external_id(app: App, external_ids: Collection[str]) -> Select[PlayerRow, str]:
    named = AppPlayerRow.external_id.in_(external_ids)
    return players_of(app).where(AppPlayerRow.app_id == app.id, named)


def is_signup_open(session: Session, app_id: str, settings: Settings) -> bool:
    if app_id == NO_APP and settings.guests == "off":
        return False
    return bool(session.scalar(select(AppRow.open_signup).filter_by(id=app_id)))


def set_open_signup(session: Session, app_id: str, value: bool) -> None:
    session.execute(update(AppRow).filter_by(id=app_id).values(open_signup=value))


def require_open_signup(session: Session, app_id: str, settings: Settings) -> None:
    """An app that does not exist gets the same refusal as one that is closed."""
    if is_signup_open(session, app_id, settings):
        return
    if app_id == NO_APP:
        raise Forbidden("guests_off", "This server takes no guests. Sign in through an app.")
    raise Forbidden("signup_closed", "This app is not taking new players.")


_EXTERNAL_ID = select(AppPlayerRow.external_id).filter_by(player_id=PLAYER_ID)


def export_external_id(session: Session, caller: Caller) -> str | None:
    return session.scalar(_EXTERNAL_ID, {"player": caller.id})


FREE_EXTERNAL_ID = delete(AppPlayerRow).filter_by(player_id=PLAYER_ID)
