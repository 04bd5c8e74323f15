"""The typed routes of one game, built from its declarations."""

import re
from itertools import islice
from typing import Annotated, Any, cast

from flask import Request, Response
from msgspec import Meta, Raw

from parlor import timestamps
from parlor.api.http.addresses import address_of, caller_key
from parlor.api.http.auth import Anyone, Player
from parlor.api.http.blueprint import Routes
from parlor.api.http.conditions import require_current
from parlor.api.http.game_schemas import (
    EventTypes,
    event_page_of,
    match_of,
    new_match_of,
    prefix_of,
    tag_of,
)
from parlor.api.routes import events, match_access
from parlor.engine.snapshot import Snapshot
from parlor.matches import lobby, play
from parlor.matches.catalogue import Catalogue
from parlor.matches.log import Change
from parlor.matches.plugin_calls import plugin_errors
from parlor.matches.record import Match
from parlor.matches.serialization import decode, rules_for
from parlor.matches.views import Json, encoded
from parlor.runtime.limits import NEW_MATCHES
from parlor.runtime.node import Node
from parlor.schema import Shape
from parlor.sdk.actions import Action, Lookup, lookups_of, refusals_of
from parlor.sdk.game import AnyGame
from parlor.sdk.wire import body_of, pack, publish, unpack
from parlor.store.idempotency import Key

MOST_MOVES = 200


class ListedMove(Shape, frozen=True):
    """Post `body`, as it stands, to the action's route."""

    action: str
    body: Json


class MoveList(Shape, frozen=True):
    """The moves open to you."""

    items: tuple[ListedMove, ...]
    capped: Annotated[bool, Meta(description=f"There are more than the {MOST_MOVES} listed.")]
    version: Annotated[int, Meta(description="The match's, when they were listed.")]


def routes_of(game: AnyGame, feature_events: EventTypes) -> Routes:
    """Raises if one of the game's types can't be served, so that the plugin fails to load."""
    about = f"{game.summary}\n\n<details><summary>Rules</summary>\n\n{game.rules}\n\n</details>"
    routes = Routes(tag_of(game), about, prefix_of(game))
    routes.schemas.of(match_of(game, feature_events), "response")
    _add_match_routes(routes, game, feature_events)
    for action in game.handlers.values():
        _add_action(routes, game, action, feature_events)
    for lookup in lookups_of(game):
        _add_lookup(routes, game, lookup)
    return routes


def _add_match_routes(routes: Routes, game: AnyGame, feature_events: EventTypes) -> None:
    matches = f"/v1/games/{game.id}/matches"
    seats = game.default_seats

    @routes.operation(
        "POST",
        matches,
        f"{game.id}_create_match",
        status=201,
        types={"body": new_match_of(game), "return": match_of(game, feature_events)},
        errors={
            403: ["sandbox_only"],
            422: dict.fromkeys(["wrong_seat_count", "too_many_bots"], "")
            | refusals_of(game, "check").get(422, {}),
            429: ["too_many_matches", "too_many_bot_matches"],
        },
        doc=f"Create a match of {game.title}.\nIt starts as soon as its seats are full.",
        example={"seats": seats, "bots": seats - 1},
    )
    def create(node: Node, caller: Player, body: Any, key: Key | None) -> Snapshot:
        def decide() -> Change:
            node.limits.spend(NEW_MATCHES, caller.id)
            plan = body.plan(body.options)
            return lobby.create(game, plan, [caller], node.settings, timestamps.now())

        return node.matches.create(decide, key)

    @routes.operation(
        "GET",
        f"{matches}/<match_id>",
        f"{game.id}_get_match",
        types={"return": match_of(game, feature_events)},
        headers=["If-None-Match"],
        errors=match_access.ERRORS,
        doc=f"Read a match of {game.title}.\nOne request draws the screen.",
    )
    def read(
        node: Node, request: Request, caller: Anyone, match_id: str, query: match_access.PastView
    ) -> Response:
        match, _ = match_access.load_for_caller(node.repository, match_id, caller, game.id)
        return match_access.match_response(node, request, caller, match, query)

    @routes.operation(
        "GET",
        f"{matches}/<match_id>/events",
        f"{game.id}_list_events",
        types={"return": event_page_of(game, feature_events)},
        errors=events.ERRORS,
        doc=f"Read a match's events.\nAs `listEvents` gives them, typed for {game.title}.",
    )
    def list_events(
        node: Node, request: Request, caller: Anyone, match_id: str, query: events.Polling
    ) -> object:
        match, _ = match_access.load_for_caller(node.repository, match_id, caller, game.id)
        return events.poll_events(node, request, caller, match, query)

    @routes.operation("GET", f"{matches}/<match_id>/moves", f"{game.id}_list_moves")
    def moves(node: Node, request: Request, caller: Anyone, match_id: str) -> MoveList:
        """List your moves.

        With these alone, a client that knows no rules can finish the game. Moves that take a
        vocabulary are listed only with the `hints` option.
        """
        match, seat = match_access.load_for_caller(node.repository, match_id, caller, game.id)
        seat = match.viewing_seat(seat)
        if match.status != "playing" or seat is None:
            return MoveList((), False, match.version)
        who = caller_key(request, caller)
        return node.costly_work.in_child(who, _list_moves, game.id, pack(match), seat)


