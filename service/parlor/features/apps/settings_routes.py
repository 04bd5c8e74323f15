"""Reading and changing an app's settings, each of which belongs to some feature."""

from functools import cache
from typing import Any, get_type_hints

from sqlalchemy.orm import Session

from parlor.api.http.blueprint import Routes
from parlor.features.accounts.schemas import public_app_id
from parlor.features.apps.auth import Backend
from parlor.features.apps.models import AppRow
from parlor.features.apps.routes import routes
from parlor.features.interface import Installed
from parlor.runtime.services import Services
from parlor.schema import Shape, shape_of


@cache
def all_routes(installed: Installed) -> Routes:
    """These routes are added here, because their schemas depend on the installed features."""
    settings = {
        name: setting
        for feature in installed.features
        for name, setting in feature.app_settings.items()
    }
    shown = {name: _hint(each.show, "return") for name, each in settings.items()}
    sent = {name: _hint(each.store, "value") | None for name, each in settings.items()}
    app_shape = shape_of("App", "An app and its settings.", {"id": str, "name": str, **shown})
    changes_shape = shape_of("AppChanges", "The settings to change. The others stay.", sent)

    @routes.operation("GET", "/v1/app", types={"return": app_shape})
    def get_app(services: Services, session: Session, caller: Backend) -> Shape:
        """Read the app that a key belongs to."""
        values = {
            name: services.bind(each.show)(session, caller.id) for name, each in settings.items()
        }
        record = {"id": public_app_id(caller.id), "name": caller.name}
        return app_shape(**record, **values)

    @routes.operation(
        "PATCH",
        "/v1/app",
        errors={422: ["invalid_url", "private_target"]},
        types={"body": changes_shape, "return": app_shape},
        example={"open_signup": True},
    )
    def update_app(services: Services, session: Session, caller: Backend, body: Shape) -> Shape:
        """Change your app's settings.

        If one setting is refused, none is changed. Credentials are never shown again.
        """
        session.get(AppRow, caller.id, with_for_update={"key_share": True})
        for name, setting in settings.items():
            if (value := getattr(body, name)) is not None:
                services.bind(setting.store)(session, caller.id, value)
        return get_app(services, session, caller)

    return routes


def _hint(function: object, name: str) -> Any:
    return get_type_hints(function, include_extras=True)[name]
