"""Seeded random play, checking the promises that every game makes."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import get_args

from msgspec.structs import replace

from parlor.sdk.game import AnyGame, Game
from parlor.sdk.kit.failure import Nonconformance, require
from parlor.sdk.kit.probes import Rule, listed_moves, moving
from parlor.sdk.kit.scene import OPENING_TIME, Scene
from parlor.sdk.kit.secrecy import check_events
from parlor.sdk.kit.simulation import LONGEST
from parlor.sdk.kit.soundness import check_step, examine
from parlor.sdk.random import Random
from parlor.sdk.referee import AnyPosition, Ruling
from parlor.sdk.refusals import Refusal
from parlor.sdk.values import Level
from parlor.sdk.wire import pack, unpack


def seat_counts(game: AnyGame, options: object = None) -> list[int]:
    """Every number of seats that the game takes with these options."""
    counts = []
    for seats in range(game.min_seats, game.max_seats + 1):
        with suppress(Refusal):
            game.check(seats, options or game.options_type())
            counts.append(seats)
    return counts


def check_game(
    game: AnyGame,
    options: object = None,
    *,
    seats: Iterable[int] | None = None,
    seeds: Iterable[int] = (0,),
) -> None:
    """Check a match for each seed at each seat count. Raises `Nonconformance`."""
    counts = list(seats or seat_counts(game, options))
    scenes = [check_match(game, n, options, seed=seed) for seed in seeds for n in counts]
    ended = any(scene.position.counted < game.step_cap for scene in scenes)
    require(ended, "ends", f"Only the step cap ended {game.id}, with every seed tried.")


def check_match(game: AnyGame, seats: int, options: object = None, *, seed: int = 0) -> Scene:
    """Check one match, played by a mix of random listed moves, bots and lapses."""
    try:
        return _check_match(Scene(game, seats, options, seed=seed), seed)
    except Exception as error:
        error.add_note(f"In {game.id} with {seats} seats, seed {seed}, options {options}.")
        raise


def _check_match(scene: Scene, seed: int) -> Scene:
    game, random = scene.game, Random(str(seed), f"kit/{scene.seats}")
    pieces = Counter(game.pieces(scene.state))
    opening = (scene.position, scene.opening)
    check_step(game, opening, pieces)
    redeal = Scene(game, scene.seats, scene.referee.terms.options, seed=seed + 1)
    check_events(scene, None, opening, (redeal.position, redeal.opening))
    log: list[tuple[Rule, Ruling]] = []
    views_differ = secret = False
    while not scene.result:
        require(len(log) < LONGEST, "ends", f"The match is still going after {LONGEST} steps.")
        # Looks thin out, so that a long game costs little more than a short one.
        if random.below(len(log) + 1) < 4:
            secret |= examine(scene, pieces, random)
            views_differ |= scene.view(0) != scene.view(None)
        rule = _choose(scene, random)
        events = scene.take(rule)
        check_step(game, (scene.position, events), pieces)
        log.append((rule, (scene.position, events)))
    if views_differ or type(game).disguise is not Game.disguise:
        require(secret, "secrecy", "`disguise` exchanged nothing, so secrecy went unchecked.")
    _check_replay(scene, opening, log)
    return scene


def _choose(scene: Scene, random: Random) -> Rule:
    at, referee = scene.position, scene.referee
    scene.now += random.between(0, 1)
    lapse = at.deadline is not None and (at.deadline <= scene.now or random.chance(0.01))
    for seat in () if lapse else random.shuffled(range(scene.seats)):
        if not scene.actions(seat):
            continue
        if random.chance(0.7):
            bot = replace(at, bots=(random.choice(get_args(Level)),) * scene.seats)
            if move := referee.bot_move(bot, seat):
                return _bot_moving(moving(scene, seat, move))
        # Seats that are not waited on butt in seldom, or calls and offers would drown the game.
        wanted = seat in at.to_act or at.game_deadline is None or random.chance(0.3 / scene.seats)
        if wanted and (moves := listed_moves(scene.game, at, seat)):
            return moving(scene, seat, random.choice(moves))
    if at.deadline is None:
        raise Nonconformance("ends", "Nobody can move and no deadline is set.")
    scene.now = max(scene.now, at.deadline)
    return partial(referee.expire, now=scene.now)


def _bot_moving(rule: Rule) -> Rule:
    def checked(at: AnyPosition) -> Ruling:
        try:
            return rule(at)
        except Refusal as refusal:
            raise Nonconformance("bot", f"Its move was refused: {refusal}") from refusal

    return checked


def _check_replay(scene: Scene, opening: Ruling, log: list[tuple[Rule, Ruling]]) -> None:
    """Play the log again, passing the state through storage before each step."""
    at, events = scene.referee.start([None] * scene.seats, OPENING_TIME)
    require((at, events) == opening, "replay", "The same seed gave another deal.")
    for number, (rule, ruling) in enumerate(log, start=1):
        at, events = rule(replace(at, state=unpack(pack(at.state), scene.game.state_type)))
        require((at, events) == ruling, "replay", f"Step {number} came out differently.")
