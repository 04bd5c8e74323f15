"""An operation: a typed function, served as a route.

Beside those in its path, the function may take these parameters:

request  Flask's request
caller   its type, from `parlor.api.http.auth`, says which credential is needed
body     the JSON body, validated against its type
query    the query string, validated against its type
session  a transaction, committed before the reply together with the idempotency key
key      the idempotency key, for a function that passes it to `MatchService.change`

Any other parameter is a service, found by its type: see `parlor.runtime.services`.

It returns a shape, a `Snapshot` (shown to the caller as a Match), a `Response`, or None for 204.
"""

import inspect
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, get_args, get_type_hints

from flask import Request, Response

from parlor.api.http import idempotency, inputs, responses
from parlor.api.http.addresses import address_of
from parlor.api.http.auth import Credential
from parlor.api.http.derived_schemas import Schemas
from parlor.api.http.paging import PageQuery, page_budget
from parlor.api.http.problems import no_such_route
from parlor.api.http.query import load_query
from parlor.api.http.responses import Reply
from parlor.engine.snapshot import Snapshot
from parlor.matches.record import Person
from parlor.matches.views import ShownMatch
from parlor.runtime.limits import Throttle
from parlor.runtime.node import Node

_FROM_THE_REQUEST = {"request", "caller", "body", "query", "session", "key"}


@dataclass
class Operation:
    function: Callable[..., Any]
    schemas: Schemas
    method: str
    rule: str
    id: str
    status: int = 200
    errors: Mapping[int, Collection[str]] = field(default_factory=dict)
    """Its own error codes by status: a list, or a dict from each code to its meaning. A code needs
    its meaning in one place only."""
    throttles: Sequence[tuple[Throttle, str]] = ()
    """Each is counted by "caller" or by "address"."""
    types: Mapping[str, Any] = field(default_factory=dict)
    """Types for `body`, `query` or `return`, where the signature can't give them."""
    doc: str = ""
    """In place of the docstring. Its first line is the summary."""
    example: object = None
    """An example of the body, or of the query if there is no body."""
    headers: Sequence[str] = ()
    """The request headers that it reads, beside Authorization and Idempotency-Key."""
    secret: bool = False
    """True if the reply holds a secret. The copy that is kept for retries is then encrypted."""

    def __post_init__(self) -> None:
        hints = {**get_type_hints(self.function, include_extras=True), **self.types}
        self.parameters = inspect.signature(self.function).parameters.keys()
        self.doc = self.doc or inspect.getdoc(self.function) or ""
        self.credential: Credential | None = None
        if "caller" in hints:
            self.credential = get_args(hints["caller"])[1]
        self.body = self.schemas.of(hints["body"], "request")() if "body" in hints else None
        self.query = self.schemas.of(hints["query"], "query")() if "query" in hints else None
        self.returns = ShownMatch if hints["return"] is Snapshot else hints["return"]
        self.status = 204 if self.returns is type(None) else self.status
        self.path_names = re.findall(r"<(?:\w+:)?(\w+)>", self.rule)
        service_names = self.parameters - _FROM_THE_REQUEST - set(self.path_names)
        self.services = {name: hints[name] for name in service_names}

    def serve(self, node: Node, request: Request, path: Mapping[str, str]) -> Reply | Response:
        caller = self._authenticate(node, request)
        if "\0" in request.path:  # Postgres can't compare text that holds a NUL.
            raise no_such_route()
        arguments: dict[str, Any] = {**path, "request": request, "caller": caller}
        for name, kind in self.services.items():
            arguments[name] = node.services[kind]
        if self.body:
            arguments["body"] = inputs.load_body(self.body, request)
        if self.query:
            from_path = {name: path[name] for name in path.keys() - self.parameters}
            query = arguments["query"] = load_query(self.query, request, from_path)
            if isinstance(query, PageQuery) and not hasattr(query, "wait"):
                with page_budget(node.costly_work, request, caller, query):
                    return self._run(node, request, arguments)
        return self._run(node, request, arguments)

    def _run(self, node: Node, request: Request, arguments: dict[str, Any]) -> Reply | Response:
        caller = arguments["caller"]
        for throttle, counted_by in self.throttles:
            who = caller.id if caller and counted_by == "caller" else address_of(request)
            node.limits.throttle(throttle, who)
        keyed = None
        if self.method == "POST":
            body = arguments.get("body")
            keyed = idempotency.read_key(request, caller.id if caller else None, body, self.secret)

        if "session" in self.parameters:
            with node.database.transaction() as session:
                call = partial(self._call, {**arguments, "session": session})
                if keyed:
                    outcome = idempotency.run_once_in(node, session, keyed, self.status, call)
                else:
                    outcome = call()
                # Inside the transaction, so that a match that can't be shown is not committed.
                return self._respond(node, outcome, caller)
        if keyed and "key" not in self.parameters:
            outcome = idempotency.run_once(node, keyed, self.status, partial(self._call, arguments))
        else:
            arguments["key"] = keyed.key if keyed else None
            outcome = self._call(arguments)
        return self._respond(node, outcome, caller)

    def _authenticate(self, node: Node, request: Request) -> Any:
        """The caller, if any. The request counts against their rate limit, or its address's."""
        address = address_of(request)
        try:
            caller = node.services.bind(self.credential.read)(request) if self.credential else None
        except Exception:
            node.limits.request(address)
            raise
        node.limits.request(caller.id if caller else address)
        if isinstance(caller, Person):
            node.limits.player_request(caller.id, address, is_write=self.method != "GET")
        return caller

    def _call(self, arguments: dict[str, Any]) -> idempotency.RouteResult:
        result = self.function(*map(arguments.__getitem__, self.parameters))
        if isinstance(result, idempotency.RouteResult):
            return result
        return Reply.of(result, self.status)

    def _respond(
        self, node: Node, outcome: idempotency.RouteResult, caller: object
    ) -> Reply | Response:
        if isinstance(outcome, Snapshot):
            return responses.match_reply(node, outcome, caller, self.status)
        return outcome
