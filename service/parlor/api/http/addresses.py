"""A request's client address, as the limits count it."""

from functools import lru_cache
from ipaddress import IPv6Network, ip_address
from urllib.parse import urlsplit
from wsgiref.types import WSGIEnvironment

from flask import Request

from parlor.matches.record import Person

_FORWARDED = (
    ("HTTP_X_FORWARDED_FOR", "REMOTE_ADDR"),
    ("HTTP_X_FORWARDED_PROTO", "wsgi.url_scheme"),
)


def believe_proxies(environ: WSGIEnvironment, proxies: int) -> None:
    """Take the client's address and scheme from what the outermost trusted proxy appended.

    werkzeug's `ProxyFix` reads these headers as lists of quoted strings, so a client that sends a
    lone quotation mark hides the address that the proxy adds after it.
    """
    for header, key in _FORWARDED:
        values = environ.get(header, "").rsplit(",", proxies)
        if len(values) >= proxies and (value := values[-proxies].strip()):
            environ[key] = value


def address_of(request: Request) -> str:
    address = request.remote_addr or ""
    return _normalized(address) if ":" in address else address


@lru_cache(maxsize=4096)
def _normalized(address: str) -> str:
    """Drops the port that some proxies add. An IPv6 client has a whole /64, so that is its key."""
    try:
        has_port = address.startswith("[") or address.count(":") == 1
        parsed = ip_address((urlsplit(f"//{address}").hostname or "") if has_port else address)
    except ValueError:
        return "unknown"
    if parsed.version == 4:
        return str(parsed)
    return str(parsed.ipv4_mapped or IPv6Network((int(parsed), 64), strict=False))


def caller_key(request: Request, caller: Person | None) -> str:
    """Whom limits and budgets count the request against."""
    return caller.id if caller else address_of(request)
