"""The `parlor` command. Each subcommand is the `command` of a module here."""

import pkgutil
from importlib import import_module
from typing import Any

import click

from parlor.errors import CannotStart


class _Commands(click.Group):
    """Only the one that is asked for is imported: `serve` must patch for gevent before all else."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except CannotStart as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands)
@click.version_option(package_name="parlor-games")
def main() -> None:
    """A referee for turn-based tabletop games."""
