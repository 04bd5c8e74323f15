"""The kinds of credential. An operation asks for one by the type of its `caller` parameter."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any

from flask import Request

from parlor.api.http.problems import FieldError
from parlor.api.http.query import query_parameters
from parlor.errors import Unauthorized
from parlor.runtime.token_cache import Caller, TokenCache


@dataclass(frozen=True)
class Credential:
    read: Callable[..., Any]
    """Takes `request`, and any services by type. It returns None, or a caller with an `id`, under
    which their idempotency keys and rate limit are kept."""
    security: list[dict[str, list[str]]]
    """The operation's `security` in OpenAPI."""
    schemes: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """The OpenAPI security schemes that this credential introduces, by name."""


_TOKEN = {"token": {"type": "http", "scheme": "bearer", "description": "A player's token."}}
_TICKET = {
    "ticket": {
        "type": "apiKey",
        "in": "query",
        "name": "ticket",
        "description": "A stream ticket, for EventSource, which can't send a header.",
    },
}


def bearer(request: Request) -> str | None:
    header = request.environ.get("HTTP_AUTHORIZATION")
    if header is None:
        return None
    scheme, _, secret = header.strip().partition(" ")
    if scheme.lower() != "bearer":
        raise no_token()
    return str(secret).strip()


def no_token() -> Unauthorized:
    advice = FieldError("Authorization", "Must be `Bearer <token>`.")
    return Unauthorized("token_required", "You need to sign in first.", errors=[advice])


def _optional_player(request: Request, tokens: TokenCache) -> Caller | None:
    secret = bearer(request)
    return None if secret is None else tokens.by_token(secret)


def _player(request: Request, tokens: TokenCache, even_if_banned: bool = False) -> Caller:
    if (secret := bearer(request)) is None:
        raise no_token()
    return tokens.by_token(secret, even_if_banned)


def _player_even_if_banned(request: Request, tokens: TokenCache) -> Caller:
    return _player(request, tokens, even_if_banned=True)


def _optional_stream_reader(request: Request, tokens: TokenCache) -> Caller | None:
    ticket = query_parameters(request).get("ticket")
    return tokens.by_ticket(ticket) if ticket else _optional_player(request, tokens)


def _stream_reader(request: Request, tokens: TokenCache) -> Caller:
    if caller := _optional_stream_reader(request, tokens):
        return caller
    raise no_token()


Player = Annotated[Caller, Credential(_player, [{"token": []}], _TOKEN)]
PlayerEvenIfBanned = Annotated[Caller, Credential(_player_even_if_banned, [{"token": []}], _TOKEN)]
Anyone = Annotated[Caller | None, Credential(_optional_player, [{"token": []}, {}], _TOKEN)]
StreamingPlayer = Annotated[
    Caller, Credential(_stream_reader, [{"token": []}, {"ticket": []}], _TOKEN | _TICKET)
]
StreamingAnyone = Annotated[
    Caller | None,
    Credential(_optional_stream_reader, [{"token": []}, {"ticket": []}, {}], _TOKEN | _TICKET),
]
