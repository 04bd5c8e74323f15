"""The routes of a game that this node can't run, so that its matches don't seem to be gone."""

from collections.abc import Iterable

from flask import Flask, Request, Response
from werkzeug.routing import BaseConverter

from parlor.api import events, viewing
from parlor.api.auth import Anyone
from parlor.api.games import game_named
from parlor.api.routes import Routes
from parlor.callers import Caller
from parlor.catalogue import unavailable
from parlor.errors import Missing
from parlor.matches.record import Match
from parlor.matches.showing import Event
from parlor.node import Node
from parlor.shapes import Page

_MATCH = "/v1/games/<absent:game>/matches/<match_id>"
_routes = Routes("Absent games", "These are left out of the OpenAPI document.")


def serve_absent_games(app: Flask, running: Iterable[str]) -> None:
    class Absent(BaseConverter):
        regex = rf"(?!(?:{'|'.join(running)})\Z)[^/]+"
        part_isolating = True

    app.url_map.converters["absent"] = Absent
    app.register_blueprint(_routes)


@_routes.operation("GET", _MATCH)
def read_without_game(
    node: Node, request: Request, caller: Anyone, game: str, match_id: str, query: viewing.Looking
) -> Response:
    """Only a match in play needs its plugin to be shown."""
    return viewing.look(node, request, *_visit(node, caller, game, match_id), query)


@_routes.operation("GET", f"{_MATCH}/events")
def events_without_game(
    node: Node, request: Request, caller: Anyone, game: str, match_id: str, query: events.Polling
) -> Page[Event]:
    _visit(node, caller, game, match_id)
    return events.list_events(node, request, caller, match_id, query)


@_routes.operation("GET", f"{_MATCH}/moves", "list_without_game")
@_routes.operation("POST", f"{_MATCH}/<action>")
def act_without_game(node: Node, caller: Anyone, game: str, match_id: str) -> None:
    _visit(node, caller, game, match_id)
    raise unavailable(game)


def _visit(node: Node, caller: Caller | None, game: str, match_id: str) -> tuple[Match, int | None]:
    try:
        match = node.archive.load(match_id)
        return match, viewing.admitted(match, caller, game)
    except Missing:
        game_named(node, game)
        raise
