"""A match, as it is stored in `matches.record`. A new field needs a default."""

from functools import lru_cache
from hashlib import sha256
from typing import Any, Literal

from msgspec import Raw, Struct

from parlor.errors import Forbidden, Missing
from parlor.schema import Shape
from parlor.sdk.game import AnyGame
from parlor.sdk.position import Clock, Position
from parlor.sdk.values import Level
from parlor.sdk.wire import from_published, unpack

Status = Literal["waiting", "playing", "finished", "cancelled"]
Visibility = Literal["private", "public"]
Seating = Literal["joined", "random"]

NO_APP = ""


class Person(Struct, frozen=True):
    """A player. Guests have `NO_APP`."""

    id: str
    name: str
    app_id: str
    program: bool = False


class Occupant(Shape, frozen=True):
    """Who took a seat: a person, a bot with a level, or, with neither, a deleted account."""

    name: str
    player_id: str | None = None
    level: Level | None = None
    program: bool | None = None

    @classmethod
    def of(cls, person: Person) -> "Occupant":
        return cls(person.name, person.id, program=person.program or None)


class Material(Shape, frozen=True):
    """Something outside the rules that verdicts depend on, such as a word list."""

    name: str
    version: str


class Edition(Shape, frozen=True):
    """The rules and materials that a match was played with."""

    rules_version: int
    materials: tuple[Material, ...]


class Match(Struct, frozen=True, kw_only=True, omit_defaults=True):
    id: str
    game: str
    app_id: str
    host_id: str | None
    invite_code: str
    visibility: Visibility
    seats: tuple[Occupant | None, ...]
    seating: Seating = "joined"
    teams: tuple[int, ...] | None = None
    """Each seat's team, in a game that has teams."""
    removed: tuple[str, ...] = ()
    """Players whom the host has removed from the lobby, and who may not come back."""
    options: Raw
    clock: Clock
    terms_shown: bool = False
    """Someone other than the host may have seen the terms, so the host can't change them."""
    wants_rating: bool = True
    """What the creator asked for."""
    rated: bool | None = None
    """Whether it will count, or did. Records from before schema 0007 lack it: see `decode`."""
    seed: str
    seed_chosen: bool = False
    secret_until: float | None = None
    """Other matches have the same seed until then, so finishing this one reveals nothing."""
    created_at: float
    lobby_seconds: float
    idle_seconds: float
    status: Status
    version: int
    step_id: str = ""
    """A random id for the last step. A restore can repeat a version number, but never this."""
    side_steps: int = 0
    """How many of the latest steps changed neither the table nor the lobby, as chat doesn't."""
    last_event_id: int
    at: float
    """The last step's time. A match's time never runs backwards, whichever node it is on."""
    active_at: float
    """The time of the last move or change to the lobby. The idle limit runs from it."""
    reminded_of: float = 0
    """The latest deadline or expiry that the players were warned of, so that it is done once."""
    editions: tuple[Edition, ...] = ()
    """The last is the one that wrote the stored state."""
    referee_version: int = 1
    position: Position[Any] | None = None
    final_views: tuple[Raw, ...] = ()
    """By seat, then the spectators'. Kept so that a finished match opens without its plugin."""
    secret_views: tuple[Raw, ...] = ()
    """The true final views, if `final_views` stand in for them until `secret_until`."""
    failures: int = 0
    """How many timed steps in a row the plugin has failed."""

    def options_for(self, game: AnyGame) -> Any:
        return options_from(bytes(self.options), game)

    @property
    def is_open(self) -> bool:
        return self.status in ("waiting", "playing")

    @property
    def expires_at(self) -> float | None:
        """When the lobby is cancelled or the match abandoned, if nobody acts before then."""
        if self.status == "waiting":
            return self.active_at + self.lobby_seconds
        if self.status == "playing" and self.position:
            idle_at = max(self.active_at, self.position.deadline or 0) + self.idle_seconds
            # Nobody may play on once the seed has been published.
            return min(idle_at, self.secret_until) if self.secret_until else idle_at
        return None

    def is_secret(self, now: float) -> bool:
        return self.secret_until is not None and now < self.secret_until

    @property
    def table_version(self) -> int:
        """The version of the last step that changed the table or the lobby."""
        return self.version - self.side_steps

    @property
    def seed_hash(self) -> str:
        return hash_of(self.seed)

    @property
    def left(self) -> tuple[int, ...]:
        """The seats whose players left after the start."""
        return self.position.left if self.position else ()

    @property
    def people(self) -> dict[int, str]:
        """Player ids by seat, including those who left after the start."""
        return {n: who.player_id for n, who in enumerate(self.seats) if who and who.player_id}

    @property
    def people_still_playing(self) -> dict[int, str]:
        return {seat: each for seat, each in self.people.items() if seat not in self.left}

    @property
    def player_ids(self) -> set[str]:
        """Those seated, and a host who only watches."""
        return {*self.people.values(), *filter(None, [self.host_id])}

    @property
    def bots_only(self) -> bool:
        return all(who and who.level for who in self.seats)

    def seat_of(self, person: Person | None) -> int | None:
        if person:
            for seat, who in enumerate(self.seats):
                if who and who.player_id == person.id:
                    return seat
        return None

    def admit(self, person: Person | None) -> int | None:
        """The person's seat, or None for a spectator. Others are told that there is no match."""
        seat = self.seat_of(person)
        if seat is not None or (person and person.id == self.host_id):
            return seat
        if self.visibility == "public" and self.app_id == (person.app_id if person else NO_APP):
            return None
        raise no_such_match()

    def player_seat(self, person: Person) -> int:
        """As `admit`, but a spectator is refused too."""
        seat = self.admit(person)
        if seat is None:
            raise Forbidden("not_seated", "You have no seat in this match.")
        return seat

    def viewing_seat(self, seat: int | None) -> int | None:
        """The seat whose secrets this seat's player may see.

        A player who has left sees only what a spectator does, while a bot plays their hand.
        """
        position = self.position
        return None if position and seat in position.left and self.status == "playing" else seat


@lru_cache(maxsize=1024)
def options_from(stored: bytes, game: AnyGame) -> Any:
    """Options are frozen dataclasses, so matches that have the same ones can share them."""
    return from_published(unpack(stored, dict), game.options_type)


def hash_of(seed: str) -> str:
    return sha256(seed.encode()).hexdigest()


def no_such_match() -> Missing:
    return Missing("match_not_found", "There is no such match, or it is not open to you.")
