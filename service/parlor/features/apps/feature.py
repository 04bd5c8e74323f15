from parlor.features.apps import (
    match_routes,
    service,
    settings_routes,
    signup_routes,  # noqa: F401 (It adds its routes to the core "Players" blueprint.)
)
from parlor.features.apps.auth import AppKeys
from parlor.features.apps.models import AppKeyRow
from parlor.features.interface import AppSetting, Erasure, Feature
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[settings_routes.all_routes, match_routes.routes],
    services=[AppKeys],
    expiring_rows={AppKeyRow: older_than(AppKeyRow.expires_at, days=0)},
    app_settings={
        "open_signup": AppSetting(store=service.set_open_signup, show=service.is_signup_open)
    },
    exports={"external_id": service.export_external_id},
    erasure=Erasure(sign_out=[service.FREE_EXTERNAL_ID]),
)
