"""One player blocking another, which mutes them and keeps the two apart."""

from parlor.api.spec import Api
from parlor.blocks.apart import keep_apart
from parlor.blocks.routes import routes
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
    node.hall.effects.append(keep_apart)
