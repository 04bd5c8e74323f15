import click

from parlor.app import create_app


@click.command()
def command() -> None:
    """Print the OpenAPI document of the installed games."""
    click.echo(create_app().extensions["parlor.api"].document, nl=False)
