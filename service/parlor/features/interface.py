"""What a feature can add to the service.

A feature is a folder whose `feature.py` defines a `FEATURE`, which `installed.py` lists. Its other
files, as far as it needs them, are `models.py` (tables), `schemas.py` (JSON shapes), `service.py`
(logic) and `routes.py`.

Every function named below may take further parameters after the ones described, each annotated
with the class of a service, such as `matches: MatchService` or `settings: Settings`. They are
filled in by `parlor.runtime.services`, as they are for routes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import ColumnElement

from parlor.api.http.blueprint import Routes
from parlor.features.cleanup import CleanupPart
from parlor.matches.record import Match
from parlor.sdk import Event
from parlor.store.models import Base


@dataclass(frozen=True, kw_only=True)
class Erasure:
    """How a feature takes part in deleting a player.

    A table with a cascading foreign key to `players` needs nothing here, since the player's row
    goes last. Anything here may be run again after a failure.
    """

    sign_out: Sequence[CleanupPart] = ()
    """Removes whatever lets the player in, or queues word of the deletion. It commits before
    the request is answered, and is not tried again, so it can't be a `deletion_of_unlocked`."""

    release: Sequence[CleanupPart] = ()
    """Removes rows that could still seat the player, or that name them in someone else's data.

    It runs under the player's lock, so it must not wait for a row whose holder may be waiting for
    that lock: see `deletion_of_unlocked`. It is run again until nothing is left.
    """

    find_matches: Callable[..., Sequence[str]] | None = None
    """Called with `(session, player_id, limit)`. Returns the ids of matches in which the feature
    holds their data."""

    erase_in_matches: Callable[..., None] | None = None
    """Called with `(session, player_id, match_ids)`, to remove their data from those matches."""


@dataclass(frozen=True, kw_only=True)
class AppSetting:
    """A member of `PATCH /v1/app` and `GET /v1/app` that belongs to a feature."""

    store: Callable[..., None]
    """Called with `(session, app_id, value)` when a PATCH has the member, with the app's row
    locked. The annotation of `value` is the member's type in the request. A `Refusal` undoes the
    whole PATCH."""

    show: Callable[..., Any]
    """Called with `(session, app_id)`. Its return annotation is the member's type in the response,
    which must leave out any credential that was stored."""


@dataclass(frozen=True, kw_only=True)
class NameChoice:
    """A name that a player is about to be given."""

    name: str
    app_id: str
    player_id: str | None
    """None for a player who is being created."""
    by_backend: bool = False
    """True if the app's backend sent the name, which it may do at every sign-in."""


@dataclass(frozen=True)
class FilledNotice:
    """A notice, with what its ids stand for at the time that it is read or sent."""

    player_id: str
    data: dict[str, Any]
    """What was stored, and the names and the result: see the inbox's `NoticeData`."""
    match: Match | None
    """Without its game state. None if there is no match, or the player may not see it."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Feature:
    routes: Sequence["Routes | Callable[[Installed], Routes]"] = ()
    """Blueprints. Give a function where a schema depends on what the other features declare."""

    services: Sequence[type] = ()
    """Classes to construct once for each worker. Any route, effect or job can then ask for one."""

    effects: Sequence[Callable[..., None]] = ()
    """Called with `(session, change)`, in the transaction of each step that changes a match's
    seats, terms or status. An effect that raises a `Refusal` undoes the step. It may then be
    called again for the steps that shared the transaction, so it must only write to the session."""

    batch_effects: Sequence[Callable[..., None]] = ()
    """Like `effects`, but called once with `(session, changes)`, for all such steps of a
    transaction. No two of them share a player. Use it where most matches would need a query."""

    jobs: Sequence[Callable[..., None]] = ()
    """Endless loops that every worker runs. See `engine/leases.py` for sharing out their work."""

    expiring_rows: Mapping[type[Base], ColumnElement[bool]] = field(default_factory=dict)
    """For each table, the condition on which a row is deleted. It is checked every few minutes."""

    event_types: Sequence[type[Event]] = ()
    """The events that it adds to matches' logs."""

    notice_types: Sequence[str] = ()
    """The types of the notices that it sends. Webhooks can subscribe to them."""

    push_texts: Mapping[str, str | Callable[..., str | None]] = field(default_factory=dict)
    """What a phone shows for each type of notice. A type that has no text is not pushed.

    In a string, `{by}` stands for the name of the player whose id is the notice's `by`. A function
    is called with `(session, notice)`, a `FilledNotice`, and returns None to send no push."""

    exports: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    """Members of a player's export. Each function is called with `(session, caller)`, and its
    return annotation is the member's type in the OpenAPI document. The session has no transaction.
    See `queries.ExportQuery` for rows of which there may be many."""

    erasure: Erasure = Erasure()

    on_ban: Sequence[CleanupPart] = ()
    """Removes what could still seat a banned player. It is run as `Erasure.release` is."""

    app_settings: Mapping[str, AppSetting] = field(default_factory=dict)
    """Members of an app's settings, by name."""

    vet_name: Callable[..., str] | None = None
    """Called with `(session, choice)`, a `NameChoice`, before a player is created or renamed. It
    returns the name to store, or raises a `Refusal`."""

    vet_sign_in: Callable[..., None] | None = None
    """Called with `(session, player_id)` before a device gets a token, once its credentials have
    been checked and with the player's row locked. It may raise a `Refusal`."""

    on_password_change: Callable[..., None] | None = None
    """Called with `(session, player_id)` when a player who gave their password sets another. It
    removes whatever someone else could have obtained with the old one."""


@dataclass(frozen=True)
class Installed:
    """The installed features, as a service, for those that act on what the others declare."""

    features: tuple[Feature, ...]
