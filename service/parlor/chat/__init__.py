"""Table chat. A message is an event in the match's log, so it travels as any other does."""

from parlor.api.spec import Api
from parlor.chat.routes import routes
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
