"""The OpenAPI document. It is made when first asked for, which keeps start-up quick."""

from functools import cached_property
from importlib.metadata import version
from importlib.resources import files
from typing import Any

import flask_smorest
import msgspec
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.common import resolve_schema_cls
from flask import Flask

from parlor.api.auth import SCHEMES
from parlor.api.fields import AnyOf
from parlor.api.routes import Routes
from parlor.api.schemas import Derived


class Api(flask_smorest.Api):  # type: ignore[misc]
    def __init__(self, app: Flask) -> None:
        self.routes: list[Routes] = []
        guide = files("parlor.api").joinpath("guide.md").read_text(encoding="utf-8")
        super().__init__(
            app,
            spec_kwargs={
                "title": "Parlor",
                "version": version("parlor-games"),
                "openapi_version": "3.1.0",
                "info": {"description": guide},
                "marshmallow_plugin": MarshmallowPlugin(_component_name),
            },
        )

    def register_blueprint(self, blp: Routes, **options: Any) -> None:
        self._app.register_blueprint(blp, **options)
        self.routes.append(blp)

    @cached_property
    def document(self) -> bytes:
        self.ma_plugin.converter.add_attribute_function(_any_of)
        for name, scheme in SCHEMES.items():
            self.spec.components.security_scheme(name, scheme)
        for each in self.routes:
            each.register_views_in_doc(self, self._app, self.spec, name=each.name, parameters=None)
            self.spec.tag({"name": each.name, "description": each.description})
        document = self.spec.to_dict()
        for name, schema in document["components"]["schemas"].items():
            if not name.endswith("Request"):
                schema.pop("additionalProperties", None)
        return msgspec.json.format(msgspec.json.encode(document), indent=1) + b"\n"


def _component_name(schema: Any) -> Any:
    kind = resolve_schema_cls(schema)
    return kind.__name__ if isinstance(kind, type) and issubclass(kind, Derived) else None


def _any_of(converter: Any, field: object, **context: Any) -> dict[str, Any]:
    if not isinstance(field, AnyOf):
        return {}
    return {"anyOf": [converter.field2property(choice) for choice in field.choices]}
