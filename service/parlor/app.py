"""The Flask application."""

import gevent
from flask import Flask
from werkzeug.middleware.proxy_fix import ProxyFix

from parlor import play
from parlor.api import docs, events, games, health, lobbies, matches, metrics, players, problems
from parlor.api.absent import serve_absent_games
from parlor.api.application import Application
from parlor.api.cors import Cors
from parlor.api.doorway import Doorway
from parlor.api.game_routes import routes_of
from parlor.api.spec import Api
from parlor.capabilities import CAPABILITIES
from parlor.catalogue import Catalogue
from parlor.node import Node
from parlor.settings import Settings, listed
from parlor.store.cluster import Cluster


def create_app(settings: Settings | None = None) -> Flask:
    """It connects to nothing until it is used. The gunicorn config starts its background work."""
    settings = settings or Settings.from_environment()
    catalogue = Catalogue.discover(listed(settings.games), prepare=routes_of)
    cluster = None if settings.database_url else Cluster(settings.data_folder)
    node = Node(settings, cluster.url if cluster else settings.database_url, catalogue)
    if cluster:
        node.background.append(lambda: _keep_up(cluster, node))

    app = Application()
    api = Api(app)
    app.extensions |= {"parlor": node, "parlor.api": api}
    for module in (players, games, matches, lobbies, events):
        api.register_blueprint(module.routes)
    for game in catalogue.games.values():
        api.register_blueprint(routes_of(game))
    for capability in CAPABILITIES:
        capability.install(node, api)
    app.register_blueprint(health.routes)
    app.register_blueprint(play.routes)
    app.register_blueprint(docs.routes_for(api))
    serve_absent_games(app, catalogue.games)
    problems.install(app, catalogue)
    metrics.install(node)

    wrapped = Doorway(app.wsgi_app, Cors(settings.cors_origins))
    proxies = settings.trusted_proxies
    app.wsgi_app = ProxyFix(wrapped, proxies, proxies) if proxies else wrapped  # type: ignore[method-assign]
    return app


def _keep_up(cluster: Cluster, node: Node) -> None:
    """Nothing else would restart a private cluster that died."""
    while True:
        gevent.sleep(1)
        if not (node.listener.connected or node.database.watchdog.hung or node.lines.draining):
            cluster.start()
