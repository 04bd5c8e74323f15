"""Revoking a player's Sign in with Apple, which Apple requires when an account is deleted.

Revoking takes a refresh token, which Apple gives in exchange for the authorization code that comes
with a sign-in. Both calls are made by a background job, so that no request waits for Apple.
"""

import logging
import time
from contextlib import suppress
from datetime import timedelta
from urllib.parse import urlencode

import jwt
import msgspec
from sqlalchemy import case, delete, func, update
from sqlalchemy.orm import Session

from parlor.engine.leases import LeaseLoop, lease_statement
from parlor.features.identities.id_tokens import VerifiedToken
from parlor.features.identities.models import AppleGrantRow, ProviderRow
from parlor.features.identities.providers import APPLE
from parlor.features.outbox.guard import guard_of
from parlor.features.outbox.sending import LOOK_UP_SECONDS, REQUEST_SECONDS, NoAnswer, Target
from parlor.features.queries import PLAYER_ID
from parlor.ids import new_id
from parlor.settings import Settings
from parlor.store.database import Database, after_commit

log = logging.getLogger(__name__)

POLL_SECONDS = 10
LEASE = timedelta(seconds=LOOK_UP_SECONDS + REQUEST_SECONDS + 15)
EXCHANGE_RETRY_SECONDS = (1, 5, 20, 60, 120)
"""An authorization code is valid for five minutes."""
REVOKE_RETRY_SECONDS = (1, 10, 60, 600, 3600, *[6 * 3600] * 28)
"""About a week, which leaves time to replace a key that Apple refuses."""
CLIENT_SECRET_SECONDS = 300
MAX_BYTES = 64 * 1024

_LEASE = lease_statement(AppleGrantRow.id, AppleGrantRow.due_at, func.now() + LEASE)
# A due time that is already set may be a worker's lease on the exchange, so it stays.
_QUEUE_REVOCATION = (
    update(AppleGrantRow)
    .filter_by(player_id=PLAYER_ID)
    .values(player_id=None, due_at=func.coalesce(AppleGrantRow.due_at, func.now()))
)


class _Reply(msgspec.Struct):
    refresh_token: str | None = None
    error: str | None = None


class _CallFailed(Exception):
    def __init__(self, reason: str, retry_after: float | None = None) -> None:
        super().__init__(reason)
        self.reason, self.retry_after = reason, retry_after or 0


class AppleGrants:
    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._guard = database, guard_of(settings)
        self.loop = LeaseLoop(
            "Sign in with Apple", self._claim, self._work, concurrency=16, poll_seconds=POLL_SECONDS
        )

    def keep(
        self, session: Session, player_id: str, token: VerifiedToken, code: str | None
    ) -> None:
        """Queue the exchange of a sign-in's authorization code, if the app has an Apple key."""
        if code and token.provider.private_key:
            grant = AppleGrantRow(
                id=new_id(),
                app_id=token.provider.app_id,
                player_id=player_id,
                client_id=token.client_id,
                authorization_code=code,
                due_at=func.now(),
            )
            session.add(grant)
            after_commit(session, self.loop.poll_in)

    def revoke(self, session: Session, player_id: str) -> None:
        """Queue the revocation of the player's grants, which then no longer name the player."""
        if session.connection().execute(_QUEUE_REVOCATION, {"player": player_id}).rowcount:
            after_commit(session, self.loop.poll_in)

    def _claim(self, most: int) -> list[AppleGrantRow]:
        leased = self._database.run(_LEASE.returning(AppleGrantRow), {"most": most})
        return [AppleGrantRow(**row._asdict()) for row in leased]

    def _work(self, grant: AppleGrantRow) -> None:
        try:
            if grant.refresh_token:
                self._call(
                    grant, "revoke", token=grant.refresh_token, token_type_hint="refresh_token"
                )
                self._database.run(delete(AppleGrantRow).filter_by(id=grant.id))
            else:
                self._exchange(grant)
        except _CallFailed as failure:
            self._retry_or_give_up(grant, failure)

    def _exchange(self, grant: AppleGrantRow) -> None:
        code = grant.authorization_code
        token = self._call(grant, "token", grant_type="authorization_code", code=code).refresh_token
        if not token:
            raise _CallFailed("no refresh token")
        # The player may have been deleted during the call. The grant is then revoked at once.
        due_at = case((AppleGrantRow.player_id.is_(None), func.now()))
        exchanged = update(AppleGrantRow).filter_by(id=grant.id)
        exchanged = exchanged.values(
            refresh_token=token, authorization_code=None, due_at=due_at, failures=0
        )
        # Rows with no due time hold earlier refresh tokens for the same grant, and one is enough.
        earlier = delete(AppleGrantRow).filter_by(
            player_id=grant.player_id, client_id=grant.client_id, due_at=None
        )
        with self._database.transaction() as session:
            session.execute(earlier)
            session.execute(exchanged)
        self.loop.poll_in(0)

    def _retry_or_give_up(self, grant: AppleGrantRow, failure: _CallFailed) -> None:
        waits = REVOKE_RETRY_SECONDS if grant.refresh_token else EXCHANGE_RETRY_SECONDS
        giving_up = failure.reason == "invalid_grant" or grant.failures >= len(waits)
        log.warning(
            "Apple did not %s for the app %r (%r). %s",
            "revoke a grant" if grant.refresh_token else "exchange an authorization code",
            grant.app_id,
            failure.reason[:100],
            "Giving up." if giving_up else "It will be tried again.",
        )
        if giving_up:
            self._database.run(delete(AppleGrantRow).filter_by(id=grant.id))
            return
        seconds = max(waits[grant.failures], min(failure.retry_after, waits[-1]))
        due_at = func.now() + timedelta(seconds=seconds)
        row = update(AppleGrantRow).filter_by(id=grant.id)
        self._database.run(row.values(due_at=due_at, failures=grant.failures + 1))
        self.loop.poll_in(seconds)

    def _call(self, grant: AppleGrantRow, endpoint: str, **fields: str | None) -> _Reply:
        with self._database.reading() as session:
            apple = session.get(ProviderRow, (grant.app_id, APPLE))
        if not apple or not apple.private_key:
            raise _CallFailed("the app has no Apple key")
        now = int(time.time())
        claims = {"iss": apple.team_id, "sub": grant.client_id, "aud": apple.issuer}
        claims_in_time = {**claims, "iat": now, "exp": now + CLIENT_SECRET_SECONDS}
        secret = jwt.encode(claims_in_time, apple.private_key, "ES256", {"kid": apple.key_id})
        form = urlencode({"client_id": grant.client_id, "client_secret": secret, **fields})
        headers = {"Content-Type": "application/x-www-form-urlencoded"}
        try:
            target = Target.resolve(self._guard, f"{apple.issuer.rstrip('/')}/auth/{endpoint}")
            answer = target.request("POST", headers, form.encode(), read=MAX_BYTES)
        except NoAnswer as error:
            raise _CallFailed(error.code) from None
        reply = _Reply()
        with suppress(ValueError, RecursionError):  # A revocation's answer has no body.
            reply = msgspec.json.decode(answer.body, type=_Reply)
        if answer.status != 200:
            raise _CallFailed(reply.error or f"status {answer.status}", answer.retry_after)
        return reply


def run_apple_grants(grants: AppleGrants) -> None:
    grants.loop.run()
