"""An operation's entry in the OpenAPI document."""

from collections import defaultdict
from http import HTTPStatus
from typing import Any

import msgspec
from flask import Response

from parlor.api.operation import Operation
from parlor.api.problems import MEDIA_TYPE, Problem
from parlor.api.replies import JSON
from parlor.sdk.wire import body_of

_HEADERS = {
    "Idempotency-Key": "Any unique text. A repeat within a day has no second effect.",
    "If-Match": "The match's ETag, or just its version. If it has moved on, the answer is 412.",
    "If-None-Match": "The ETag that you hold. If it is current, the answer is 304.",
    "Last-Event-ID": "Resume after this event. EventSource sends it by itself.",
}


def describe(operation: Operation) -> dict[str, Any]:
    summary, _, description = operation.doc.partition("\n")
    headers = [*(["Idempotency-Key"] if operation.takes_key else []), *operation.headers]
    parameters: list[dict[str, Any]] = [
        {"in": "header", "name": name, "description": _HEADERS[name], "schema": {"type": "string"}}
        for name in headers
    ]
    if operation.query:
        asked = [
            n for n, f in operation.query.fields.items() if f.data_key not in operation.path_names
        ]
        parameters.append({"in": "query", "schema": type(operation.query)(only=asked)})
    doc = {
        "operationId": operation.id,
        "summary": summary.rstrip("."),
        "description": description.strip() or summary,
        "security": operation.credential.security if operation.credential else [],
        "parameters": parameters,
        "responses": {str(operation.status): _success(operation), **_failures(operation)},
    }
    if operation.body:
        content: dict[str, Any] = {"schema": type(operation.body)}
        if operation.example is not None:
            content["example"] = _as_json(operation.example)
        required = any(field.required for field in operation.body.fields.values())
        doc["requestBody"] = {"required": required, "content": {JSON: content}}
    return doc


def _as_json(example: object) -> object:
    return example if isinstance(example, dict) else msgspec.json.decode(body_of(example))


def _success(operation: Operation) -> dict[str, Any]:
    doc: dict[str, Any] = {"description": HTTPStatus(operation.status).phrase}
    if operation.returns is Response:
        doc["content"] = {"text/event-stream": {"schema": {"type": "string"}}}
    elif operation.status != HTTPStatus.NO_CONTENT:
        doc["content"] = {JSON: {"schema": operation.schemas.of(operation.returns, "response")}}
    return doc


def _failures(operation: Operation) -> dict[str, Any]:
    codes: dict[int, list[str]] = defaultdict(list)
    usual = [
        (operation.credential, 401, ["token_required", "invalid_token"]),
        ("match_id" in operation.path_names, 404, ["match_not_found"]),
        (operation.path_names, 404, ["not_found"]),
        ("If-Match" in operation.headers, 412, ["stale_version"]),
        (operation.body, 413, ["body_too_large"]),
        (operation.body, 415, ["unsupported_media_type"]),
        (operation.body, 422, ["malformed_json"]),
        (operation.body or operation.query, 422, ["invalid_request"]),
        (operation.takes_key, 422, ["invalid_idempotency_key", "idempotency_key_reused"]),
        (True, 429, ["rate_limited"]),
        (True, 503, ["database_unavailable"]),
    ]
    for applies, status, names in [*((True, *each) for each in operation.errors.items()), *usual]:
        if applies:
            codes[status] += names
    content = {MEDIA_TYPE: {"schema": operation.schemas.of(Problem, "response")}}
    failures: dict[str, Any] = {
        str(status): {"description": ", ".join(f"`{name}`" for name in names), "content": content}
        for status, names in sorted(codes.items())
    }
    if "If-None-Match" in operation.headers:
        failures["304"] = {"description": "Nothing has changed."}
    return failures
