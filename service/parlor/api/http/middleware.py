"""What every request gets: an id, the limits on its size, common headers, a log line, a timing."""

import time
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from parlor.api.http.addresses import believe_proxies
from parlor.api.http.blueprint import OPERATION
from parlor.api.http.cors import Cors
from parlor.runtime.logs import begin_request, log_request
from parlor.runtime.metrics import count_request
from parlor.runtime.request_limits import Rejection, read_within_limits


class RequestMiddleware:
    def __init__(self, app: WSGIApplication, cors: Cors, trusted_proxies: int) -> None:
        self._app = app
        self._cors = cors
        self._trusted_proxies = trusted_proxies

    def serve(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        began, method = time.perf_counter(), environ["REQUEST_METHOD"]
        request_id = begin_request(environ.get("HTTP_X_REQUEST_ID"))
        if self._trusted_proxies:
            believe_proxies(environ, self._trusted_proxies)

        def respond(status: str, headers: list[tuple[str, str]], exc_info: Any = None) -> Any:
            if "Cache-Control" not in dict(headers):
                headers.append(("Cache-Control", "no-store"))
            headers.append(("X-Request-Id", request_id))
            if "HTTP_ORIGIN" in environ:
                headers += self._cors.headers(environ["HTTP_ORIGIN"], method == "OPTIONS")
            seconds, code = time.perf_counter() - began, status[:3]
            count_request(environ.get(OPERATION, "other"), code, seconds)
            # The query string is left out: it may hold a stream ticket.
            ms = int(seconds * 100_000) / 100
            log_request(int(code), environ.get("REMOTE_ADDR"), method, environ["PATH_INFO"], ms)
            return start_response(status, headers, exc_info)

        try:
            read_within_limits(environ)
        except Rejection as rejection:
            return rejection.response()(environ, respond)
        return self._app(environ, respond)
