"""Opening a match's rematch, and seating those who agree to it."""

from collections.abc import Sequence

from sqlalchemy import bindparam, select, text
from sqlalchemy.orm import Session

from parlor import timestamps
from parlor.engine.match_service import MatchService
from parlor.engine.snapshot import Snapshot
from parlor.features.invitations import service as invitations
from parlor.features.invitations.models import InvitationRow
from parlor.features.rematch.models import RematchRow
from parlor.matches import lobby
from parlor.matches.catalogue import Catalogue
from parlor.matches.record import Match, Occupant, Person
from parlor.runtime.limits import NEW_MATCHES, RateLimiter
from parlor.sdk import NotNow
from parlor.sdk.game import AnyGame
from parlor.settings import Settings
from parlor.store.models import MatchRow
from parlor.store.players import lock_players

_UNPRUNED_REMATCH = select(MatchRow.id).where(
    MatchRow.id == RematchRow.rematch_id, RematchRow.match_id == bindparam("match")
)
_SET_REMATCH = text("""
INSERT INTO rematches (match_id, rematch_id) VALUES (:match, :rematch)
ON CONFLICT (match_id) DO UPDATE SET rematch_id = excluded.rematch_id
""")


class Rematches:
    def __init__(
        self, matches: MatchService, catalogue: Catalogue, settings: Settings, limits: RateLimiter
    ) -> None:
        self._limits = limits
        self._matches, self._catalogue, self._settings = matches, catalogue, settings

    def request(self, session: Session, player: Person, match_id: str) -> Snapshot:
        """Seat the player in the match's rematch, opening one if there is none on its terms."""
        played = self._matches.lock(session, match_id)
        old_seat = played.player_seat(player)
        if played.status != "finished":
            raise NotNow("match_not_finished", "Only a finished match can have a rematch.")
        game = self._catalogue[played.game]
        if rematch_id := session.scalar(_UNPRUNED_REMATCH, {"match": match_id}):
            offered = self._matches.lock(session, rematch_id)
            if offered.status != "cancelled":
                if offered.seat_of(player) is not None:
                    return Snapshot(offered)
                if _is_faithful(offered, played, game):
                    seat = rotated_seats(len(played.seats), played.teams).index(old_seat)
                    return self._agree(session, player, offered, seat)
        snapshot = self._open(session, player, played, game)
        session.execute(_SET_REMATCH, {"match": match_id, "rematch": snapshot.match.id})
        return snapshot

    def _open(self, session: Session, host: Person, played: Match, game: AnyGame) -> Snapshot:
        self._limits.spend(NEW_MATCHES, host.id)
        lock_players(session, played.people.values())
        seats = [played.seats[seat] for seat in rotated_seats(len(played.seats), played.teams)]

        def seated_at_once(occupant: Occupant | None) -> Occupant | None:
            if occupant and occupant.player_id == host.id:
                return Occupant.of(host)
            return occupant if occupant and occupant.level else None

        plan = lobby.Plan(
            options=played.options_for(game),
            clock=played.clock,
            rated=played.wants_rating,
            layout=tuple(map(seated_at_once, seats)),
        )
        change = lobby.create(game, plan, [host], self._settings, timestamps.now())
        snapshot = self._matches.open(session, change)
        for seat, occupant in enumerate(seats):
            if occupant and occupant.player_id and occupant.player_id != host.id:
                invitations.invite(
                    session, snapshot.match, host, occupant.player_id, played.id, seat
                )
        return snapshot

    def _agree(self, session: Session, player: Person, offered: Match, seat: int) -> Snapshot:
        """A player who declined or left may still agree. One who was turned away may not."""
        theirs = select(InvitationRow).filter_by(match_id=offered.id, to_id=player.id)
        latest = session.scalar(theirs.order_by(InvitationRow.created_at.desc()).limit(1))
        uninvited = latest and latest.status == "withdrawn"
        if offered.status != "waiting" or player.id in offered.removed or uninvited:
            raise NotNow("invitation_closed", "The rematch is no longer open to you.")
        if latest and latest.status == "declined":
            latest.status = "pending"  # So that seating them accepts it, and tells its sender.
        return invitations.seat_guest(
            session, self._matches, self._catalogue, offered.id, player, seat
        )


def rotated_seats(count: int, teams: Sequence[int] | None) -> list[int]:
    """For each seat of the rematch, the seat that its player had before.

    Everyone moves down by the fewest seats that keep partners together, or by one if none does.
    """
    rotations = [[(seat + by) % count for seat in range(count)] for by in range(1, max(count, 2))]
    if teams:
        for old_seats in rotations:
            moves = {(teams[old], teams[new]) for new, old in enumerate(old_seats)}
            if len(moves) == len(set(teams)):
                return old_seats
    return rotations[0]


def _is_faithful(offered: Match, played: Match, game: AnyGame) -> bool:
    """Whether the rematch still has the first match's terms. Its host may have changed them."""

    def terms(match: Match) -> object:
        table = len(match.seats), invitations.bot_levels(match)
        return table, match.options_for(game), match.clock, match.wants_rating

    return offered.visibility == "private" and terms(offered) == terms(played)
