"""The `providers` member of an app's settings."""

from ipaddress import ip_address
from typing import Annotated

from msgspec import Meta
from sqlalchemy import select
from sqlalchemy.orm import Session
from urllib3.util import parse_url

from parlor.api.http.inputs import invalid_request
from parlor.features.identities.models import ProviderRow
from parlor.features.identities.schemas import NewProvider, Provider, ProviderName
from parlor.features.outbox.guard import AddressGuard, guard_of
from parlor.features.outbox.private_keys import p256_key
from parlor.sdk import Illegal
from parlor.settings import Settings

APPLE, GOOGLE, FIREBASE = "apple", "google", "firebase"
MAX_PROVIDERS = 10

GOOGLE_ISSUER = "https://accounts.google.com"
_ISSUERS_AND_KEYS = {
    APPLE: ("https://appleid.apple.com", "https://appleid.apple.com/auth/keys"),
    GOOGLE: (GOOGLE_ISSUER, "https://www.googleapis.com/oauth2/v3/certs"),
    FIREBASE: (
        "https://securetoken.google.com/{client_id}",
        "https://www.googleapis.com/service_accounts/v1/jwk/securetoken@system.gserviceaccount.com",
    ),
}

ProviderChanges = Annotated[
    dict[ProviderName, NewProvider], Meta(description="By name. Those that you leave out stay.")
]


def store_providers(
    session: Session, app_id: str, value: ProviderChanges, settings: Settings
) -> None:
    """Nothing is fetched here. A provider's keys are fetched when a player first signs in."""
    stored = {row.name: row for row in providers_of(session, app_id)}
    kept = {name for name, sent in value.items() if sent.client_ids} | stored.keys() - value.keys()
    if len(kept) > MAX_PROVIDERS:
        raise invalid_request([(("providers",), f"Must have at most {MAX_PROVIDERS} entries.")])
    for name, sent in value.items():
        if sent.client_ids:
            row = stored.get(name) or ProviderRow(app_id=app_id, name=name)
            _apply(sent, row, guard_of(settings))
            session.add(row)
        elif name in stored:
            session.delete(stored[name])


def show_providers(session: Session, app_id: str) -> dict[str, Provider]:
    return {
        row.name: Provider(tuple(row.client_ids), row.issuer, row.jwks_url, row.key_id)
        for row in providers_of(session, app_id)
    }


def providers_of(session: Session, app_id: str) -> list[ProviderRow]:
    rows = select(ProviderRow).filter_by(app_id=app_id).order_by(ProviderRow.name)
    return list(session.scalars(rows))


def check_provider_url(guard: AddressGuard, url: str) -> None:
    """Keys that came over plain HTTP could be forged, so it is only for the operator's networks."""
    guard.check_url(url)
    parts = parse_url(url)
    if parts.scheme != "https" and not _is_allowed_address(guard, parts.host or ""):
        raise Illegal("invalid_url", "A provider's URL must begin with https.")


def _is_allowed_address(guard: AddressGuard, host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return False
    return any(address in network for network in guard.allowed)


def _apply(sent: NewProvider, row: ProviderRow, guard: AddressGuard) -> None:
    def refuse(field: str, message: str) -> Illegal:
        return invalid_request([(("providers", row.name, field), message)])

    if row.name == FIREBASE and len(sent.client_ids) > 1:
        raise refuse("client_ids", "Must hold only the id of the Firebase project.")
    usual_issuer, usual_keys = _ISSUERS_AND_KEYS.get(row.name, ("", None))
    usual_issuer = usual_issuer.format(client_id=sent.client_ids[0])
    issuer = sent.issuer or usual_issuer
    if not issuer:
        raise refuse("issuer", "Is missing.")
    jwks_url = sent.jwks_url or (usual_keys if issuer == usual_issuer else None)
    for url in filter(None, (issuer, jwks_url)):
        check_provider_url(guard, url)
    if sent.key:
        if row.name != APPLE:
            raise refuse("key", "Is only for the provider called apple.")
        if not (private_key := p256_key(sent.key.private_key)):
            raise refuse("key", "Must hold the whole text of the .p8 file from Apple.")
        row.team_id, row.key_id = sent.key.team_id, sent.key.key_id
        row.private_key = private_key
    elif row.private_key and issuer != row.issuer:
        # Otherwise whoever holds the app's key could have secrets signed and sent to their server.
        raise refuse("key", "Must be sent again when the issuer changes.")
    row.issuer, row.jwks_url, row.client_ids = issuer, jwks_url, list(sent.client_ids)
