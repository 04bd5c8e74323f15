"""Reading a match, whatever its game.

`features/home/routes.py` adds the list of matches to this blueprint, because its items count the
chat's messages.
"""

from flask import Request, Response

from parlor.api.http.addresses import caller_key
from parlor.api.http.auth import Anyone
from parlor.api.http.blueprint import Routes
from parlor.api.http.responses import JSON
from parlor.api.routes import match_access
from parlor.matches.replay import Replay, replay_json, require_replay
from parlor.matches.views import ShownMatch
from parlor.runtime.node import Node

routes = Routes("Matches", "Find and read matches of any game. Each game creates its own.")


@routes.operation(
    "GET",
    "/v1/matches/<match_id>",
    types={"return": ShownMatch},
    headers=["If-None-Match"],
    errors=match_access.ERRORS,
)
def get_match(
    node: Node, request: Request, caller: Anyone, match_id: str, query: match_access.PastView
) -> Response:
    """Read a match.

    One request draws the screen. The game's own route gives the same, with its view typed.
    """
    match, _ = match_access.load_for_caller(node.repository, match_id, caller)
    return match_access.match_response(node, request, caller, match, query)


@routes.operation(
    "GET",
    "/v1/matches/<match_id>/replay",
    types={"return": Replay},
    errors={409: ["match_not_finished", "still_secret"]},
)
def get_replay(node: Node, request: Request, caller: Anyone, match_id: str) -> Response:
    """Download a finished match's replay.

    It holds the seed and every step. `parlor verify` plays it again and checks it.
    """
    match, seat = match_access.load_for_caller(node.repository, match_id, caller)
    require_replay(match)
    parts = replay_json(match, node.repository.pages(match), seat)
    who = caller_key(request, caller)
    return Response(node.costly_work.job(who, parts), content_type=JSON)
