"""Apps: each has a key for its backend, and players that no other app can see."""

from parlor.api.auth import SCHEMES
from parlor.api.spec import Api
from parlor.apps import auth, matches, players
from parlor.apps.models import AppKeyRow
from parlor.janitor import older_than
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    SCHEMES.update(auth.SCHEME)
    api.register_blueprint(players.routes)
    api.register_blueprint(matches.routes)
    node.janitor.chores.append((AppKeyRow, older_than(AppKeyRow.expires_at, days=0)))
