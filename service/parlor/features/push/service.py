"""Sending an app's queued pushes to one of its providers, and acting on the answers."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from hashlib import sha256

import gevent
from sqlalchemy import bindparam, delete, update

from parlor import timestamps
from parlor.features.cleanup import deletion_of_unlocked
from parlor.features.outbox.dispatcher import Dispatcher, SendResult
from parlor.features.outbox.guard import guard_of
from parlor.features.outbox.sending import NoAnswer
from parlor.features.push.composing import Composed, Composer
from parlor.features.push.credentials import PROVIDERS
from parlor.features.push.models import DeviceRow, PushProviderRow, PushRow
from parlor.features.push.provider import NoAccessToken, Provider, PushMessage, PushResult
from parlor.features.queries import PLAYER_ID
from parlor.runtime.limits import RateLimiter, Throttle
from parlor.settings import Settings
from parlor.store.database import Database

DEVICE_PUSHES = Throttle("pushes to one device", burst=30, seconds=2)
"""Well under FCM's limit for a device, so that no player can get the whole app throttled."""

_NOT_WANTED = SendResult(give_up=True)
_OVER_DEVICE_LIMIT = SendResult(postpone=DEVICE_PUSHES.seconds)

_UPDATE_PROVIDER = update(PushProviderRow).filter_by(
    id=bindparam("own_id"), credentials=bindparam("own_credentials")
)


class PushDispatcher(Dispatcher[PushProviderRow, PushRow]):
    batch_size = 50

    def __init__(
        self, database: Database, settings: Settings, composer: Composer, limits: RateLimiter
    ) -> None:
        super().__init__(database, PushProviderRow, PushRow)
        self._guard, self._composer, self._limits = guard_of(settings), composer, limits
        self._providers: dict[tuple[str, str], Provider] = {}
        """By app and platform. Each keeps its connections open between batches."""

    def send(self, endpoint: PushProviderRow, deliveries: Sequence[PushRow]) -> list[SendResult]:
        composed = self._composer.compose(endpoint.platform, deliveries)
        outcomes = dict.fromkeys(composed, _OVER_DEVICE_LIMIT)
        if allowed := self._within_device_limit(composed):
            answers = self._send_messages(endpoint, list(allowed.values()))
            devices = [device for device, _ in allowed.values()]
            self._record(endpoint, devices, answers)
            outcomes.update(zip(allowed, _with_throttling(devices, answers), strict=True))
        return [outcomes.get(push, _NOT_WANTED) for push in deliveries]

    def _within_device_limit(self, composed: Composed) -> Composed:
        addresses = {
            push: sha256(f"{device.app_id} {device.push_token}".encode()).hexdigest()
            for push, (device, _) in composed.items()
        }
        left = self._limits.throttle_many(DEVICE_PUSHES, Counter(addresses.values()))
        allowed = {}
        for push, address in addresses.items():
            if left[address]:
                left[address] -= 1
                allowed[push] = composed[push]
        return allowed

    def _send_messages(
        self, endpoint: PushProviderRow, messages: Sequence[tuple[DeviceRow, PushMessage]]
    ) -> list[PushResult]:
        key = (endpoint.app_id, endpoint.platform)
        if key not in self._providers:
            self._providers[key] = PROVIDERS[endpoint.platform](self._guard)
        provider = self._providers[key]

        def push(device: DeviceRow, message: PushMessage) -> PushResult:
            try:
                return provider.push(endpoint.credentials, access_token, device, message)
            except NoAnswer as failure:
                return PushResult(error=failure.code)

        try:
            access_token = self._access_token(endpoint, provider)
        except NoAnswer as failure:
            return [PushResult(error=failure.code)] * len(messages)
        except NoAccessToken as refusal:
            return [refusal.outcome] * len(messages)
        requests = [gevent.spawn(push, *each) for each in messages]
        outcomes: list[PushResult] = [request.get() for request in requests]
        # A connection that hung may be dead, and Apple ties one to the first key that it saw.
        if any(each.is_endpoints_fault for each in outcomes):
            provider.connections.close()
        return outcomes

    def _access_token(self, endpoint: PushProviderRow, provider: Provider) -> str:
        now, renew_at = timestamps.to_datetime(timestamps.now()), endpoint.renew_token_at
        if endpoint.access_token and renew_at and now < renew_at:
            return endpoint.access_token
        token, seconds = provider.new_access_token(endpoint.credentials)
        renew_at = now + timedelta(seconds=seconds)
        self._update(endpoint, {"access_token": token, "renew_token_at": renew_at})
        return token

    def _record(
        self,
        endpoint: PushProviderRow,
        devices: Sequence[DeviceRow],
        outcomes: Sequence[PushResult],
    ) -> None:
        columns: dict[str, object] = {}
        now = timestamps.to_datetime(timestamps.now())
        for device, outcome in zip(devices, outcomes, strict=True):
            if outcome.succeeded:
                columns["last_sent_at"] = now
            else:
                columns |= {"last_error": outcome.error, "last_error_at": now}
            if outcome.renew_access_token:
                columns["access_token"] = None
            if outcome.device_gone:  # A device that has registered again meanwhile is kept.
                key = {"player_id": device.player_id, "id": device.id}
                self._database.run(delete(DeviceRow).filter_by(**key, updated_at=device.updated_at))
        self._update(endpoint, columns)

    def _update(self, endpoint: PushProviderRow, columns: dict[str, object]) -> None:
        """It does nothing if the app has replaced its credentials meanwhile."""
        own = {"own_id": endpoint.id, "own_credentials": endpoint.credentials}
        self._database.run(_UPDATE_PROVIDER, own | columns)


def _with_throttling(
    devices: Sequence[DeviceRow], outcomes: Sequence[PushResult]
) -> Sequence[PushResult]:
    """A 429 for one player delays that push. For several, the app's quota is spent, so all wait."""
    pairs = zip(devices, outcomes, strict=True)
    if len({device.player_id for device, outcome in pairs if outcome.status == 429}) < 2:
        return outcomes
    return [
        replace(each, retry_after=each.retry_after or each.postpone) if each.status == 429 else each
        for each in outcomes
    ]


def run_dispatcher(dispatcher: PushDispatcher) -> None:
    dispatcher.loop.run()


DELETE_PUSHES = deletion_of_unlocked(PushRow, PushRow.player_id == PLAYER_ID)
