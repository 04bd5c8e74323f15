from parlor.features.identities import providers, service
from parlor.features.identities.apple import AppleGrants, run_apple_grants
from parlor.features.identities.id_tokens import IdTokenVerifier
from parlor.features.identities.models import UsedIdTokenRow
from parlor.features.identities.routes import routes
from parlor.features.identities.signing_keys import SigningKeys
from parlor.features.interface import AppSetting, Erasure, Feature
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[routes],
    services=[SigningKeys, IdTokenVerifier, AppleGrants, service.IdentityService],
    jobs=[run_apple_grants],
    expiring_rows={UsedIdTokenRow: older_than(UsedIdTokenRow.expires_at, days=1)},
    exports={"identities": service.export_identities},
    erasure=Erasure(sign_out=[service.UNLINK_ALL, service.revoke_apple_grants]),
    app_settings={
        "providers": AppSetting(store=providers.store_providers, show=providers.show_providers)
    },
)
