"""Creating, renaming and signing in players, subject to the features' `vet_` functions."""

from dataclasses import replace

from sqlalchemy import bindparam, select
from sqlalchemy.orm import Session

from parlor.api.routes.players import PlayerWithToken
from parlor.errors import Unauthorized
from parlor.features.accounts.service import revoke_tokens, tokens_of
from parlor.features.interface import Installed, NameChoice
from parlor.runtime.services import Services
from parlor.runtime.token_cache import Caller, TokenCache
from parlor.store.models import PlayerRow, TokenRow
from parlor.store.players import create_player, issue_token

MAX_TOKENS = 100

NAME_NOT_ALLOWED = {"name_not_allowed": "The name holds a word that the app bars."}
NAME_LOCKED = {"name_locked": "A moderator has set the name, and only they can change it."}

_LOCK_PLAYER = select(PlayerRow).filter_by(id=bindparam("id")).with_for_update(key_share=True)
_TOKEN = select(TokenRow.id).filter_by(id=bindparam("id"))


class PlayerService:
    """Every route that sets a name or gives a device a token goes through this class."""

    def __init__(self, tokens: TokenCache, installed: Installed, services: Services) -> None:
        self._tokens, self._features, self._services = tokens, installed.features, services

    def create(
        self, session: Session, app_id: str, name: str, by_backend: bool = False
    ) -> PlayerRow:
        choice = NameChoice(name=name, app_id=app_id, player_id=None, by_backend=by_backend)
        return create_player(session, self._vetted_name(session, choice), app_id)

    def rename(
        self, session: Session, player: PlayerRow, name: str, by_backend: bool = False
    ) -> None:
        """The player's row must be locked."""
        choice = NameChoice(
            name=name, app_id=player.app_id, player_id=player.id, by_backend=by_backend
        )
        if (vetted := self._vetted_name(session, choice)) != player.name:
            player.name = vetted
            self._tokens.player_changed(session, player.id)

    def sign_in(self, session: Session, player: PlayerRow, label: str | None) -> PlayerWithToken:
        """Give a device a token. If the player already has `MAX_TOKENS`, the oldest is revoked.

        The player's row must be locked before their credentials are read: see `lock_player`.
        """
        self.vet_sign_in(session, player.id)
        held = tokens_of(player.id).with_only_columns(TokenRow.id)
        surplus = held.order_by(TokenRow.created_at.desc()).offset(MAX_TOKENS - 1)
        revoke_tokens(session, self._tokens, player.id, TokenRow.id.in_(surplus))
        _, token = issue_token(session, player.id, label)
        return PlayerWithToken(player.id, player.name, player.program or None, token=token)

    def vet_sign_in(self, session: Session, player_id: str) -> None:
        for feature in self._features:
            if feature.vet_sign_in:
                self._services.bind(feature.vet_sign_in)(session, player_id)

    def password_changed(self, session: Session, player_id: str) -> None:
        for feature in self._features:
            if feature.on_password_change:
                self._services.bind(feature.on_password_change)(session, player_id)

    def vet_username(self, session: Session, app_id: str, username: str) -> None:
        """Other players type a username, so it must pass the same checks as a new player's name."""
        self._vetted_name(session, NameChoice(name=username, app_id=app_id, player_id=None))

    def _vetted_name(self, session: Session, choice: NameChoice) -> str:
        for feature in self._features:
            if feature.vet_name:
                name = self._services.bind(feature.vet_name)(session, choice)
                choice = replace(choice, name=name)
        return choice.name


def lock_player(session: Session, player_id: str) -> PlayerRow | None:
    """Lock the player's row until the commit. All changes to their credentials take this lock.

    So a deletion or a change of password either commits before a sign-in, which then fails, or
    commits after it and revokes its token.
    """
    return session.scalar(_LOCK_PLAYER, {"id": player_id})


def lock_caller(session: Session, caller: Caller) -> PlayerRow:
    """Like `lock_player`, and refuses a caller who has been signed out since the request began."""
    player = lock_player(session, caller.id)
    if player and session.scalar(_TOKEN, {"id": caller.token_id}):
        return player
    raise Unauthorized("invalid_token", "You have been signed out.")
