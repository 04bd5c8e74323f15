"""CORS headers. No cookie is used, so a page of another origin can act only with its own token.

flask-cors would do the same at a measurable cost to each move: see docs/benchmarks.md.
"""

from collections.abc import Sequence
from functools import lru_cache

from parlor.settings import listed

_EXPOSED = "ETag, Retry-After, Idempotent-Replayed, X-Request-Id"
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, POST, PUT, PATCH, DELETE"),
    (
        "Access-Control-Allow-Headers",
        "Authorization, Content-Encoding, Content-Type, Idempotency-Key, If-Match, If-None-Match, "
        "Last-Event-ID, X-Request-Id",
    ),
    ("Access-Control-Max-Age", "7200"),
]


class Cors:
    def __init__(self, origins: str) -> None:
        self._origins = {origin.rstrip("/") for origin in listed(origins)}
        self.headers = lru_cache(maxsize=64)(self._headers)

    def _headers(self, origin: str, is_preflight: bool) -> Sequence[tuple[str, str]]:
        origin = "*" if "*" in self._origins else origin
        headers = [("Vary", "Origin")]
        if origin in self._origins:
            headers.append(("Access-Control-Allow-Origin", origin))
            headers += _PREFLIGHT if is_preflight else [("Access-Control-Expose-Headers", _EXPOSED)]
        return headers
