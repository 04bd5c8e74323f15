"""The CPU time of Anagrams' rules, with no server: a step, the hints, and a bot's decision.

python benchmarks/anagrams_speed.py
"""

import time
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from statistics import median

from parlor.sdk import Bot, Move, Random, Table
from parlor.sdk.kit import Scene
from parlor.sdk.wire import pack, publish, unpack
from parlor_words.anagrams import Anagrams, Options, State
from parlor_words.lexicon import Tier, load
from parlor_words.tiles import TILE_SET, Word, without

GAME = Anagrams()
TABLE = Table(2, 0, Random("0"), 0)
LISTED = 200


def report(label: str, jobs: Iterable[Callable[[], object]], repeats: int = 3) -> None:
    costs = []
    for job in jobs:
        started = time.process_time()
        for _ in range(repeats):
            job()
        costs.append((time.process_time() - started) / repeats * 1e6)
    print(f"{label:<62} median {median(costs):>6.0f} µs, worst {max(costs):>6.0f} µs")


def played(games: int) -> Iterator[tuple[State, Move]]:
    """Every position and move of some two-seat games between bots."""
    for seed in range(games):
        scene = Scene(GAME, seed=seed, bots=["medium", "medium"])
        while not scene.result:
            move = scene.referee.bot_move(scene.position, scene.state.turn)
            assert move
            yield scene.state, move
            scene.play(scene.state.turn, move)


def step(state: State, move: Move) -> None:
    after = GAME.apply(state, state.turn, move, TABLE).state
    pack(after)
    for seat in (0, 1):
        GAME.actions(after, seat)
        publish(GAME.view(after, seat))


def crowded(seed: int, pool: int, words: int, seats: int) -> State:
    """Everyday words of three to five letters, dealt round the table, and a random pool."""
    random, left = Random(str(seed)), TILE_SET
    search, laid = load().search(ceiling=Tier.EVERYDAY), []
    while len(laid) < words:
        if found := list(search.words("".join(random.shuffled(left)[:5]))):
            laid.append(Word(len(laid) + 1, len(laid) % seats, random.choice(found)))
            left = without(left, laid[-1].word)
    loose = "".join(random.shuffled(left))
    hands, rest = tuple(loose[:seats]), loose[seats:]
    return State(Options(hints=True), rest[pool:], rest[:pool], hands, tuple(laid), turn=0)


def hints(state: State, most: int | None) -> None:
    list(islice(GAME.moves(state, 0), most))


def main() -> None:
    moves = list(played(10))
    sizes = [len(pack(state)) for state, _ in moves]
    print(f"State as JSON: median {median(sizes):.0f} bytes, largest {max(sizes)}")
    for name, action in GAME.handlers.items():
        jobs = (partial(step, s, move) for s, move in moves if GAME.action_for(move) is action)
        report(f"{name}, with the state and both seats' actions and views", jobs, 20)
    report("reading the state", (partial(unpack, pack(s), State) for s, _ in moves), 20)

    for pool, words, seats, most in [
        (12, 20, 2, None),
        (12, 20, 2, LISTED),
        (12, 20, 8, LISTED),
        (3, 45, 8, LISTED),
        (100, 20, 2, LISTED),
        (178, 0, 2, LISTED),
    ]:
        tables = [crowded(seed, pool, words, seats) for seed in range(30)]
        label = f"pool of {pool}, {words} words, {seats} seats"
        report(f"{most or 'all'} hints: {label}", (partial(hints, s, most) for s in tables))
        if most:
            bot = Bot(0, "hard", Options(), Random("0"))
            report("  a hard bot there", (partial(GAME.bot, GAME.view(s, 0), bot) for s in tables))


if __name__ == "__main__":
    main()
