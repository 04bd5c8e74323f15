"""Plays a heat of Gammut with the generated client, and prints what it saw."""

import json
import random
import sys
from collections import Counter
from typing import TypeVar

from parlor_client import AuthenticatedClient, Client, models
from parlor_client.api.gammut import (
    gammut_call_corner,
    gammut_create_match,
    gammut_get_match,
    gammut_list_events,
    gammut_to_business,
    gammut_trade,
)
from parlor_client.api.lobbies import join_by_code
from parlor_client.api.players import create_guest
from parlor_client.types import Unset

T = TypeVar("T")


def must(reply: T | models.Problem | Unset | None) -> T:
    if reply is None or isinstance(reply, models.Problem | Unset):
        raise RuntimeError(reply)
    return reply


def guest(name: str) -> AuthenticatedClient:
    made = create_guest.sync(client=Client(sys.argv[1]), body=models.NamingRequest(name))
    return AuthenticatedClient(sys.argv[1], token=must(made).token)


def move(player: AuthenticatedClient, match: models.GammutMatch) -> models.GammutMatch:
    view = must(match.view)
    hand: Counter[models.GammutCard] = Counter(view.hand)
    (_, held), *spares = hand.most_common()
    if held == view.book_size:
        return must(gammut_call_corner.sync(match.id, client=player))
    packet = models.GammutTradeRequest([chance.choice(spares)[0]], heat=view.heat)
    for offer in view.offers:
        if offer.seat != match.you:
            packet.offer = offer.id
    return must(gammut_trade.sync(match.id, client=player, body=packet))


chance = random.Random(0)
players = [guest("Ada"), guest("Ben")]
plan = models.GammutNewMatchRequest(2, options=models.GammutOptionsRequest(target=1), seed="0" * 64)
match = must(gammut_create_match.sync(client=players[0], body=plan))
must(join_by_code.sync(client=players[1], body=models.JoiningRequest(must(match.invite_code))))
must(gammut_to_business.sync(match.id, client=players[0]))
refusal = gammut_call_corner.sync(match.id, client=players[0])
assert isinstance(refusal, models.Problem)

trades = 0
while match.status != models.Status.FINISHED:
    player = chance.choice(players)
    match = move(player, must(gammut_get_match.sync(match.id, client=player)))
    trades += sum(isinstance(event, models.GammutTradedEvent) for event in must(match.events))

page = must(gammut_list_events.sync(match.id, client=players[0], after=match.last_event_id - 2))
[corner] = [e.data.corners[0] for e in page.items if isinstance(e, models.GammutCorneredEvent)]

novel = {**page.items[0].to_dict(), "type": "market_crashed", "data": {"by": 9}, "new": True}
[unknown] = models.GammutEventPage.from_dict({"items": [novel]}).items

seen = {"refused": refusal.code, "trades": trades, "unknown": type(unknown).__name__}
print(json.dumps(seen | {"cornered": corner.seat, "winners": must(match.result).winners}))
