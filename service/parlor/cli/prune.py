import click

from parlor.settings import Settings
from parlor.store.database import Database
from parlor.store.opening import existing_database
from parlor.store.retention import prune


@click.command()
@click.option(
    "--days",
    required=True,
    type=click.IntRange(1, 36_500),
    help="Keep a match for this long after its last step.",
)
@click.option("--dry-run", is_flag=True, help="Count, and delete nothing.")
def command(days: int, dry_run: bool) -> None:
    """Delete old finished and cancelled matches, with their steps."""
    with existing_database(Settings.from_environment()) as url:
        pruned = prune(Database(url), days, dry_run)
    done = "Would delete" if dry_run else "Deleted"
    click.echo(f"{done} {pruned.matches} matches and {pruned.steps} steps.")
