"""The same table again."""

from parlor.api.spec import Api
from parlor.node import Node
from parlor.rematch.routes import routes


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
