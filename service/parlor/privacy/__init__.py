"""Exporting a player's data, and deleting it."""

from parlor.api.spec import Api
from parlor.node import Node
from parlor.privacy.eraser import Eraser
from parlor.privacy.routes import routes_with


def install(node: Node, api: Api) -> None:
    eraser = Eraser(node)
    api.register_blueprint(routes_with(eraser))
    node.background.append(eraser.run)
