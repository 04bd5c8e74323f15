"""What the service does beyond refereeing. Each is a package with `install(node, api)`."""

from types import ModuleType

from parlor import (
    accounts,
    apps,
    blocks,
    chat,
    inbox,
    invitations,
    privacy,
    ratings,
    rematch,
    tickets,
    webhooks,
)

CAPABILITIES: list[ModuleType] = [
    *(accounts, privacy, blocks, chat, invitations, rematch, tickets),
    *(inbox, ratings, apps, webhooks),
]
