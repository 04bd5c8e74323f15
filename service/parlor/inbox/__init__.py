"""One feed of notices for each player, across all their matches."""

from parlor.api.spec import Api
from parlor.inbox.bells import Bells
from parlor.inbox.routes import routes_with
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes_with(Bells(node.listener)))
