from parlor.features.interface import Erasure, Feature
from parlor.features.webhooks import deletion
from parlor.features.webhooks.models import DeliveryRow
from parlor.features.webhooks.routes import all_routes
from parlor.features.webhooks.service import WebhookDispatcher, run_dispatcher
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[all_routes],
    services=[WebhookDispatcher],
    jobs=[run_dispatcher],
    expiring_rows={DeliveryRow: older_than(DeliveryRow.created_at, days=7)},
    notice_types=[deletion.PLAYER_DELETED],
    erasure=Erasure(sign_out=[deletion.ANNOUNCE], release=[deletion.DELETE_DELIVERIES]),
)
