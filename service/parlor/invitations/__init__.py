"""Asking one player to a lobby."""

from parlor.api.spec import Api
from parlor.invitations.inviting import settle_invitations
from parlor.invitations.models import InvitationRow
from parlor.invitations.routes import routes
from parlor.janitor import older_than
from parlor.node import Node


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
    node.hall.effects.append(settle_invitations)
    stale = older_than(InvitationRow.created_at, days=30) & (InvitationRow.status != "pending")
    node.janitor.chores.append((InvitationRow, stale))
