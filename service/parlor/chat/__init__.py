"""Table chat. A message is an event in the match's log, so it travels as any other does."""

from parlor.api.spec import Api
from parlor.chat.rewriting import REWRITTEN, move_mutes
from parlor.chat.routes import routes
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
    node.hall.effects.append(move_mutes)
    node.listener.on(REWRITTEN, node.feeds.forget_steps, lambda: None)
