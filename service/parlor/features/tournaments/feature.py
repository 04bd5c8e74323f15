from parlor.features.interface import Erasure, Feature
from parlor.features.tournaments import routes, standings_routes
from parlor.features.tournaments.access import export_tournaments
from parlor.features.tournaments.director import Director, run_director
from parlor.features.tournaments.entries import erase_player, remove_from_open_tournaments
from parlor.features.tournaments.followers import Followers
from parlor.features.tournaments.models import TournamentRow
from parlor.features.tournaments.opening import MatchOpener
from parlor.features.tournaments.results import record_result
from parlor.features.tournaments.tables import Tables, run_tables
from parlor.store.expiry import older_than

PUSH_TEXTS = {
    "tournament_bye": "You have no match this round, and score a point",
    "tournament_withdrawn": "You are no longer in the tournament",
    "tournament_finished": "Your tournament has finished",
    "tournament_cancelled": "Your tournament was cancelled",
}

FEATURE = Feature(
    routes=[routes.routes, standings_routes.routes],
    services=[MatchOpener, Tables, Director, Followers],
    effects=[record_result],
    jobs=[run_director, run_tables],
    expiring_rows={TournamentRow: older_than(TournamentRow.ended_at, days=365)},
    notice_types=list(PUSH_TEXTS),
    push_texts=PUSH_TEXTS,
    exports={"tournaments": export_tournaments},
    erasure=Erasure(release=[erase_player]),
    on_ban=[remove_from_open_tournaments],
)
