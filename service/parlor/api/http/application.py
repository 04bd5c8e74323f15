"""Flask, with a shortcut for operations, which use none of its contexts.

The shortcut is taken only while nothing could tell the difference. Once an operator or an extension
adds a hook, listens to a signal or wraps a view, requests go through Flask as they would anywhere.
"""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

import flask
from flask import Flask, Request
from werkzeug.exceptions import HTTPException

from parlor.api.http.blueprint import OperationView
from parlor.api.http.responses import Reply

CACHED_ROUTES = 4096
LONGEST_CACHED_PATH = 200

_ANY_ID = "0" * 24
_SIGNALS = (
    *(flask.appcontext_pushed, flask.appcontext_tearing_down, flask.appcontext_popped),
    *(flask.request_started, flask.request_finished, flask.request_tearing_down),
)


class _LazyRequest(Request):
    """A move reads only these three attributes. The rest are set up when one is first asked for."""

    def __init__(self, environ: WSGIEnvironment) -> None:
        self.environ, self.remote_addr = environ, environ.get("REMOTE_ADDR")
        self.path = "/" + environ["PATH_INFO"].lstrip("/")

    def __getattr__(self, name: str) -> Any:
        super().__init__(self.environ, populate_request=False)
        return self.__getattribute__(name)


class Application(Flask):
    def __init__(self) -> None:
        super().__init__("parlor", static_folder=None)
        self._hooks = (
            *(self.url_value_preprocessors, self.before_request_funcs),
            *(self.teardown_request_funcs, self.teardown_appcontext_funcs),
            *(signal.receivers for signal in _SIGNALS),
        )
        self._cached_route = lru_cache(CACHED_ROUTES)(self._route)

    def wsgi_app(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        found = self._find_operation(environ["REQUEST_METHOD"], environ["PATH_INFO"])
        if not found:
            return super().wsgi_app(environ, start_response)
        view, path_values = found
        request = _LazyRequest(environ)
        try:
            response = view.serve(self.extensions["parlor"], request, path_values)
        except Exception as error:
            with self.request_context(environ):
                response = self.make_response(self.handle_user_exception(error))
        if isinstance(response, Reply):
            return response.start(start_response)
        return response(environ, start_response)

    def _find_operation(
        self, method: str, path: str
    ) -> tuple[OperationView, Mapping[str, str]] | None:
        """None if the request must go through Flask.

        Every match has the same routes, so they are cached with its id left out.
        """
        if any(self._hooks) or self.config["TRUSTED_HOSTS"] or self.request_class is not Request:
            return None
        if len(path) > LONGEST_CACHED_PATH or not path.isascii():
            return None
        before, matches, rest = path.partition("/matches/")
        match_id, slash, after = rest.partition("/")
        if has_id := len(match_id) == len(_ANY_ID):
            path = f"{before}{matches}{_ANY_ID}{slash}{after}"
        blueprint, endpoint, values = self._cached_route(method, path)
        view, after_hooks = self.view_functions.get(endpoint), self.after_request_funcs
        if type(view) is not OperationView or view.operation.method != method:
            return None
        if None in after_hooks or blueprint in after_hooks:
            return None
        if not has_id:
            return view, values
        return (view, {**values, "match_id": match_id}) if "match_id" in values else None

    def _route(self, method: str, path: str) -> tuple[str, str, Mapping[str, str]]:
        """The blueprint, the endpoint and the path's values. Empty for a redirect or an error."""
        try:
            endpoint, values = self.url_map.bind("").match(path, method)
        except HTTPException:
            return "", "", {}
        return endpoint.rpartition(".")[0], endpoint, values
