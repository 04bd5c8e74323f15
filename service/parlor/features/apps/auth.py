"""An app's key, as a credential. It is looked up each time, so revoking it acts at once."""

from collections.abc import Sequence
from typing import Annotated

from flask import Request
from sqlalchemy import LargeBinary, select

from parlor.api.http.auth import Credential, bearer
from parlor.errors import Unauthorized
from parlor.features.apps.models import AppKeyRow, AppRow
from parlor.features.apps.schemas import App
from parlor.features.apps.service import KEY_IS_VALID, KEY_PREFIX
from parlor.matches.record import NO_APP
from parlor.runtime.token_cache import Caller, TokenCache
from parlor.store.batching import Batcher
from parlor.store.database import Database, any_key_in
from parlor.store.players import token_hash

SCHEME = {
    "app_key": {
        "type": "http",
        "scheme": "bearer",
        "description": "An app's key, from `parlor apps create`. Keep it on your backend.",
    }
}

_APPS_BY_KEY = (
    select(AppKeyRow.hash, AppRow.id, AppRow.name)
    .join_from(AppRow, AppKeyRow)
    .where(AppKeyRow.hash == any_key_in("hashes", LargeBinary), KEY_IS_VALID)
)


class AppKeys:
    """Concurrent look-ups share one query, so a flood of wrong keys takes only one connection."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._by_hash = Batcher(self._read)

    def app_of(self, key: str) -> App:
        if app := self._by_hash.get(token_hash(key)):
            return app
        raise Unauthorized("invalid_token", "That is not an app's key, or it has been revoked.")

    def _read(self, hashes: Sequence[bytes]) -> dict[bytes, App]:
        rows = self._database.run(_APPS_BY_KEY, {"hashes": list(hashes)})
        return {key_hash: App(app_id, name) for key_hash, app_id, name in rows}


def _app(request: Request, keys: AppKeys) -> App:
    key = bearer(request)
    if key is None:
        detail = "This request needs an app's key."
        raise Unauthorized("token_required", detail)
    return keys.app_of(key)


def read_any_credential(request: Request, keys: AppKeys, tokens: TokenCache) -> App | Caller | None:
    secret = bearer(request)
    if secret is None:
        return None
    return keys.app_of(secret) if secret.startswith(KEY_PREFIX) else tokens.by_token(secret)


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
