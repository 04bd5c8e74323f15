from parlor.features.interface import Erasure, Feature
from parlor.features.invitations import service
from parlor.features.invitations.models import InvitationRow
from parlor.features.invitations.routes import routes
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[routes],
    batch_effects=[service.settle_invitations],
    expiring_rows={
        InvitationRow: older_than(InvitationRow.created_at, days=30)
        & (InvitationRow.status != "pending")
    },
    notice_types=["invited", "accepted", "declined"],
    push_texts={
        "invited": "{by} invited you to play",
        "accepted": "{by} accepted your invitation",
        "declined": "{by} declined your invitation",
    },
    exports={"invitations": service.export_invitations},
    erasure=Erasure(release=service.DELETE_INVITATIONS),
    on_ban=service.DELETE_INVITATIONS,
)
