from parlor.features.inbox import service
from parlor.features.inbox.details import NoticeDetails
from parlor.features.inbox.routes import routes
from parlor.features.inbox.subscribers import InboxSubscribers
from parlor.features.interface import Erasure, Feature

FEATURE = Feature(
    routes=[routes],
    services=[InboxSubscribers, NoticeDetails],
    notice_types=["matched"],
    exports={"notices": service.export_notices},
    erasure=Erasure(release=[service.DELETE_NOTICES_BY]),
)
