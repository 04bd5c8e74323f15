from parlor.features.interface import Erasure, Feature
from parlor.features.matchmaking import service
from parlor.features.matchmaking.matchmaker import Matchmaker, run_matchmaker
from parlor.features.matchmaking.models import TicketRow
from parlor.features.matchmaking.routes import routes
from parlor.store.expiry import older_than

FEATURE = Feature(
    routes=[routes],
    services=[Matchmaker],
    jobs=[run_matchmaker],
    expiring_rows={TicketRow: older_than(TicketRow.expires_at, days=7)},
    notice_types=["ticket_expired"],
    push_texts={"ticket_expired": "Nobody was found to play with"},
    exports={"tickets": service.export_tickets},
    erasure=Erasure(release=[service.DELETE_TICKETS]),
    on_ban=[service.DELETE_TICKETS],
)
