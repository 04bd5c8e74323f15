"""What a step writes."""

from parlor.matches.clocks import next_due
from parlor.matches.log import Change
from parlor.matches.notices import notices_of
from parlor.sdk.wire import pack
from parlor.store.hints import INBOX, MATCH
from parlor.store.keys import Key
from parlor.store.swap import Columns, Swap


def is_milestone(change: Change) -> bool:
    """A step that changes who is in the match, or its status. Other tables may follow it."""
    before, after = change.before, change.match
    return (
        before.status != after.status
        or before.seats is not after.seats
        or before.host_id != after.host_id
        or before.left != after.left
    )


def swap_for(change: Change, key: Key | None, keep_lease: bool) -> Swap:
    match, notices = change.match, notices_of(change)
    hints = [f"{MATCH}:{match.id}:{match.version}"]
    hints += [f"{INBOX}:{notice.player_id}" for notice in notices]
    columns = Columns(
        id=match.id,
        version=match.version,
        status=match.status,
        visibility=match.visibility,
        to_act=match.position.to_act if match.position else (),
        wake_at=None if keep_lease else next_due(match),
        last_event_id=match.last_event_id,
        hints=" ".join(hints),
        notices=notices or None,
        owner=key.owner if key else None,
        key=key.key if key else None,
        fingerprint=key.fingerprint if key else None,
    )
    return Swap(columns, pack(match), pack(change.entry))
