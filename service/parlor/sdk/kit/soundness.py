"""Checks on one position and on one step."""

from collections import Counter
from collections.abc import Hashable
from contextlib import suppress

import msgspec

from parlor.sdk.events import Left, TimedOut
from parlor.sdk.game import AnyGame
from parlor.sdk.kit.failure import Nonconformance, require
from parlor.sdk.kit.probes import Rule, garbled, interruptions, listed_moves, moving
from parlor.sdk.kit.scene import Scene
from parlor.sdk.kit.secrecy import check_secrecy
from parlor.sdk.random import Random
from parlor.sdk.referee import Finished, Ruling
from parlor.sdk.refusals import Refusal
from parlor.sdk.wire import pack, publish, unpack


def check_step(game: AnyGame, ruling: Ruling, pieces: Counter[Hashable]) -> None:
    at, events = ruling
    now = Counter(game.pieces(at.state))
    if now != pieces:
        raise Nonconformance("pieces", f"Lost {dict(pieces - now)}, gained {dict(now - pieces)}.")
    for event in events:
        declared = type(event) in (*game.events, TimedOut, Left, Finished)
        require(declared, "events", f"{type(event).__name__} is not in the game's `events`.")
    if at.result:
        require(len(at.result.scores) == len(at.bots), "result", "Each seat needs a score.")


def examine(scene: Scene, pieces: Counter[Hashable], random: Random) -> bool:
    """Try everything on the position, leaving it as it was. True if it held a secret."""
    game, at = scene.game, scene.position
    stored = pack(at.state)
    _check_shape(at.state, game.state_type, stored, "storage")
    seats = range(scene.seats)
    for viewer in (None, *seats):
        view = scene.view(viewer)
        _check_shape(view, game.view_type, publish(view), "view")
    listed = {seat: listed_moves(game, at, seat) for seat in seats}
    for seat in at.to_act:
        require(listed[seat], "moves", f"The match waits on seat {seat}, which has no move.")
    for seat, moves in listed.items():
        require(set(scene.actions(seat)) <= set(game.handlers), "moves", "An unknown action.")
        for move in moves:
            _check_shape(move, type(move), publish(move), "moves")
            _must_work(scene, moving(scene, seat, move), pieces, "moves")
    for rule in interruptions(scene):
        _must_work(scene, rule, pieces, "interruption")

    some = [random.choice(moves) for moves in listed.values() if moves]
    examples = [each.example for each in game.handlers.values()]
    tries = [*some, *examples, *(bad for move in (*some[:2], *examples) for bad in garbled(move))]
    secret = False
    for viewer in dict.fromkeys([None, random.choice(seats), *at.to_act[:1]]):
        own = [] if viewer is None else [moving(scene, viewer, move) for move in tries]
        for rule in own:
            with suppress(Refusal):
                check_step(game, rule(at), pieces)
        require(pack(at.state) == stored, "purity", "A step or a refusal changed the old state.")
        others = [moving(scene, s, random.choice(moves)) for s, moves in listed.items() if moves]
        secret |= check_secrecy(scene, viewer, own, [*others, *interruptions(scene)], random)
    return secret


def _must_work(scene: Scene, rule: Rule, pieces: Counter[Hashable], check: str) -> None:
    try:
        ruling = rule(scene.position)
    except Exception as error:
        asked = getattr(rule, "keywords", "abandoning")
        raise Nonconformance(check, f"{asked} raised {error!r}") from error
    check_step(scene.game, ruling, pieces)
    for event in ruling[1]:
        _check_shape(event, type(event), publish(event), "events")


def _check_shape(value: object, kind: type, data: bytes, check: str) -> None:
    try:
        same: bool = unpack(data, kind) == value
    except msgspec.ValidationError as error:
        raise Nonconformance(check, f"Not a {kind.__name__}: {error}") from error
    require(same, check, f"A {kind.__name__} changes on its way through JSON.")
