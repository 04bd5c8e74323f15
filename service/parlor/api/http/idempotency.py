"""The `Idempotency-Key` header: a repeated POST gets the first one's answer and has no effect.

A route that only takes a step, as a move does, hands its key to the match service, which writes it
in the same statement as the step. Every other POST goes through `run_once` or `run_once_in`.

A reply that holds a secret is stored encrypted, under a key that the server does not keep. That key
is derived from what only the sender knows: their credential, or else a random Idempotency-Key.
"""

import hmac
import os
import re
from collections.abc import Callable
from hashlib import blake2s

from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from flask import Request, Response
from msgspec import Struct
from sqlalchemy.orm import Session

from parlor.api.http import responses
from parlor.api.http.addresses import address_of
from parlor.api.http.auth import bearer
from parlor.api.http.problems import FieldError
from parlor.engine.snapshot import Snapshot
from parlor.errors import TooManyRequests
from parlor.runtime.node import Node
from parlor.sdk import Illegal
from parlor.sdk.wire import pack
from parlor.store import idempotency as keys
from parlor.store.database import AnyRow
from parlor.store.idempotency import Key

_VALID_KEY = re.compile(r"[ -~]{1,255}")
_UUID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")
_MIN_DIFFERENT_DIGITS = 8
"""Fewer make a placeholder, such as all zeros. About one random UUID in ten million has fewer."""
_NO_CALLER = "anonymous"
_NONCE_BYTES = 12

RouteResult = Snapshot | responses.Reply | Response


class KeyedRequest(Struct, frozen=True):
    key: Key
    cipher: AESGCM | None = None
    """Set if the reply must be stored encrypted."""


def read_key(
    request: Request, caller_id: str | None, body: object, has_secret: bool
) -> KeyedRequest | None:
    name = request.environ.get("HTTP_IDEMPOTENCY_KEY")
    if name is None:
        return None
    if not _VALID_KEY.fullmatch(name):
        advice = FieldError("Idempotency-Key", "Must be 1 to 255 printable ASCII characters.")
        detail = "The server could not read the request."
        raise Illegal("invalid_idempotency_key", detail, errors=[advice])
    content = pack([request.path, body])
    if caller_id is None:
        return _anonymous(request, name, content) if _is_random(name) else None
    if not has_secret:
        return KeyedRequest(Key(caller_id, name, blake2s(content, digest_size=12).hexdigest()))
    fingerprint, cipher = _derive(pack([bearer(request), name]), content)
    return KeyedRequest(Key(caller_id, name, fingerprint), cipher)


def run_once_in(
    node: Node, session: Session, keyed: KeyedRequest, status: int, run: Callable[[], RouteResult]
) -> RouteResult:
    """The key commits together with the effect. A concurrent repeat waits for that commit."""
    if earlier := keys.claim(session, keyed.key):
        return _replay(node, session, keyed, status, earlier)
    outcome = run()
    _save(session, keyed, outcome)
    return outcome


def run_once(
    node: Node, keyed: KeyedRequest, status: int, run: Callable[[], RouteResult]
) -> RouteResult:
    """For an operation that opens its own transactions, such as one that hashes a password.

    The key is claimed before the operation and its reply saved after, each in a short transaction.
    Holding one open throughout would take two connections at once, which can exhaust the pool.
    """
    with node.database.transaction() as session:
        if earlier := keys.claim(session, keyed.key):
            return _replay(node, session, keyed, status, earlier)
    try:
        outcome = run()
    except Exception:
        with node.database.transaction() as session:
            keys.release(session, keyed.key)
        raise
    with node.database.transaction() as session:
        _save(session, keyed, outcome)
    return outcome


def _is_random(name: str) -> bool:
    """With no credential, only a key that nobody else would pick can identify a caller."""
    uuid = _UUID.search(name.lower())
    return uuid is not None and len(set(uuid[0]) - {"-"}) >= _MIN_DIFFERENT_DIGITS


def _anonymous(request: Request, name: str, content: bytes) -> KeyedRequest:
    """Only the same request from the same client is a repeat. Any other is a new request."""
    client = [address_of(request), request.environ.get("HTTP_USER_AGENT"), name]
    fingerprint, cipher = _derive(pack(client), content)
    return KeyedRequest(Key(_NO_CALLER, fingerprint, fingerprint), cipher)


def _derive(senders_secret: bytes, content: bytes) -> tuple[str, AESGCM]:
    """The fingerprint is keyed too, so that it can't be used to guess a password in the body."""
    digest = hmac.digest(senders_secret, content, "sha512")
    return digest[:16].hex(), AESGCM(digest[32:])


def _save(session: Session, keyed: KeyedRequest, outcome: RouteResult) -> None:
    if isinstance(outcome, Snapshot):
        match = outcome.match
        keys.save(session, keyed.key, match_id=match.id, last_event_id=match.last_event_id)
        return
    reply = outcome.get_data() if isinstance(outcome, Response) else outcome.body
    if keyed.cipher:
        nonce = os.urandom(_NONCE_BYTES)
        reply = nonce + keyed.cipher.encrypt(nonce, reply, None)
    keys.save(session, keyed.key, reply=reply)


def _replay(
    node: Node, session: Session, keyed: KeyedRequest, status: int, earlier: AnyRow
) -> RouteResult:
    if earlier.match_id:
        match = node.repository.load(earlier.match_id, session)
        return node.repository.repeat(match, earlier.last_event_id, session)
    reply = earlier.reply
    if reply is None:
        raise TooManyRequests("request_in_progress", "That is still being done. Try again shortly.")
    if keyed.cipher:
        reply = keyed.cipher.decrypt(reply[:_NONCE_BYTES], reply[_NONCE_BYTES:], None)
    return responses.replayed(reply, status)
