from pathlib import Path

import click

from parlor.settings import Settings
from parlor.store.backups import restore
from parlor.store.opening import database_as_found


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
def command(file: Path) -> None:
    """Load a backup into an empty database."""
    with database_as_found(Settings.from_environment()) as url:
        restore(url, file)
    click.echo(f"Restored {file}.")
