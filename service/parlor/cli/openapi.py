import click
import msgspec

from parlor.app import create_app


@click.command()
def command() -> None:
    """Print the OpenAPI document of the installed games."""
    click.echo(msgspec.json.format(create_app().extensions["parlor.api"].document, indent=1))
