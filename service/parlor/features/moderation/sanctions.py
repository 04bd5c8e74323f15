"""Setting and lifting bans, mutes and forced names, and the checks that they add elsewhere."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import cast

from sqlalchemy import delete, func, select, text
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.errors import Forbidden
from parlor.features.chat.models import MuteRow
from parlor.features.interface import NameChoice
from parlor.features.moderation.models import BannedLoginRow, LockedNameRow, SanctionRow
from parlor.features.moderation.schemas import NewSanction, Sanction, SanctionKind
from parlor.features.queries import PLAYER_ID
from parlor.runtime.token_cache import Caller, banned
from parlor.sdk.wire import pack
from parlor.store.models import PlayerRow
from parlor.store.players import IS_BANNED

NO_END = datetime(9000, 1, 1, tzinfo=UTC)
"""The end of a permanent sanction. Python's datetime can't hold Postgres's `infinity`."""

_LOGINS = text("""
SELECT ARRAY[external_id] FROM app_players WHERE player_id = :player
UNION ALL
SELECT ARRAY[issuer, subject] FROM identities WHERE player_id = :player
""")
_LIFT = text("""
WITH sanction AS (DELETE FROM sanctions WHERE player_id = :player),
    mute AS (DELETE FROM mutes WHERE player_id = :player)
DELETE FROM banned_logins WHERE player_hash = :player_hash OR login_hash = ANY(:logins)
""")
_ANY_BARRED = text(
    "SELECT true FROM banned_logins WHERE login_hash = ANY(:logins) AND ends_at > now()"
)
_PLAYER = select(PlayerRow, IS_BANNED).where(PlayerRow.id == PLAYER_ID)


def impose(session: Session, player: PlayerRow, wanted: NewSanction) -> Sanction:
    """Replace the player's sanction. Their row must be locked."""
    logins = _login_hashes(session, player)
    _lift(session, player, logins)
    ends_at = min(wanted.until or NO_END, NO_END)
    row = SanctionRow(
        player_id=player.id,
        kind=wanted.kind,
        reason=wanted.reason,
        ends_at=ends_at,
        created_at=timestamps.to_datetime(timestamps.now()),
    )
    session.add(row)
    if wanted.kind == "mute":
        session.add(MuteRow(player_id=player.id, ends_at=ends_at))
    else:
        player.banned_until = ends_at
        player_hash = _hash(player.app_id, player.id)
        session.add_all(
            BannedLoginRow(login_hash=each, player_hash=player_hash, ends_at=ends_at)
            for each in logins
        )
    return _show(row)


def lift(session: Session, player: PlayerRow) -> None:
    """This includes a ban that one of their logins brought along from a deleted account."""
    _lift(session, player, _login_hashes(session, player))


def _lift(session: Session, player: PlayerRow, logins: list[bytes]) -> None:
    player.banned_until = None
    own = {"player": player.id, "player_hash": _hash(player.app_id, player.id), "logins": logins}
    session.execute(_LIFT, own)


def unban_logins_of(session: Session, app_id: str, player_id: str) -> bool:
    """Whether there were any. The player may have been deleted."""
    theirs = delete(BannedLoginRow).filter_by(player_hash=_hash(app_id, player_id))
    return bool(session.execute(theirs.returning(BannedLoginRow.ends_at)).all())


_IN_FORCE = (
    select(SanctionRow).filter_by(player_id=PLAYER_ID).where(SanctionRow.ends_at > func.now())
)


def in_force(session: Session, player_id: str) -> Sanction | None:
    row = session.scalar(_IN_FORCE, {"player": player_id})
    return _show(row) if row else None


def vet_sign_in(session: Session, player_id: str) -> None:
    player, is_banned = session.execute(_PLAYER, {"player": player_id}).one()
    if is_banned:
        raise banned()
    logins = _login_hashes(session, player)
    if logins and session.scalar(_ANY_BARRED, {"logins": logins}):
        raise Forbidden("banned", "This sign-in belongs to an account that was banned.")


def vet_name(session: Session, choice: NameChoice) -> str:
    """A backend sends its own name for the player at every sign-in, so that one is just ignored."""
    if not choice.player_id or not session.get(LockedNameRow, choice.player_id):
        return choice.name
    forced = session.get_one(PlayerRow, choice.player_id).name
    if choice.name != forced and not choice.by_backend:
        raise Forbidden("name_locked", "A moderator has set your name, so you can't change it.")
    return forced


def export_sanction(session: Session, caller: Caller) -> Sanction | None:
    return in_force(session, caller.id)


_LOCKED_NAME = select(LockedNameRow.player_id).filter_by(player_id=PLAYER_ID)


def export_name_locked(session: Session, caller: Caller) -> bool:
    return bool(session.scalar(_LOCKED_NAME, {"player": caller.id}))


def _show(row: SanctionRow) -> Sanction:
    until = row.ends_at.astimezone(UTC) if row.ends_at < NO_END else None
    return Sanction(cast(SanctionKind, row.kind), row.reason, row.created_at, until)


def _login_hashes(session: Session, player: PlayerRow) -> list[bytes]:
    """The ways of signing in that the player could take with them to a new account."""
    logins = session.scalars(_LOGINS, {"player": player.id})
    return [_hash(player.app_id, *login) for login in logins]


def _hash(*parts: str) -> bytes:
    return sha256(pack(parts)).digest()
