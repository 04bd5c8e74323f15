from parlor.features.interface import AppSetting, Erasure, Feature
from parlor.features.push import credentials, match_texts, service
from parlor.features.push.composing import LIFETIME, Composer
from parlor.features.push.models import PushRow
from parlor.features.push.routes import export_devices, routes
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[routes],
    services=[Composer, service.PushDispatcher],
    jobs=[service.run_dispatcher],
    expiring_rows={PushRow: older_than(PushRow.created_at, days=LIFETIME.days)},
    push_texts={
        "matched": match_texts.matched,
        "started": match_texts.started,
        "your_turn": match_texts.your_turn,
        "turn_expiring": match_texts.turn_expiring,
        "expiring": match_texts.expiring,
        "finished": match_texts.finished,
        "cancelled": match_texts.cancelled,
    },
    app_settings={"push": AppSetting(store=credentials.store, show=credentials.show)},
    exports={"devices": export_devices},
    erasure=Erasure(release=[service.DELETE_PUSHES]),
)
