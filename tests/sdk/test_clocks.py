"""Turn clocks, banks and timeouts."""

import pytest

from parlor.sdk import Illegal, Step
from parlor.sdk.clocks import seat_deadline, time_left
from parlor.sdk.kit import Clock, Scene
from parlor.sdk.kit.scene import OPENING_TIME
from parlor.sdk.lapses import spare_lapses
from parlor.sdk.position import Position
from parlor.sdk.wire import pack, unpack
from tests.sdk.games import Auction, Bid
from tests.toy import Toy


class LongToy(Toy):
    """Its deck never runs out."""

    def setup(self, options, table):
        state = super().setup(options, table).state
        return Step(type(state)(state.hands, tuple(range(100, 300)), state.laid))


class TwoCardsATurn(LongToy):
    def to_act(self, state):
        return [sum(map(len, state.laid)) // 2 % 2]

    def actions(self, state, seat):
        return ["lay"] if seat in self.to_act(state) else []


def move_after(scene, seconds):
    scene.now += seconds
    seat = scene.position.to_act[0]
    scene.play(seat, scene.moves(seat)[0])


def banks(scene):
    clock = scene.referee.terms.clock
    return [time_left(scene.position, clock, seat, scene.now) for seat in range(scene.seats)]


def play_turns(scene, pattern):
    """Seat 0 moves at each "." and times out at each "x". Seat 1 always moves."""
    for turn in pattern:
        assert not scene.result
        scene.wait() if turn == "x" else move_after(scene, 1)
        if not scene.result:
            move_after(scene, 1)


def test_a_bank_runs_only_on_its_seats_turn_and_gains_the_increment():
    scene = Scene(Toy(), clock=Clock(bank_seconds=60, increment_seconds=2))
    move_after(scene, 10)
    scene.now += 5
    assert banks(scene) == [52, 55]
    move_after(scene, 0)
    assert scene.position.deadline == scene.now + 52


def test_a_turn_of_two_moves_earns_one_increment():
    scene = Scene(TwoCardsATurn(), clock=Clock(bank_seconds=60, increment_seconds=5))
    move_after(scene, 1)
    move_after(scene, 1)
    assert banks(scene) == [63, 60]


def test_an_empty_bank_loses_on_time():
    scene = Scene(Toy(), clock=Clock(bank_seconds=60))
    move_after(scene, 1)
    assert [event.type for event in scene.wait()] == ["left", "finished"]
    assert (scene.result.winners, scene.result.reason) == ((0,), "timed_out")
    assert scene.position.leave_reason(1) == "timed_out"
    assert banks(scene) == [59, 0]


def test_a_capped_turn_costs_the_cap_however_late_the_server_is():
    scene = Scene(Toy(), clock=Clock(turn_seconds=10, bank_seconds=15, increment_seconds=3))
    scene.now += 1000
    assert scene.wait()[0].type == "timed_out"
    assert banks(scene) == [5, 15]
    move_after(scene, 0)
    scene.wait()
    assert scene.result.reason == "timed_out"


def test_a_bot_has_no_clock():
    scene = Scene(Toy(), bots=["easy", None], clock=Clock(bank_seconds=60))
    assert scene.position.deadline is None
    assert banks(scene) == [None, 60]


@pytest.mark.parametrize(
    ("times", "pause"),
    [
        ({"turn_seconds": 30}, 30),
        ({"bank_seconds": 600}, 1),
        ({"bank_seconds": 60, "turn_seconds": 3600}, 1),
        ({}, 3600),
    ],
)
def test_a_leavers_bot_does_not_stall_a_timed_match(times, pause):
    class Steady(LongToy):
        def bot_pause(self, me):
            return 1

    scene = Scene(Steady(), 3, clock=Clock(bot_seconds=3600, **times))
    seat = scene.position.to_act[0]
    scene.leave(seat)
    assert scene.position.bots_ready[seat] == scene.now + pause


def test_an_increment_needs_a_bank():
    with pytest.raises(Illegal, match="invalid_clock"):
        Clock(increment_seconds=2)


@pytest.mark.parametrize(("version", "seconds"), [(1, 7.5), (2, 4)])
def test_one_seats_move_does_not_restart_anothers_clock(version, seconds):
    scene = Scene(Auction(), 3, clock=Clock(turn_seconds=4), referee_version=version)
    move_after(scene, 3.5)
    clock = scene.referee.terms.clock
    deadlines = [seat_deadline(scene.position, clock, seat) for seat in range(3)]
    assert deadlines == [None, OPENING_TIME + seconds, OPENING_TIME + seconds]
    assert [event.seat for event in scene.wait() if event.type == "timed_out"] == [1, 2]
    assert scene.position.deadline == scene.now + 4


def test_of_two_banks_that_ran_out_unnoticed_the_first_loses():
    scene = Scene(Auction(), clock=Clock(bank_seconds=10))
    move_after(scene, 1)
    move_after(scene, 2)
    scene.now += 1000
    scene.wait()
    assert (scene.result.winners, scene.position.left) == ((0,), (1,))


@pytest.mark.parametrize(
    ("pattern", "version", "reason"),
    [
        ("xxx", 2, "timed_out"),
        ("xx.xx.x", 2, "timed_out"),
        ("x..x.x.x.x", 2, "timed_out"),
        ("x...x.x.x.x", 2, None),
        ("xxx", 1, "resigned"),
        ("xx.xx.xx.xx", 1, None),
    ],
)
def test_three_timeouts_in_a_row_or_five_in_ten_turns_is_leaving(pattern, version, reason):
    scene = Scene(LongToy(), referee_version=version)
    play_turns(scene, pattern)
    assert (scene.result and scene.result.reason) == reason


@pytest.mark.parametrize(
    ("pattern", "spare"), [("", 2), ("x", 1), ("xx", 0), ("xx.x.", 1), ("xx.xx.", 0)]
)
def test_a_seat_is_told_how_many_timeouts_it_can_afford(pattern, spare):
    scene = Scene(LongToy())
    play_turns(scene, pattern)
    assert spare_lapses(scene.position, 0) == spare
    play_turns(scene, "x" * spare)
    assert not scene.result
    scene.wait()
    assert scene.position.left == (0,)


def test_one_move_in_each_turn_does_not_excuse_leaving_the_rest_to_the_referee():
    scene = Scene(TwoCardsATurn())
    for _ in range(4):
        move_after(scene, 1)
        scene.wait()
        move_after(scene, 1)
        move_after(scene, 1)
    move_after(scene, 1)
    scene.wait()
    assert scene.result.reason == "timed_out"


def test_only_a_persons_own_move_counts_as_acting():
    scene = Scene(Auction(), 3)
    scene.play(1, Bid(1))
    scene.leave(2)
    scene.play(2, Bid(1))
    scene.wait()
    assert scene.position.acted == (1,)


def test_a_position_stored_by_version_1_is_read_and_stored_as_it_was():
    stored = (
        b'{"state":null,"steps":4,"counted":3,"to_act":[1],"turn_ends":9.5,"game_deadline":null,'
        b'"timeouts":[0,1,0],"left":[2],"bots":[null,null,"medium"],'
        b'"bots_ready":[null,null,null],"result":null}'
    )
    position = unpack(stored, Position[None])
    assert pack(position) == stored
    assert position.leave_reason(2) is None
    assert seat_deadline(position, Clock(turn_seconds=5), 1) == 9.5
