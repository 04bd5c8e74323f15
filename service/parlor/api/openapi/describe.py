"""An operation's entry in the OpenAPI document."""

from collections.abc import Collection, Mapping
from http import HTTPStatus
from typing import Any

import msgspec
from flask import Response

from parlor.api.http.operation import Operation
from parlor.api.http.responses import JSON, REPLAYED
from parlor.api.openapi.error_responses import error_responses
from parlor.api.openapi.headers import response_headers
from parlor.matches.views import ShownMatch
from parlor.sdk.wire import body_of

EVENT_STREAM = "text/event-stream"


def describe(
    operation: Operation,
    meanings: Mapping[str, str],
    game_checks: Collection[str],
    links: dict[str, Any],
) -> dict[str, Any]:
    """`meanings` and `game_checks` are for `error_responses`."""
    errors = error_responses(operation, meanings, game_checks)
    summary, _, description = operation.doc.partition("\n")
    headers = [*(["Idempotency-Key"] if (operation.method == "POST") else []), *operation.headers]
    doc: dict[str, Any] = {
        "operationId": operation.id,
        "summary": summary.rstrip("."),
        **({"description": description.strip()} if description.strip() else {}),
        "security": operation.credential.security if operation.credential else [],
        "parameters": [*_query(operation), *headers],  # apispec takes a name as a reference.
        "responses": _successes(operation, links) | errors,
    }
    if operation.body:
        content: dict[str, Any] = {"schema": type(operation.body)}
        if operation.example is not None:
            content["example"] = _example(operation)
        required = any(field.required for field in operation.body.fields.values())
        doc["requestBody"] = {"required": required, "content": {JSON: content}}
    return doc


def _example(operation: Operation) -> Any:
    given = operation.example
    return given if isinstance(given, dict) else msgspec.json.decode(body_of(given))


def _query(operation: Operation) -> list[dict[str, Any]]:
    """A game's look-up has one class for all its parameters, those in its path included."""
    if not operation.query:
        return []
    values = _example(operation) if operation.example and not operation.body else {}
    fields = operation.query.fields
    in_query = [name for name in fields if fields[name].data_key not in operation.path_names]
    schema = type(operation.query)(only=in_query)
    for field in schema.fields.values():
        if field.data_key in values:
            field.metadata = {**field.metadata, "examples": [values[field.data_key]]}
    in_path = [
        {"in": "path", "name": name, "required": True, "schema": {"type": "string"}}
        | {"example": str(values[name])}
        for name in operation.path_names
        if name in values
    ]
    return [*in_path, {"in": "query", "schema": schema}]


def _successes(operation: Operation, links: dict[str, Any]) -> dict[str, Any]:
    returns = operation.returns
    is_match = isinstance(returns, type) and issubclass(returns, ShownMatch)
    headers = ["X-Request-Id", *["ETag"] * is_match, *[REPLAYED] * (operation.method == "POST")]
    success: dict[str, Any] = {
        "description": HTTPStatus(operation.status).phrase,
        "headers": response_headers(headers),
    }
    if links:
        success["links"] = links
    responses = {str(operation.status): success}
    if returns is Response:
        success["content"] = {EVENT_STREAM: {"schema": {"type": "string"}}}
        if operation.path_names:  # It follows a match or a tournament. An inbox never ends.
            responses["204"] = {
                "description": "It is over, and you have its last frame with an id."
            }
    elif operation.status != HTTPStatus.NO_CONTENT:
        success["content"] = {JSON: {"schema": operation.schemas.of(returns, "response")}}
    if "If-None-Match" in operation.headers:
        responses["304"] = {"description": "Nothing has changed.", "headers": success["headers"]}
    return responses
