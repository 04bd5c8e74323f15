"""Start-up, memory, verdicts, search and suggestions, in CPU time.

python benchmarks/lexicon_speed.py
"""

import random
import resource
import statistics
import time
from collections.abc import Callable, Iterable
from functools import partial
from importlib import import_module
from itertools import islice
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from parlor_words.lexicon import Lexicon

COUNTS = (14, 4, 4, 8, 22, 4, 6, 4, 18, 2, 2, 8, 4, 10, 14, 4, 2, 12, 8, 10, 8, 2, 2, 2, 4, 2)
TILES = "".join(chr(ord("a") + place) * count for place, count in enumerate(COUNTS))


def report(title: str, jobs: Iterable[Callable[[], object]], calls: int = 1) -> None:
    times = []
    for job in jobs:
        start = time.process_time()
        job()
        times.append((time.process_time() - start) * 1000 / calls)
    print(f"{title:44} median {statistics.median(times):8.4f} ms, worst {max(times):8.4f} ms")


def list_moves(lexicon: "Lexicon", pool: str, table: list[str], limit: int | None) -> list[object]:
    """Every word, steal, extension and join, with the judge's verdict on the steals and joins."""
    search = lexicon.search()
    moves: list[object] = list(islice(search.words(pool), limit))
    for old in table:
        moves += (lexicon.judge(old, new) for new in islice(search.growths(old, pool), limit))
    for first, second, new in islice(search.joins(table, pool), limit):
        moves += (lexicon.judge(table[first], new), lexicon.judge(table[second], new))
    return moves


def list_words(lexicon: "Lexicon", pool: str, table: list[str]) -> list[object]:
    search = lexicon.search()
    growths = (new for old in table for new in search.growths(old, pool))
    return [*search.words(pool), *growths, *search.joins(table, pool)]


def main() -> None:
    before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
    lexicon: Lexicon = import_module("parlor_words.lexicon").load()
    print(f"import and load: {time.process_time() - start:.2f} s")
    lexicon.define("pear")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before
    print(f"added to peak memory: {peak / 1024:.0f} MB")

    rng = random.Random(1)
    words = list(lexicon.search().words(TILES))
    short = [word for word in words if len(word) <= 6]
    sample = rng.sample(words, 2000)
    report("check", [lambda: [lexicon.check(word) for word in sample]] * 5, len(sample))
    for title, roots in (("judge", False), ("judge, roots", True)):
        judge = partial(lexicon.judge, "pears", roots=roots)
        report(title, [lambda judge=judge: list(map(judge, sample))] * 5, len(sample))
    report("define", (partial(lexicon.define, word) for word in sample[:200]))

    def tables(tiles: int, laid: int) -> list[tuple[str, list[str]]]:
        return [("".join(rng.sample(TILES, tiles)), rng.sample(short, laid)) for _ in range(50)]

    usual, crowded = tables(12, 20), tables(100, 70)
    report("12 tiles, 20 words", (partial(list_words, lexicon, *table) for table in usual))
    report("  and judged", (partial(list_moves, lexicon, *table, None) for table in usual))
    report(
        "100 tiles, 70 words, 20 of each, judged",
        (partial(list_moves, lexicon, *table, 20) for table in crowded),
    )
    names = ["".join(rng.sample(TILES, rng.randint(6, 30))) for _ in range(100)]
    awkward = [
        "q" * 30,
        "aeiou" * 6,
        "etaoinshr" * 3 + "qqq",
        TILES[:120],
        TILES[60:],
        TILES * 1000,
    ]
    for title, inputs in (("6 to 30 letters", names), ("awkward input", awkward)):
        report(f"suggest 50, {title}", (partial(lexicon.suggest, name, 50) for name in inputs))


if __name__ == "__main__":
    main()
