"""How often one hard Gammut bot beats a table of easy ones, against its fair share of the wins.

    python benchmarks/gammut_bots.py --games 200

Games take each seat count in turn, and the hard bot takes each seat. Hard bots react sooner, so
the games are played twice: at the usual pace, and with no pauses, where only judgement counts.
"""

import sys

import click

from parlor.sdk import Level
from parlor.sdk.kit import bot_match, seat_counts
from parlor.sdk.position import Clock
from parlor_cards.gammut import Gammut

GOAL = 1.5


def edge(games: int, clock: Clock) -> float:
    """Print the hard bot's record. Returns its wins over its fair share."""
    game = Gammut()
    counts = seat_counts(game)
    wins, shares = dict.fromkeys(counts, 0.0), dict.fromkeys(counts, 0.0)
    for seed in range(games):
        lap, place = divmod(seed, len(counts))
        seats = counts[place]
        hard = lap % seats
        bots: list[Level] = ["hard" if seat == hard else "easy" for seat in range(seats)]
        result = bot_match(game, bots, seed=seed, clock=clock).result
        assert result
        wins[seats] += (hard in result.winners) / len(result.winners)
        shares[seats] += 1 / seats
    won, share = sum(wins.values()), sum(shares.values())
    by_seats = ", ".join(f"{n}: {wins[n] / shares[n]:.1f}x" for n in counts if shares[n])
    click.echo(
        f"bot_seconds {clock.bot_seconds}: won {won:.0f} of {games}, {won / share:.2f}x its share"
        f" of {share:.1f}\n  by seats: {by_seats}"
    )
    return won / share


@click.command(help=__doc__)
@click.option("--games", "-n", default=200, type=click.IntRange(min=1))
def main(games: int) -> None:
    edges = [edge(games, clock) for clock in (Clock(), Clock(bot_seconds=0))]
    sys.exit(min(edges) < GOAL)


if __name__ == "__main__":
    main()
