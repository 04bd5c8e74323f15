from parlor.features.interface import Feature
from parlor.features.recovery.routes import routes
from parlor.features.recovery.service import Recovery, cancel_codes, export_codes_left

FEATURE = Feature(
    routes=[routes],
    services=[Recovery],
    exports={"recovery_codes_left": export_codes_left},
    on_password_change=cancel_codes,
)
