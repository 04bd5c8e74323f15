"""Liveness, readiness and metrics."""

from hmac import compare_digest

from flask import Blueprint, Response, current_app, request
from sqlalchemy import func, select

from parlor.api import metrics
from parlor.api.auth import bearer
from parlor.api.replies import reply
from parlor.errors import Forbidden, Unavailable
from parlor.node import Node

routes = Blueprint("health", __name__)


@routes.get("/healthz")
def alive() -> Response:
    return reply({"status": "ok"})


@routes.get("/readyz")
def ready() -> Response:
    """Ready to take a move and to hear of other nodes' moves."""
    node: Node = current_app.extensions["parlor"]
    if node.lines.draining:
        raise Unavailable("draining", "This node is shutting down.")
    [(read_only,)] = node.database.run(select(func.current_setting("transaction_read_only")))
    if read_only == "on" or not node.listener.connected:
        raise Unavailable("database_unavailable", "The database is not ready for moves.")
    return reply({"status": "ok", "failed_games": sorted(node.catalogue.failures)})


@routes.get("/metrics")
def scrape() -> Response:
    token = current_app.extensions["parlor"].settings.metrics_token
    if not token or not compare_digest((bearer(request) or "").encode(), token.encode()):
        raise Forbidden("metrics_closed", "Send PARLOR_METRICS_TOKEN as the bearer token.")
    return Response(metrics.exposition(), content_type=metrics.MEDIA_TYPE)
