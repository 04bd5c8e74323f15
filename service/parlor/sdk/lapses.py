"""Counting each seat's timeouts. Too many of them count as leaving."""

from msgspec.structs import replace

from parlor.sdk.position import AnyPosition
from parlor.sdk.values import put

TIMEOUTS_IN_A_ROW = 3
TIMEOUTS_IN_RECENT_TURNS = 5
RECENT_TURNS = 10


def record_turn(at: AnyPosition, seat: int, *, timed_out: bool) -> AnyPosition:
    """Add a turn to the seat's recent ones."""
    if not at.lapses and not timed_out:
        return at
    lapses = at.lapses or (0,) * len(at.bots)
    lapses = put(lapses, seat, _with_turn(lapses[seat], timed_out))
    return replace(at, lapses=lapses if any(lapses) else ())


def has_lapsed_too_often(at: AnyPosition, seat: int) -> bool:
    return _too_many(at.timeouts[seat], at.lapses[seat] if at.lapses else 0)


def spare_lapses(at: AnyPosition, seat: int) -> int | None:
    """How many of its next turns a person may let time out and stay. None for a bot's seat."""
    if at.bots[seat]:
        return None
    spare, recent = 0, _with_turn(at.lapses[seat] if at.lapses else 0, True)
    while not _too_many(at.timeouts[seat] + spare + 1, recent):
        spare, recent = spare + 1, _with_turn(recent, True)
    return spare


def _with_turn(recent: int, timed_out: bool) -> int:
    return (recent << 1 | timed_out) % (1 << RECENT_TURNS)


def _too_many(in_a_row: int, recent: int) -> bool:
    return in_a_row >= TIMEOUTS_IN_A_ROW or recent.bit_count() >= TIMEOUTS_IN_RECENT_TURNS
