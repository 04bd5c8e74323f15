"""Reading and validating a request's query string.

A field typed `tuple[X, ...]` takes every value of a repeated parameter. Any other field takes one.
An unknown parameter is ignored, since caches and trackers add their own, unless it looks like a
misspelling of a known one: ignoring that would return an unfiltered list with no warning.
"""

from collections.abc import Collection, Mapping
from difflib import get_close_matches
from typing import Any
from urllib.parse import unquote_to_bytes

from flask import Request
from werkzeug.datastructures import MultiDict

from parlor.api.http import inputs
from parlor.api.http.derived_schemas import DerivedSchema
from parlor.api.http.fields import Items
from parlor.sdk import Illegal

MAX_PARAMETERS = 100
_MIN_SIMILARITY = 0.75
"""Enough to catch two swapped letters in a name of four."""


def load_query(schema: DerivedSchema, request: Request, from_path: Mapping[str, str]) -> Any:
    """`from_path` holds the fields that a game's look-up takes from its path."""
    if not request.environ.get("QUERY_STRING"):
        return inputs.load(schema, from_path)
    fields = {str(field.data_key): field for field in schema.fields.values()}
    given: dict[str, object] = {}
    for name, repeats in query_parameters(request).lists():
        values = list(dict.fromkeys(repeats))
        if name not in fields:
            _refuse_near_miss(name, fields)
        elif isinstance(fields[name], Items):
            given[name] = values
        elif len(values) == 1:
            given[name] = values[0]
        else:
            raise inputs.invalid_request([((name,), "Must be given only once.")])
    return inputs.load(schema, {**given, **from_path})


def query_parameters(request: Request) -> MultiDict[str, str]:
    if request.query_string.count(b"&") >= MAX_PARAMETERS:
        raise Illegal(
            "invalid_request", f"An address may have at most {MAX_PARAMETERS} parameters."
        )
    try:
        unquote_to_bytes(request.query_string).decode()  # Werkzeug would pass `%EB` on as text.
    except UnicodeDecodeError:
        raise Illegal(
            "invalid_request", "The address can't be read. Its text is not in UTF-8."
        ) from None
    return request.args


def _refuse_near_miss(name: str, known: Collection[str]) -> None:
    stem = name[:60].partition("[")[0].lower()  # Some clients write a list as `status[0]=`.
    for meant in get_close_matches(stem, known, n=1, cutoff=_MIN_SIMILARITY):
        message = f"Is not recognised. Did you mean “{meant}”?"
        raise inputs.invalid_request([((name[:60],), message)])
