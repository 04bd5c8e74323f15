"""Finding the player that a token belongs to."""

import math
import time
from collections.abc import Sequence
from contextlib import suppress
from datetime import timedelta
from hashlib import blake2s

from sqlalchemy import LargeBinary, bindparam, func, select, update
from sqlalchemy.orm import Session

from parlor.errors import Forbidden, Unauthorized
from parlor.matches.record import Person
from parlor.store import pubsub
from parlor.store.batching import Batcher
from parlor.store.database import OUTAGES, AnyRow, Database, after_commit, any_key_in
from parlor.store.models import PlayerRow, TokenRow
from parlor.store.players import IS_BANNED, token_hash
from parlor.store.pubsub import PLAYER, Listener

CACHE_SECONDS = 600
"""A token is read again after this long, which records its use and catches a change made in SQL.

It is longer than most turns, so that a player's next move seldom needs that read."""
MOST_CACHED = 50_000
"""With this many tokens, or this many changed players, the cache starts afresh."""
USE_PRECISION = timedelta(days=1)
"""A token's `last_used_at` is written only when it is at least this old."""

_USE_IS_STALE = TokenRow.last_used_at < func.now() - USE_PRECISION
_HOLDERS = select(
    TokenRow.hash,
    _USE_IS_STALE,
    PlayerRow.id,
    PlayerRow.name,
    PlayerRow.app_id,
    PlayerRow.program,
    func.coalesce(TokenRow.parent_id, TokenRow.id),
    IS_BANNED,
).where(TokenRow.player_id == PlayerRow.id, TokenRow.hash == any_key_in("hashes", LargeBinary))
_BY_TOKEN = _HOLDERS.where(TokenRow.parent_id.is_(None))
_BY_TICKET = _HOLDERS.where(TokenRow.expires_at > func.now())
_RECORD_USE = (
    update(TokenRow)
    .where(TokenRow.id == bindparam("token_id"), _USE_IS_STALE)
    .values(last_used_at=func.now())
)


class Caller(Person, frozen=True, kw_only=True):
    """The player making a request."""

    token_id: str
    read_at: float
    """When their token was asked of Postgres, in monotonic time."""


def banned() -> Forbidden:
    return Forbidden("banned", "This account is banned. You can still export it or delete it.")


class TokenCache:
    """A cached token is trusted only while the worker would hear of its being revoked."""

    def __init__(self, database: Database, listener: Listener) -> None:
        self._database = database
        self._listener = listener
        self._holders = Batcher(self._read_holders)
        self._callers: dict[bytes, Caller] = {}
        self._changed_at: dict[str, float] = {}
        self._reset_at = -math.inf
        listener.on(PLAYER, self._forget_player, self._forget_all)

    def by_token(self, secret: str, even_if_banned: bool = False) -> Caller:
        # Like Postgres, the cache holds only a hash of each token, but one that is quicker to make.
        digest, now = blake2s(secret.encode()).digest(), time.monotonic()
        cached = self._callers.get(digest)
        if cached and cached.read_at > now - CACHE_SECONDS and self.is_current(cached):
            return cached
        if not (row := self._holders.get(token_hash(secret))):
            raise Unauthorized("invalid_token", "That token is unknown, or has been revoked.")
        _, use_is_stale, *person, token_id, is_banned = row
        caller = Caller(*person, token_id=token_id, read_at=now)
        if use_is_stale:
            with suppress(*OUTAGES):  # A read-only database still serves reads.
                self._database.run(_RECORD_USE, {"token_id": token_id})
        if not is_banned:  # A ban is never cached, so that it ends on time.
            if len(self._callers) >= MOST_CACHED:
                self._forget_all()
            self._callers[digest] = caller
        elif not even_if_banned:
            raise banned()
        return caller

    def by_ticket(self, secret: str) -> Caller:
        now, hashes = time.monotonic(), {"hashes": [token_hash(secret)]}
        for _, _, *person, token_id, is_banned in self._database.run(_BY_TICKET, hashes):
            if is_banned:
                raise banned()
            return Caller(*person, token_id=token_id, read_at=now)
        raise Unauthorized("invalid_ticket", "That stream ticket is unknown, or has expired.")

    def is_current(self, caller: Caller) -> bool:
        """False if the player may have changed since their query began, or while it ran."""
        changed_at = self._changed_at.get(caller.id, self._reset_at)
        return self._listener.connected and caller.read_at > changed_at

    def player_changed(self, session: Session, player_id: str) -> None:
        """After a change of name, token or ban, every worker reloads it and rechecks streams."""
        pubsub.send(session, PLAYER, player_id)
        after_commit(session, lambda: self._forget_player(player_id))

    def _read_holders(self, hashes: Sequence[bytes]) -> dict[bytes, AnyRow]:
        return {row[0]: row for row in self._database.run(_BY_TOKEN, {"hashes": hashes})}

    def _forget_player(self, player_id: str) -> None:
        if len(self._changed_at) >= MOST_CACHED:
            self._forget_all()
        self._changed_at[player_id] = time.monotonic()

    def _forget_all(self) -> None:
        self._callers, self._changed_at, self._reset_at = {}, {}, time.monotonic()
