"""Responses."""

from flask import Response
from msgspec.structs import replace

from parlor.hall.update import Update
from parlor.matches.record import Match, Person
from parlor.matches.showing import events_for
from parlor.node import Node
from parlor.sdk.wire import publish

JSON = "application/json"
REPLAYED = "Idempotent-Replayed"


def reply(value: object, status: int = 200) -> Response:
    return Response(b"" if value is None else publish(value), status, content_type=JSON)


def repeat(body: bytes, status: int) -> Response:
    return Response(body, status, {REPLAYED: "true"}, content_type=JSON)


def match_reply(node: Node, update: Update, caller: object, status: int = 200) -> Response:
    """A caller who is no player, such as an app's backend, is shown what a spectator is."""
    match = update.match
    seat = match.admit(caller) if isinstance(caller, Person) else None
    shown = update.shown(seat, node.catalogue)
    if update.entry:
        shown = replace(shown, events=events_for((update.entry,), match.eyes(seat)))
    headers = cache_headers(match, seat)
    if update.repeated:
        headers.append((REPLAYED, "true"))
    return Response(publish(shown), status, headers, content_type=JSON)


def etag(match: Match, seat: int | None) -> str:
    return f"{match.version}-{'public' if seat is None else seat}"


def cache_headers(match: Match, seat: int | None) -> list[tuple[str, str]]:
    return [("ETag", f'"{etag(match, seat)}"'), ("Cache-Control", "private, no-cache")]
