"""An app's players' notices, posted to its backend and signed to the Standard Webhooks spec."""

from parlor.api.spec import Api
from parlor.janitor import older_than
from parlor.node import Node
from parlor.webhooks.courier import Courier
from parlor.webhooks.guard import guard_of
from parlor.webhooks.models import DeliveryRow
from parlor.webhooks.routes import routes


def install(node: Node, api: Api) -> None:
    api.register_blueprint(routes)
    node.background.append(Courier(node.database, guard_of(node.settings)).run)
    node.janitor.chores.append((DeliveryRow, older_than(DeliveryRow.created_at, days=7)))
