from parlor.features.friends import service
from parlor.features.friends.models import NOT_FRIENDS, FriendRow
from parlor.features.friends.routes import routes
from parlor.features.interface import Feature
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[routes],
    services=[service.BlockSubscriber],
    expiring_rows={FriendRow: NOT_FRIENDS & older_than(FriendRow.since, service.REQUEST_DAYS)},
    notice_types=["friend_request", "friend_accepted"],
    push_texts={
        "friend_request": "{by} wants to be your friend",
        "friend_accepted": "{by} accepted your friend request",
    },
    exports={"friends": service.export_friends},
    on_ban=[service.DROP_REQUESTS],
)
