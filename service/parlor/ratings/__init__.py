"""A rating for each player at each game, with leaderboards."""

from functools import partial

from parlor.api.spec import Api
from parlor.node import Node
from parlor.ratings.applying import apply_ratings
from parlor.ratings.routes import routes


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
    node.hall.effects.append(partial(apply_ratings, node.catalogue))
