import re

from sqlalchemy import delete, func, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.api.http.auth import Player
from parlor.api.http.blueprint import Routes
from parlor.errors import Unauthorized
from parlor.features.push.models import DeviceRow
from parlor.features.push.schemas import DeviceRegistration, PushDevice, show_device
from parlor.features.queries import PLAYER_ID
from parlor.runtime.limits import Throttle
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.sdk import Illegal
from parlor.store.models import TokenRow
from parlor.store.players import lock_players

routes = Routes("Devices", "The phones to which a player's notices are pushed.")

MAX_DEVICES = 10
REGISTRATIONS = Throttle("device registrations", burst=60, seconds=10)
DEVICE = "/v1/me/devices/<device_id>"

_DEVICES = select(DeviceRow).filter_by(player_id=PLAYER_ID).order_by(DeviceRow.updated_at.desc())


@routes.operation(
    "PUT",
    DEVICE,
    errors={422: {"invalid_device_id": "The id is not 1 to 128 letters, digits or `._:-`."}},
    throttles=[(REGISTRATIONS, "caller")],
    example={"platform": "fcm", "push_token": "registration-token-from-firebase"},
)
def save_device(
    session: Session, caller: Player, device_id: str, body: DeviceRegistration
) -> PushDevice:
    """Register a phone for pushes.

    Choose an id for the installation, and call this at every launch. A push token has one owner,
    so any other device of the app that had it is removed. The device is also removed when the
    token that made this request is revoked. Beyond 10 devices, the least recent is removed.
    """
    if not re.fullmatch(r"[A-Za-z0-9._:-]{1,128}", device_id):
        detail = "A device's id is 1 to 128 letters, digits, dots, colons, dashes or underscores."
        raise Illegal("invalid_device_id", detail)
    lock_players(session, [caller.id])
    if not session.get(
        TokenRow, caller.token_id, with_for_update={"read": True, "key_share": True}
    ):
        raise Unauthorized("invalid_token", "You have been signed out.")
    theirs = delete(DeviceRow).filter_by(player_id=caller.id)
    session.execute(theirs.filter_by(id=device_id))
    owner = {"player_id": caller.id, "id": device_id, "token_id": caller.token_id}
    state = {"sandbox": body.sandbox, "updated_at": func.clock_timestamp()}
    # Hexadecimal is the same token in either case.
    push_token = body.push_token.lower() if body.platform == "apns" else body.push_token
    address = {"app_id": caller.app_id, "platform": body.platform, "push_token": push_token}
    upsert = insert(DeviceRow).values(**owner, **state, **address)
    upsert = upsert.on_conflict_do_update(index_elements=list(address), set_={**owner, **state})
    device = show_device(session.scalars(upsert.returning(DeviceRow)).one())
    if surplus := list_devices(session, caller).items[MAX_DEVICES:]:
        session.execute(theirs.where(DeviceRow.id.in_([each.id for each in surplus])))
    return device


@routes.operation("GET", "/v1/me/devices")
def list_devices(session: Session, caller: Player) -> Page[PushDevice]:
    """List your devices.

    The most recently registered comes first.
    """
    return Page(tuple(map(show_device, session.scalars(_DEVICES, {"player": caller.id}))))


@routes.operation("DELETE", DEVICE)
def delete_device(session: Session, caller: Player, device_id: str) -> None:
    """Stop pushing to a device.

    It succeeds if the device is already gone.
    """
    session.execute(delete(DeviceRow).filter_by(player_id=caller.id, id=device_id))


def export_devices(session: Session, caller: Caller) -> tuple[PushDevice, ...]:
    return list_devices(session, caller).items
