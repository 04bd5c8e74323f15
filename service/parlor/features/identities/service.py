"""Linking identities to players, and signing in by them."""

import secrets

from sqlalchemy import Select, bindparam, delete, select, text
from sqlalchemy.orm import Session

from parlor.api.routes.players import PlayerWithToken
from parlor.errors import Missing
from parlor.features.accounts.models import AccountRow
from parlor.features.accounts.players import PlayerService, lock_caller, lock_player
from parlor.features.apps.models import AppPlayerRow
from parlor.features.apps.service import require_open_signup
from parlor.features.apps.signup_routes import NEW_GUESTS
from parlor.features.identities.apple import AppleGrants
from parlor.features.identities.id_tokens import VerifiedToken, mark_used
from parlor.features.identities.models import IdentityRow
from parlor.features.identities.providers import APPLE, providers_of
from parlor.features.identities.schemas import Identity, SignIn, show_identity
from parlor.features.queries import PLAYER_ID
from parlor.runtime.limits import RateLimiter
from parlor.runtime.token_cache import Caller
from parlor.sdk import NotNow
from parlor.settings import Settings
from parlor.store.database import Database

_LOCK_IDENTITY = text("SELECT pg_advisory_xact_lock(3, hashtext(:subject))")
_IDENTITY = select(IdentityRow).filter_by(
    app_id=bindparam("app"), issuer=bindparam("issuer"), subject=bindparam("subject")
)
_HOLDER = _IDENTITY.with_only_columns(IdentityRow.player_id)


class IdentityService:
    def __init__(
        self,
        database: Database,
        settings: Settings,
        limits: RateLimiter,
        players: PlayerService,
        apple: AppleGrants,
    ) -> None:
        self._database, self._settings, self._limits = database, settings, limits
        self._players, self._apple = players, apple

    def sign_in(self, token: VerifiedToken, body: SignIn, address: str) -> PlayerWithToken:
        """An identity that nobody has linked becomes a new player, if the app's sign-up is open."""
        app_id = token.provider.app_id
        with self._database.reading() as session:
            is_new = not _holder_of(session, token)
        if is_new:
            self._limits.throttle(NEW_GUESTS, address)
        with self._database.transaction() as session:
            _lock_identity(session, token)
            holder_id = _holder_of(session, token)
            player = lock_player(session, holder_id) if holder_id else None
            # The identity is read again, as it may have been unlinked while we waited for the lock.
            if not player or not _holder_of(session, token):
                require_open_signup(session, app_id, self._settings)
                # The token's own `name` is not used, since a real name would be shown to strangers.
                name = body.name or f"Player {1000 + secrets.randbelow(9000)}"
                player = self._players.create(session, app_id, name)
                _add_identity(session, player.id, token)
            mark_used(session, token)
            self._apple.keep(session, player.id, token, body.authorization_code)
            return self._players.sign_in(session, player, body.label)

    def link(self, caller: Caller, token: VerifiedToken, code: str | None) -> Identity:
        with self._database.transaction() as session:
            _lock_identity(session, token)
            lock_caller(session, caller)
            if linked := session.scalar(_IDENTITY, _key_of(token)):
                if linked.player_id == caller.id:
                    return show_identity(linked)
                detail = "That account belongs to another player. Sign in with it to play as them."
                raise NotNow("identity_taken", detail)
            if session.get(IdentityRow, (caller.id, token.provider.name)):
                detail = "You have linked another account of that kind. Unlink it first."
                raise NotNow("provider_already_linked", detail)
            mark_used(session, token)
            self._apple.keep(session, caller.id, token, code)
            identity = _add_identity(session, caller.id, token)
            self._players.vet_sign_in(session, caller.id)  # The identity may be a banned player's.
            return show_identity(identity)

    def unlink(self, session: Session, caller: Caller, provider: str, force: bool) -> None:
        lock_caller(session, caller)
        identity = session.get(IdentityRow, (caller.id, provider))
        if not identity:
            raise Missing("identity_not_found", "You have linked no such account.")
        if not force and _ways_in(session, caller) == {provider}:
            detail = "That is your only way to sign in. Add a password or another account first."
            raise NotNow("last_sign_in_method", detail)
        session.delete(identity)
        if provider == APPLE:
            self._apple.revoke(session, caller.id)


def identities_of(player_id: str) -> Select[IdentityRow]:
    return select(IdentityRow).filter_by(player_id=player_id)


_EXPORTED = identities_of(PLAYER_ID).order_by(IdentityRow.provider)


def export_identities(session: Session, caller: Caller) -> tuple[Identity, ...]:
    return tuple(map(show_identity, session.scalars(_EXPORTED, {"player": caller.id})))


UNLINK_ALL = delete(IdentityRow).filter_by(player_id=PLAYER_ID)


def revoke_apple_grants(session: Session, player_id: str, apple: AppleGrants) -> None:
    apple.revoke(session, player_id)


def _ways_in(session: Session, caller: Caller) -> set[str]:
    """The providers by which the player can still sign in, and any password or backend."""
    issuers = {each.issuer for each in providers_of(session, caller.app_id)}
    identities = session.scalars(identities_of(caller.id))
    ways = {each.provider for each in identities if each.issuer in issuers}
    if session.get(AccountRow, caller.id) or session.get(AppPlayerRow, caller.id):
        ways.add("a password or a backend")
    return ways


def _lock_identity(session: Session, token: VerifiedToken) -> None:
    """Two requests for one new identity would otherwise both try to add it."""
    session.execute(_LOCK_IDENTITY, {"subject": token.subject})


def _key_of(token: VerifiedToken) -> dict[str, str]:
    return {"app": token.provider.app_id, "issuer": token.provider.issuer, "subject": token.subject}


def _holder_of(session: Session, token: VerifiedToken) -> str | None:
    return session.scalar(_HOLDER, _key_of(token))


def _add_identity(session: Session, player_id: str, token: VerifiedToken) -> IdentityRow:
    identity = IdentityRow(
        player_id=player_id,
        provider=token.provider.name,
        app_id=token.provider.app_id,
        issuer=token.provider.issuer,
        subject=token.subject,
    )
    session.add(identity)
    session.flush()
    return identity
