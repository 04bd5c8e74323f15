"""The Flask application."""

from functools import cache

import gevent
from flask import Flask

from parlor import play
from parlor.api.http import problems
from parlor.api.http.application import Application
from parlor.api.http.blueprint import Routes
from parlor.api.http.cors import Cors
from parlor.api.http.middleware import RequestMiddleware
from parlor.api.openapi import docs
from parlor.api.openapi.spec import Api
from parlor.api.routes import draws, events, games, health, lobbies, matches, players
from parlor.api.routes.gameplay import routes_of
from parlor.api.routes.unavailable_games import serve_unavailable_games
from parlor.features.installed import EVENT_TYPES, install_features
from parlor.matches.catalogue import Catalogue
from parlor.runtime import metrics
from parlor.runtime.node import Node
from parlor.sdk.game import AnyGame
from parlor.settings import Settings, listed
from parlor.store.embedded.cluster import Cluster


@cache
def game_routes(game: AnyGame) -> Routes:
    """A game's routes, whose event schemas include the events that features add."""
    return routes_of(game, EVENT_TYPES)


def create_app(settings: Settings | None = None) -> Flask:
    """It connects to nothing until it is used. The gunicorn config starts its background work."""
    settings = settings or Settings.from_environment()
    catalogue = Catalogue.discover(listed(settings.games), prepare=game_routes)
    cluster = None if settings.database_url else Cluster(settings.data_folder)
    node = Node(settings, cluster.url if cluster else settings.database_url, catalogue)
    if cluster:
        node.background.append(lambda: _restart_if_down(cluster, node))

    app = Application()
    api = Api(app)
    app.extensions |= {"parlor": node, "parlor.api": api}
    for module in (players, games, matches, lobbies, draws, events):
        api.register_blueprint(module.routes)
    for game in catalogue.games.values():
        api.register_blueprint(game_routes(game))
    install_features(node, api)
    app.register_blueprint(health.routes)
    app.register_blueprint(play.routes)
    app.register_blueprint(docs.routes_for(api))
    serve_unavailable_games(app, catalogue.games)
    problems.install(app, catalogue)
    metrics.install(node)

    middleware = RequestMiddleware(
        app.wsgi_app, Cors(settings.cors_origins), settings.trusted_proxies
    )
    app.wsgi_app = middleware.serve  # type: ignore[method-assign]
    return app


def _restart_if_down(cluster: Cluster, node: Node) -> None:
    """The private cluster has no supervisor of its own, so the workers restart it if it dies."""
    while True:
        gevent.sleep(1)
        if not (node.listener.connected or node.database.watchdog.hung or node.streams.draining):
            cluster.start()
