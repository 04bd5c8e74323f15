"""The `members` table, which lists each player's matches, and the limits on how many are open."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from msgspec import Struct
from sqlalchemy import ColumnElement, any_, bindparam, delete, func, select, text, true, update
from sqlalchemy.orm import InstrumentedAttribute, Session

from parlor.errors import Missing, TooManyRequests
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk.wire import pack
from parlor.settings import Settings
from parlor.store.database import AnyRow
from parlor.store.models import MatchRow, MemberRow
from parlor.store.players import IS_BANNED
from parlor.timestamps import to_datetime

# The counts are those from before the statement, so they leave out these matches.
_RECORD = text(f"""
WITH wanted AS (
    SELECT * FROM json_to_recordset(CAST(:members AS json)) AS (
        match_id text, player_id text, seat smallint, open boolean, created_at timestamptz,
        game text, status text, is_newcomer boolean)
), newcomers AS (
    SELECT id, counts.* FROM players, LATERAL (
        SELECT count(*) AS open, count(*) FILTER (WHERE seat IS NULL) AS bots_only
        FROM members WHERE player_id = players.id AND open) counts
    WHERE id = ANY(ARRAY(SELECT player_id FROM wanted WHERE is_newcomer)) AND NOT {IS_BANNED}
), written AS (
    INSERT INTO members AS m
        (match_id, player_id, seat, open, created_at, game, ended_stepped_at, cancelled)
    SELECT match_id, player_id, seat, open, created_at, game,
        CASE WHEN status IN ('finished', 'cancelled') THEN now() END, status = 'cancelled'
    FROM wanted WHERE NOT is_newcomer OR player_id = ANY(ARRAY(SELECT id FROM newcomers))
    ON CONFLICT (match_id, player_id) DO UPDATE
    SET seat = excluded.seat, open = excluded.open, ended_stepped_at = excluded.ended_stepped_at,
        cancelled = excluded.cancelled
    WHERE excluded.ended_stepped_at IS NOT NULL
        OR (m.seat, m.open) IS DISTINCT FROM (excluded.seat, excluded.open)
)
SELECT * FROM newcomers
""")
_STEPPED = (
    update(MemberRow)
    .where(MemberRow.match_id == any_(bindparam("matches")))
    .values(ended_stepped_at=func.now())
)


class _Member(Struct):
    match_id: str
    player_id: str
    seat: int | None
    open: bool
    created_at: datetime
    game: str
    status: str
    is_newcomer: bool


def record_members(settings: Settings, session: Session, changes: Sequence[Change]) -> None:
    """An effect that brings the matches' rows in `members`, and their invite codes, up to date."""
    members: list[_Member] = []
    for change in changes:
        before, match = change.before, change.match
        had = before.player_ids if before.version else set()
        members += _members_of(match, had)
        if gone := had - match.player_ids:
            theirs = delete(MemberRow).where(MemberRow.player_id.in_(gone))
            session.execute(theirs.filter_by(match_id=match.id))
        if match.invite_code != before.invite_code:
            row = update(MatchRow).filter_by(id=match.id)
            session.execute(row.values(invite_code=match.invite_code))
    seats = {each.player_id: each.seat for each in members if each.is_newcomer}
    counts = session.connection().execute(_RECORD, {"members": pack(members).decode()}).all()
    if len(counts) < len(seats):
        raise Missing("player_not_found", "That player has deleted their account, or is banned.")
    for count in counts:
        _require_room(settings, count, bots_only=seats[count.id] is None)


def record_steps_after_end(session: Session, match_ids: Sequence[str]) -> None:
    """A match that is over still takes steps, such as a message or a player's deletion."""
    session.connection().execute(_STEPPED, {"matches": list(match_ids)})


def _members_of(match: Match, earlier_members: set[str]) -> Iterator[_Member]:
    """A host who only watches bots has no seat."""
    seat_of = {player_id: seat for seat, player_id in match.people.items()}
    for player_id in match.player_ids:
        seat = seat_of.get(player_id)
        yield _Member(
            match_id=match.id,
            player_id=player_id,
            seat=seat,
            open=match.is_open and seat not in match.left,
            created_at=to_datetime(match.created_at),
            game=match.game,
            status=match.status,
            is_newcomer=player_id not in earlier_members,
        )


def has_room(player_id: InstrumentedAttribute[str], settings: Settings) -> ColumnElement[bool]:
    """An SQL condition: the player is under their limit of open matches."""
    if settings.rate_limits == "off":
        return true()
    held = select(func.count()).where(MemberRow.player_id == player_id, MemberRow.open)
    return held.scalar_subquery() < settings.open_matches


def _require_room(settings: Settings, row: AnyRow, bots_only: bool) -> None:
    if settings.rate_limits == "off":
        return
    if row.open >= settings.open_matches:
        detail = f"A player may be in {settings.open_matches} open matches at once."
        raise TooManyRequests("too_many_matches", detail, retry_after=60)
    if bots_only and row.bots_only >= settings.bot_matches:
        detail = f"A player may run {settings.bot_matches} bot-only matches at once."
        raise TooManyRequests("too_many_bot_matches", detail, retry_after=60)
