"""An app's key, as a credential. It is looked up each time, so revoking it acts at once."""

from typing import Annotated

from flask import Request
from sqlalchemy import bindparam, select

from parlor.api.http.auth import Credential, bearer
from parlor.errors import Unauthorized
from parlor.features.apps.models import AppKeyRow, AppRow
from parlor.features.apps.schemas import App
from parlor.features.apps.service import KEY_IS_VALID, KEY_PREFIX
from parlor.matches.record import NO_APP
from parlor.runtime.token_cache import Caller, TokenCache
from parlor.store.database import Database
from parlor.store.players import token_hash

SCHEME = {
    "app_key": {
        "type": "http",
        "scheme": "bearer",
        "description": "An app's key, from `parlor apps create`. Keep it on your backend.",
    }
}

_APP_BY_KEY = (
    select(AppRow.id, AppRow.name)
    .join(AppKeyRow)
    .where(AppKeyRow.hash == bindparam("hash"), KEY_IS_VALID)
)


def _app(request: Request, database: Database) -> App:
    key = bearer(request)
    if key is None:
        detail = "This request needs an app's key."
        raise Unauthorized("token_required", detail)
    for row in database.run(_APP_BY_KEY, {"hash": token_hash(key)}):
        return App(*row)
    raise Unauthorized("invalid_token", "That is not an app's key, or it has been revoked.")


def read_any_credential(
    request: Request, database: Database, tokens: TokenCache
) -> App | Caller | None:
    secret = bearer(request)
    if secret is None:
        return None
    return _app(request, database) if secret.startswith(KEY_PREFIX) else tokens.by_token(secret)


def app_id_of(reader: App | Caller | None) -> str:
    if isinstance(reader, App):
        return reader.id
    return reader.app_id if reader else NO_APP


Backend = Annotated[App, Credential(_app, [{"app_key": []}], SCHEME)]
Reader = Annotated[
    App | Caller | None,
    Credential(read_any_credential, [{"token": []}, {"app_key": []}, {}], SCHEME),
]
"""For routes that a player, their app's backend and an anonymous caller may all read."""
