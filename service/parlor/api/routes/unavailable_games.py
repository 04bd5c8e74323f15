"""Routes for the games that this node can't run, so that their matches get 503 and not 404."""

from collections.abc import Iterable

from flask import Flask, Request, Response
from werkzeug.routing import BaseConverter

from parlor.api.http.auth import Anyone
from parlor.api.http.blueprint import Routes
from parlor.api.routes import events, match_access
from parlor.api.routes.games import game_named
from parlor.errors import Missing
from parlor.matches.catalogue import unavailable
from parlor.matches.record import Match
from parlor.matches.views import ShownEvent
from parlor.runtime.node import Node
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.store.idempotency import Key

_MATCH = "/v1/games/<unavailable:game>/matches/<match_id>"
_routes = Routes("Unavailable games", "These are left out of the OpenAPI document.")


def serve_unavailable_games(app: Flask, running: Iterable[str]) -> None:
    class NotRunning(BaseConverter):
        regex = rf"(?!(?:{'|'.join(running)})\Z)[^/]+"
        part_isolating = True

    app.url_map.converters["unavailable"] = NotRunning
    app.register_blueprint(_routes)


@_routes.operation("GET", _MATCH)
def read_without_game(
    node: Node,
    request: Request,
    caller: Anyone,
    game: str,
    match_id: str,
    query: match_access.PastView,
) -> Response:
    """Only a match in play needs its plugin to be shown."""
    match, _ = _visit(node, caller, game, match_id)
    return match_access.match_response(node, request, caller, match, query)


@_routes.operation("GET", f"{_MATCH}/events")
def events_without_game(
    node: Node, request: Request, caller: Anyone, game: str, match_id: str, query: events.Polling
) -> Page[ShownEvent]:
    match, _ = _visit(node, caller, game, match_id)
    return events.poll_events(node, request, caller, match, query)


@_routes.operation("GET", f"{_MATCH}/moves", "list_without_game")
@_routes.operation("POST", f"{_MATCH}/<action>")
def act_without_game(node: Node, caller: Anyone, game: str, match_id: str, key: Key | None) -> None:
    """It takes the `key` only to leave it unused, for the retry on a node that runs the game."""
    _visit(node, caller, game, match_id)
    raise unavailable(game)


def _visit(node: Node, caller: Caller | None, game: str, match_id: str) -> tuple[Match, int | None]:
    try:
        match = node.repository.load(match_id)
        return match, match_access.seat_if_visible(match, caller, game)
    except Missing:
        game_named(node.catalogue, game)
        raise
