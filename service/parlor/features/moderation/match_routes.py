"""Routes by which an app's moderators look into its matches, as spectators, and void them."""

from flask import Response
from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import PAGING, newest_first
from parlor.api.http.paging import PageQuery
from parlor.api.http.responses import JSON
from parlor.api.routes.events import EventPaging, page_of_events
from parlor.engine.match_service import MatchService
from parlor.engine.repository import PAGE_STEPS, MatchRepository
from parlor.engine.snapshot import Snapshot
from parlor.features.apps.auth import Backend
from parlor.features.apps.match_routes import require_own
from parlor.features.apps.service import find_app_player
from parlor.features.chat.schemas import ChatMessage
from parlor.features.chat.service import page_of_messages
from parlor.features.queries import PLAYER_NOT_FOUND
from parlor.matches import play
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.matches.replay import Replay, replay_json, require_replay
from parlor.matches.views import MatchSummaryPage, ShownEvent, events_for, summarise
from parlor.runtime.costly_work import CostlyWork
from parlor.schema import Id, Page
from parlor.store.database import Database
from parlor.store.models import MatchRow, MemberRow

routes = Routes(
    "Match review", "Your app's key reads any of its matches as a spectator would, and voids them."
)


class PlayerMatches(PageQuery, frozen=True, kw_only=True):
    player_id: Id


@routes.operation("GET", "/v1/app/matches", errors=PAGING | PLAYER_NOT_FOUND)
def list_app_matches(
    repository: MatchRepository, session: Session, caller: Backend, query: PlayerMatches
) -> MatchSummaryPage:
    """List a player's matches, newest first."""
    find_app_player(session, caller, query.player_id)
    records = select(MatchRow.record).join(MemberRow).filter_by(player_id=query.player_id)
    order = (MemberRow.created_at, MemberRow.match_id)
    page = newest_first(session, query, records, order, repository.readable)
    summaries = tuple(summarise(match, None) for match in page.items if match)
    return MatchSummaryPage(summaries, page.next)


@routes.operation("GET", "/v1/app/matches/<match_id>/events")
def list_app_events(
    repository: MatchRepository, caller: Backend, match_id: str, query: EventPaging
) -> Page[ShownEvent]:
    """Read the events of one of your matches."""
    match = require_own(repository.load(match_id), caller)
    entries = repository.entries(match, query.last_read, PAGE_STEPS)
    return page_of_events(match, events_for(entries, None, query.last_read))


@routes.operation("GET", "/v1/app/matches/<match_id>/messages", errors=PAGING)
def list_app_messages(
    repository: MatchRepository,
    database: Database,
    caller: Backend,
    match_id: str,
    query: PageQuery,
) -> Page[ChatMessage]:
    """Read the chat of one of your matches, newest first."""
    require_own(repository.load(match_id), caller)
    return page_of_messages(database, match_id, None, None, query)


@routes.operation(
    "GET",
    "/v1/app/matches/<match_id>/replay",
    types={"return": Replay},
    errors={409: ["match_not_finished", "still_secret"]},
)
def get_app_replay(
    repository: MatchRepository, costly_work: CostlyWork, caller: Backend, match_id: str
) -> Response:
    """Download the replay of one of your finished matches."""
    match = require_own(repository.load(match_id), caller)
    require_replay(match)
    parts = replay_json(match, repository.pages(match), None)
    return Response(costly_work.job(caller.id, parts), content_type=JSON)


@routes.operation(
    "POST",
    "/v1/app/matches/<match_id>/void",
    errors={
        409: {
            "already_void": "The match has been voided before.",
            "match_not_started": "The match is still waiting for players.",
            "match_over": "The match was cancelled.",
        }
    },
)
def void_match(
    matches: MatchService, catalogue: Catalogue, session: Session, caller: Backend, match_id: str
) -> Snapshot:
    """Void a match, in play or finished.

    It ends with no winner and the reason `void`, and what it did to ratings is undone. This can't
    be taken back.
    """

    def void(match: Match, now: float) -> Change:
        return play.void(require_own(match, caller), catalogue[match.game], now)

    return matches.change_in(session, match_id, void)
