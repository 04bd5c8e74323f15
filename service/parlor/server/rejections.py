"""Requests that fail before or outside the application.

gunicorn would quote them, in the log and in an HTML page, with any token or ticket that they hold.
"""

import logging
import os
from contextlib import suppress
from http import HTTPStatus
from typing import Any

from gunicorn.http import errors

from parlor.api.problems import MEDIA_TYPE, problem_body
from parlor.logs import REQUEST_ID, write_line

log = logging.getLogger(__name__)

_ANSWERS = {
    errors.LimitRequestLine: (414, "uri_too_long", "The request line is too long."),
    errors.LimitRequestHeaders: (431, "headers_too_large", "The headers are too many or too long."),
    errors.ParseException: (400, "bad_request", "That is not a valid HTTP request."),
    BaseException: (500, "internal_error", "Something went wrong on our side."),
}


def reject(client: Any, address: str | None, error: BaseException) -> None:
    status, code, detail = next(_ANSWERS[kind] for kind in _ANSWERS if isinstance(error, kind))
    REQUEST_ID.set(request_id := os.urandom(8).hex())
    if status == HTTPStatus.INTERNAL_SERVER_ERROR:
        log.error("A request failed", exc_info=error)
    cause = type(error).__name__
    write_line(
        "info", "request", request_id=request_id, status=status, address=address, cause=cause
    )
    body = problem_body(status, code, detail, {})
    head = (
        f"HTTP/1.1 {status} {HTTPStatus(status).phrase}\r\nConnection: close\r\n"
        f"Content-Type: {MEDIA_TYPE}\r\nContent-Length: {len(body)}\r\n"
        f"X-Request-Id: {request_id}\r\n\r\n"
    )
    with suppress(OSError):
        client.sendall(head.encode() + body)
