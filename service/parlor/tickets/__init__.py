"""Quick match: a player leaves a ticket, and is seated with others who want the same game."""

from parlor.api.spec import Api
from parlor.janitor import older_than
from parlor.node import Node
from parlor.tickets.matchmaker import Matchmaker
from parlor.tickets.models import TicketRow
from parlor.tickets.routes import routes_with


def install(node: Node, api: Api) -> None:
    matchmaker = Matchmaker(node)
    api.register_blueprint(routes_with(matchmaker))
    node.background.append(matchmaker.run)
    node.janitor.chores.append((TicketRow, older_than(TicketRow.expires_at, days=7)))
