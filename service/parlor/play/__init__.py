"""/play: the reference client. It is static files, and reaches the service by the public API."""

from pathlib import Path

from flask import Blueprint, Response, redirect, send_from_directory
from werkzeug.wrappers import Response as AnyResponse

STATIC = Path(__file__).parent / "static"

POLICY = "; ".join(
    [
        "default-src 'self'",
        "object-src 'none'",
        "base-uri 'none'",
        "form-action 'none'",
        "frame-ancestors 'none'",
        # With no policy allowed, the browser refuses every way of turning a string into markup.
        "require-trusted-types-for 'script'",
        "trusted-types 'none'",
    ]
)

routes = Blueprint("play", __name__)


@routes.get("/play")
def page() -> Response:
    return asset("index.html")


@routes.get("/play/")
def without_slash() -> AnyResponse:
    """The page's links are relative, so that it works under any prefix."""
    return redirect("../play")


@routes.get("/play/<path:name>")
def asset(name: str) -> Response:
    response = send_from_directory(STATIC, name)
    response.headers["Content-Security-Policy"] = POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    response.headers["Referrer-Policy"] = "no-referrer"
    return response
