"""Play seeded bot games of any installed games, and count those that crash, hang or hit the cap.

    python benchmarks/bot_games.py gammut pit --games 1000

Games take each seat count in turn. The bots are all easy, all medium, all hard or mixed, by turns.
"""

import sys
import time
import traceback
from importlib.metadata import entry_points
from statistics import median
from typing import get_args

import click
import msgspec

from parlor.sdk import Level, Random
from parlor.sdk.game import AnyGame
from parlor.sdk.kit import Nonconformance, bot_match, seat_counts

INSTALLED = entry_points(group="parlor.games")
LEVELS: tuple[Level, ...] = get_args(Level)
ROW = "{:<20}{:>7}{:>9}{:>7}{:>8}{:>14}{:>12}{:>8}"


def line_up(seed: int, counts: list[int]) -> list[Level]:
    lap, place = divmod(seed, len(counts))
    levels = [*([level] for level in LEVELS), LEVELS][lap % (len(LEVELS) + 1)]
    random = Random(str(seed), "line-up")
    return [random.choice(levels) for _ in range(counts[place])]


def measure(game: AnyGame, games: int, options: object) -> bool:
    """Print the game's row. True if every game ended."""
    counts, started = seat_counts(game, options), time.process_time()
    steps, crashed, hung, capped = [], 0, 0, 0
    for seed in range(games):
        bots = line_up(seed, counts)
        try:
            end = bot_match(game, bots, options, seed=seed).position
        except Exception as error:
            print(f"{game.id}, seed {seed}, bots {bots}:", traceback.format_exc(), file=sys.stderr)
            if isinstance(error, Nonconformance):
                hung += 1
            else:
                crashed += 1
        else:
            steps.append(end.steps)
            capped += end.counted >= game.step_cap
    lengths = (f"{median(steps):.0f}", max(steps)) if steps else ("-", "-")
    cpu = f"{time.process_time() - started:.0f}"
    click.echo(ROW.format(game.id, games, crashed, hung, f"{capped / games:.1%}", *lengths, cpu))
    return len(steps) == games


@click.command(help=__doc__)
@click.argument("ids", nargs=-1, type=click.Choice(sorted(INSTALLED.names)))
@click.option("--games", "-n", default=1000, type=click.IntRange(min=1), help="Of each id.")
@click.option("--options", default="{}", help="The games' options, as JSON.")
def main(ids: tuple[str, ...], games: int, options: str) -> None:
    heads = ("games", "crashed", "hung", "at cap", "median steps", "most steps", "CPU s")
    click.echo(ROW.format("game", *heads))
    sound = True
    for name in ids or sorted(INSTALLED.names):
        game = INSTALLED[name].load()()
        sound &= measure(game, games, msgspec.json.decode(options, type=game.options_type))
    sys.exit(not sound)


if __name__ == "__main__":
    main()
