"""Which matches count toward ratings, and for which seats."""

from collections.abc import Iterable

from parlor.matches.record import Match
from parlor.sdk.game import AnyGame
from parlor.sdk.referee import AnyPosition

SHORTEST_TURN_SECONDS = 5
SMALLEST_BANK_SECONDS = 30


def can_be_rated(match: Match, game: AnyGame) -> bool:
    """Whether its terms allow a rating. It also takes two opponents who really play."""
    clock = match.clock
    times_and_minimums = [
        (clock.turn_seconds, SHORTEST_TURN_SECONDS),
        (clock.bank_seconds, SMALLEST_BANK_SECONDS),
        (clock.call_seconds, game.call_seconds),
    ]
    too_hurried = any(time is not None and time < least for time, least in times_and_minimums)
    return match.wants_rating and not too_hurried and is_fair_contest(match, game)


def is_fair_contest(match: Match, game: AnyGame) -> bool:
    """Between people on opposing sides, with a secret deal and options that the game rates."""
    return (
        _count_sides(match, range(len(match.seats))) > 1
        and not any(who and who.level for who in match.seats)
        and not match.seed_chosen
        and bool(game.is_rated(match.options_for(game)))
    )


def was_contested(match: Match, position: AnyPosition) -> bool:
    """Whether people on at least two sides made a move of their own."""
    return _count_sides(match, _seats_that_acted(match, position)) > 1


def counted_seats(match: Match) -> tuple[int, ...]:
    """The seats that a finished match rates. One that never acted counts for nobody."""
    return _seats_that_acted(match, match.position) if match.rated and match.position else ()


def _seats_that_acted(match: Match, position: AnyPosition) -> tuple[int, ...]:
    """Version 1 of the referee didn't keep track, and its matches are rated as they were begun."""
    return position.acted if match.referee_version > 1 else tuple(range(len(match.seats)))


def _count_sides(match: Match, seats: Iterable[int]) -> int:
    return len({match.teams[seat] if match.teams else seat for seat in seats})
