"""The list of features, and the code that wires them into a node."""

from collections.abc import Callable, Sequence
from functools import partial

from sqlalchemy.orm import Session

from parlor.api.http.blueprint import Routes
from parlor.api.openapi.spec import Api
from parlor.features.accounts import feature as accounts
from parlor.features.apps import feature as apps
from parlor.features.blocks import feature as blocks
from parlor.features.challenges import feature as challenges
from parlor.features.chat import feature as chat
from parlor.features.daily import feature as daily
from parlor.features.friends import feature as friends
from parlor.features.home import feature as home
from parlor.features.identities import feature as identities
from parlor.features.inbox import feature as inbox
from parlor.features.interface import Installed
from parlor.features.invitations import feature as invitations
from parlor.features.matchmaking import feature as matchmaking
from parlor.features.moderation import feature as moderation
from parlor.features.nudges import feature as nudges
from parlor.features.privacy import feature as privacy
from parlor.features.programs import feature as programs
from parlor.features.push import feature as push
from parlor.features.ratings import feature as ratings
from parlor.features.recovery import feature as recovery
from parlor.features.rematch import feature as rematch
from parlor.features.tournaments import feature as tournaments
from parlor.features.webhooks import feature as webhooks
from parlor.features.word_filter import feature as word_filter
from parlor.matches.log import Change
from parlor.runtime.node import Node

FEATURES = (
    accounts.FEATURE,
    identities.FEATURE,
    recovery.FEATURE,
    privacy.FEATURE,
    blocks.FEATURE,
    friends.FEATURE,
    chat.FEATURE,
    home.FEATURE,
    invitations.FEATURE,
    challenges.FEATURE,
    rematch.FEATURE,
    matchmaking.FEATURE,
    inbox.FEATURE,
    nudges.FEATURE,
    push.FEATURE,
    ratings.FEATURE,
    programs.FEATURE,
    daily.FEATURE,
    tournaments.FEATURE,
    apps.FEATURE,
    webhooks.FEATURE,
    moderation.FEATURE,
    word_filter.FEATURE,
)
"""Effects run in this order, and the API's documentation lists the routes in it."""

EVENT_TYPES = tuple(kind for feature in FEATURES for kind in feature.event_types)


def install_features(node: Node, api: Api) -> None:
    services = node.services
    services.add(services)
    installed = services.add(Installed(FEATURES))
    for feature in FEATURES:
        for service in feature.services:
            services.build(service)
    for feature in FEATURES:
        for routes in feature.routes:
            api.register_blueprint(routes if isinstance(routes, Routes) else routes(installed))
        node.matches.effects += map(services.bind, feature.batch_effects)
        node.matches.effects += [partial(_for_each, services.bind(e)) for e in feature.effects]
        node.background += map(services.bind, feature.jobs)
        node.sweeper.rules += feature.expiring_rows.items()


def _for_each(effect: Callable[..., None], session: Session, changes: Sequence[Change]) -> None:
    for change in changes:
        effect(session, change)