def _list_moves(catalogue: Catalogue, game: AnyGame, record: bytes, seat: int) -> MoveList:
    """This runs in a child process, because a game may search for its moves."""
    match = decode(record, catalogue)
    game, state = rules_for(match, game), play.position_of(match).state
    with plugin_errors(game, match.id, "moves", seat):
        moves = game.moves(state, seat) if game.actions(state, seat) else ()
        listed = [
            ListedMove(game.action_for(move).name, cast(Json, Raw(body_of(move))))
            for move in islice(moves, MOST_MOVES + 1)
        ]
    return MoveList(encoded(tuple(listed[:MOST_MOVES])), len(listed) > MOST_MOVES, match.version)


def _add_action(routes: Routes, game: AnyGame, action: Action, feature_events: EventTypes) -> None:
    if action.name == "moves":
        raise ValueError("an action can't be called `moves`")
    own = refusals_of(game, action.handle.__name__)
    untimely = dict.fromkeys(
        ["not_your_turn", "action_closed", "match_not_started", "match_over", "seat_left"], ""
    )

    @routes.operation(
        "POST",
        f"/v1/games/{game.id}/matches/<match_id>/{action.name}",
        f"{game.id}_{action.name}",
        types={"body": type(action.example), "return": match_of(game, feature_events)},
        headers=["If-Match"],
        errors={**own, 403: ["not_seated"], 409: own.get(409, {}) | untimely},
        doc=action.doc or action.name,
        example=action.example,
    )
    def act(
        node: Node, request: Request, caller: Player, match_id: str, body: Any, key: Key | None
    ) -> Snapshot:
        def decide(match: Match, now: float) -> Change:
            match_access.require_game(match, game.id)
            seat = play.require_still_playing(match, match.player_seat(caller))
            require_current(request, match, seat)
            return play.move(match, game, seat, body, now)

        return node.matches.change(match_id, decide, key, is_move=True)


def _add_lookup(routes: Routes, game: AnyGame, lookup: Lookup) -> None:
    path = re.sub(r"\{(\w+)\}", r"<\1>", lookup.path)

    @routes.operation(
        "GET",
        f"/v1/games/{game.id}/{path}",
        f"{game.id}_{lookup.name}",
        types={"query": type(lookup.example), "return": lookup.answer_type},
        errors=refusals_of(game, lookup.name),
        doc=lookup.doc or lookup.name,
        example=lookup.example,
    )
    def look_up(node: Node, request: Request, query: Any) -> object:
        who = address_of(request)
        return node.costly_work.in_child(who, _look_up, game.id, lookup.name, pack(query))


def _look_up(catalogue: Catalogue, game: AnyGame, name: str, query: bytes) -> Raw:
    """This runs in a child process."""
    lookup = next(each for each in lookups_of(game) if each.name == name)
    with plugin_errors(game, name, query):
        return Raw(publish(lookup.handle(unpack(query, type(lookup.example)))))
