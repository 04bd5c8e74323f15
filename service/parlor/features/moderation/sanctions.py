"""Setting and lifting bans, mutes and forced names, and the checks that they add elsewhere."""

from datetime import UTC, datetime
from hashlib import sha256
from typing import cast

from sqlalchemy import delete, func, select, text
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.errors import Forbidden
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
_IMPOSE = text("""
WITH sanction AS (
    INSERT INTO sanctions (player_id, kind, reason, ends_at, created_at)
    VALUES (:player, :kind, :reason, :ends_at, :created_at) RETURNING *
), mute AS (
    INSERT INTO mutes (player_id, ends_at)
    SELECT player_id, ends_at FROM sanction WHERE kind = 'mute'
), logins AS (
    INSERT INTO banned_logins (login_hash, player_hash, ends_at)
    SELECT unnest(CAST(:logins AS bytea[])), :player_hash, ends_at FROM sanction WHERE kind = 'ban'
)
UPDATE players SET banned_until = CASE WHEN kind = 'ban' THEN ends_at END
FROM sanction WHERE id = player_id
""")
_ANY_BARRED = text(
    "SELECT true FROM banned_logins WHERE login_hash = ANY(:logins) AND ends_at > now()"
)
_PLAYER = select(PlayerRow, IS_BANNED).where(PlayerRow.id == PLAYER_ID)


def impose(session: Session, player: PlayerRow, wanted: NewSanction) -> Sanction:
    """Replace the player's sanction. Their row must be locked."""
    theirs = _keys_of(session, player)
    session.execute(_LIFT, theirs)
    columns = {
        "kind": wanted.kind,
        "reason": wanted.reason,
        "ends_at": min(wanted.until or NO_END, NO_END),
        "created_at": timestamps.to_datetime(timestamps.now()),
    }
    session.execute(_IMPOSE, theirs | columns)
    return _show(SanctionRow(**columns))


def lift(session: Session, player: PlayerRow) -> None:
    """This includes a ban that one of their logins brought along from a deleted account."""
    session.execute(_LIFT, _keys_of(session, player))
    player.banned_until = None


def _keys_of(session: Session, player: PlayerRow) -> dict[str, object]:
    logins = _login_hashes(session, player)
    return {"player": player.id, "player_hash": _hash(player.app_id, player.id), "logins": logins}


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
