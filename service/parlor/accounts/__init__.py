"""Usernames, passwords and a token for each device."""

from parlor.accounts.routes import routes
from parlor.api.spec import Api
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
