"""Issuing recovery codes, and resetting a password with one. Only a code's hash is stored."""

import secrets
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from parlor.api.http.inputs import invalid_request
from parlor.api.routes.players import PlayerWithToken
from parlor.errors import Forbidden, Missing, Unauthorized
from parlor.features.accounts import passwords
from parlor.features.accounts.models import AccountRow
from parlor.features.accounts.password_sign_in import PasswordSignIn, account_named
from parlor.features.accounts.players import lock_caller, lock_player
from parlor.features.accounts.schemas import MIN_PASSWORD_LENGTH
from parlor.features.accounts.service import revoke_tokens
from parlor.features.queries import PLAYER_ID
from parlor.features.recovery.models import RecoveryCodeRow
from parlor.runtime.limits import RateLimiter, Throttle
from parlor.runtime.token_cache import Caller, TokenCache
from parlor.store.database import Database

CODES_PER_SET = 10
PASSWORD_REMEMBERED = timedelta(minutes=10)

RESETS = Throttle("tries of a recovery code", burst=10, seconds=60)
"""Apart from the limit on sign-ins, which someone who forgot their password may have used up."""

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
_LOOKALIKES = str.maketrans("OIL", "011")


class Recovery:
    def __init__(
        self, database: Database, limits: RateLimiter, tokens: TokenCache, sign_ins: PasswordSignIn
    ) -> None:
        self._database, self._limits = database, limits
        self._tokens, self._sign_ins = tokens, sign_ins

    def issue_codes(self, caller: Caller, password: str | None) -> tuple[str, ...]:
        """The password is checked so that a stolen token is not enough to take the account."""
        just_given = (AccountRow.password_given_by == caller.token_id) & (
            AccountRow.password_given_at > func.now() - PASSWORD_REMEMBERED
        )
        theirs = select(AccountRow.password_hash, just_given).filter_by(player_id=caller.id)
        with self._database.transaction() as session:
            found = session.execute(theirs).first()
        if not found:
            raise Missing("no_account", "You have no password to recover yet.")
        stored_hash, was_just_given = found
        if not (passwords.verify(password, stored_hash) if password else was_just_given):
            raise Forbidden("wrong_password", "Give your current password to get recovery codes.")
        codes = tuple(_new_code() for _ in range(CODES_PER_SET))
        with self._database.transaction() as session:
            lock_caller(session, caller)
            cancel_codes(session, caller.id)
            session.add_all(RecoveryCodeRow(player_id=caller.id, hash=_hash(c)) for c in codes)
        return codes

    def reset_password(
        self, app_id: str, username: str, code: str, password: str, label: str | None, address: str
    ) -> PlayerWithToken:
        """Use the code up, set the password, and sign out every other device."""
        if len(password) < MIN_PASSWORD_LENGTH:
            message = f"Must have at least {MIN_PASSWORD_LENGTH} characters."
            raise invalid_request([(("password",), message)])
        self._limits.throttle(RESETS, f"{address} {app_id} {username.lower()}")
        digest = _hash(code)
        with_code = account_named(app_id, username).join(RecoveryCodeRow).filter_by(hash=digest)
        with self._database.transaction() as session:
            found = session.scalar(with_code)
        if found:
            new_hash = passwords.hash_password(password)
            with self._database.transaction() as session:
                player = lock_player(session, found.player_id)
                if player and (account := session.scalar(with_code)):
                    used = delete(RecoveryCodeRow).filter_by(player_id=player.id, hash=digest)
                    session.execute(used)
                    account.password_hash = new_hash
                    revoke_tokens(session, self._tokens, player.id)
                    return self._sign_ins.issue_token(session, player, account, label)
        detail = "The username or the recovery code is wrong, or the code has been used."
        raise Unauthorized("wrong_credentials", detail)


def cancel_codes(session: Session, player_id: str) -> None:
    session.execute(delete(RecoveryCodeRow).filter_by(player_id=player_id))


_CODES_LEFT = select(func.count()).where(RecoveryCodeRow.player_id == PLAYER_ID)


def export_codes_left(session: Session, caller: Caller) -> int:
    return session.scalars(_CODES_LEFT, {"player": caller.id}).one()


def _new_code() -> str:
    """It has 80 random bits, so it can't be guessed and needs no slow hash."""
    return "-".join("".join(secrets.choice(_ALPHABET) for _ in range(4)) for _ in range(4))


def _hash(code: str) -> bytes:
    """Case, spaces and hyphens are ignored, and O, I and L are read as the digits they resemble."""
    plain = "".join(filter(str.isalnum, code)).upper().translate(_LOOKALIKES)
    return sha256(plain.encode()).digest()
