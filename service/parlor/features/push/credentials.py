"""The `push` member of an app's settings."""

from sqlalchemy import delete, select
from sqlalchemy.dialects.postgresql import insert
from sqlalchemy.orm import Session

from parlor.features.outbox.dispatcher import end_pause
from parlor.features.outbox.guard import guard_of
from parlor.features.push.apns import Apns
from parlor.features.push.fcm import Fcm
from parlor.features.push.models import PushProviderRow
from parlor.features.push.provider import Provider
from parlor.features.push.schemas import PushCredentials, PushProvider, PushProviders
from parlor.ids import new_id
from parlor.settings import Settings

PROVIDERS: dict[str, type[Provider]] = {"fcm": Fcm, "apns": Apns}


def store(session: Session, app_id: str, value: PushCredentials, settings: Settings) -> None:
    """New credentials keep the row, so that the pushes that are waiting go out with them."""
    for platform, provider in PROVIDERS.items():
        given, key = getattr(value, platform), {"app_id": app_id, "platform": platform}
        if platform in value.remove:
            session.execute(delete(PushProviderRow).filter_by(**key))
        if given:
            credentials = provider.check(guard_of(settings), given)
            cleared = dict.fromkeys(("access_token", "last_error", "last_error_at"))
            upsert = insert(PushProviderRow).values(id=new_id(), credentials=credentials, **key)
            upsert = upsert.on_conflict_do_update(
                index_elements=list(key),
                set_={"credentials": credentials, **cleared},
                where=PushProviderRow.credentials != credentials,
            )
            if changed := session.scalar(upsert.returning(PushProviderRow)):
                end_pause(session, changed)


def show(session: Session, app_id: str) -> PushProviders:
    rows = session.scalars(select(PushProviderRow).filter_by(app_id=app_id))
    return PushProviders(**{row.platform: _show_provider(row) for row in rows})


def _show_provider(row: PushProviderRow) -> PushProvider:
    sends_as = row.credentials["sends_as"]
    return PushProvider(sends_as, row.last_sent_at, row.last_error, row.last_error_at)
