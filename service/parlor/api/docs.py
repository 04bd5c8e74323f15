"""/docs and /openapi.json. The page's assets are installed, so it works offline."""

from importlib.util import find_spec
from pathlib import Path

from flask import Blueprint, Response, redirect, send_from_directory
from werkzeug.wrappers import Response as AnyResponse

from parlor.api.spec import Api


def routes_for(api: Api) -> Blueprint:
    routes = Blueprint("docs", __name__)
    package = find_spec("swagger_ui")
    assert package and package.origin
    assets = Path(package.origin).parent / "static"

    @routes.get("/")
    def home() -> AnyResponse:
        return redirect("docs")

    @routes.get("/docs")
    def page() -> Response:
        return send_from_directory(Path(__file__).parent / "static", "docs.html")

    @routes.get("/docs/<name>")
    def asset(name: str) -> Response:
        return send_from_directory(assets, name, max_age=3600)

    @routes.get("/openapi.json")
    def document() -> Response:
        return Response(api.document, content_type="application/json")

    return routes
