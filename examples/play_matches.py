"""Play whole matches of Anagrams and Gammut over HTTP, with the standard library alone.

python examples/play_matches.py [http://127.0.0.1:8000]
"""

import json
import random
import sys
import time
import uuid
from collections import Counter
from itertools import cycle
from typing import Any
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen

Json = dict[str, Any]


class Player:
    def __init__(self, server: str, name: str) -> None:
        self.server, self.name = server, name
        self.headers = {"Content-Type": "application/json"}
        token = self.call("/v1/players", {"name": name})["token"]
        self.headers["Authorization"] = f"Bearer {token}"

    def call(self, path: str, body: Json | None = None) -> Json:
        """GET, or POST a body. The key makes it safe to send again when told to wait."""
        data = None if body is None else json.dumps(body).encode()
        headers = {**self.headers, "Idempotency-Key": str(uuid.uuid4())}
        for _ in range(10):
            try:
                with urlopen(Request(self.server + path, data, headers), timeout=30) as response:
                    return dict(json.load(response))
            except HTTPError as error:
                problem = json.load(error)
                if "Retry-After" not in error.headers:
                    break
                time.sleep(int(error.headers["Retry-After"]))
        sys.exit(f"{path}: {problem['code']}: {problem['detail']}")


def sit_down(players: list[Player], game: str, options: Json) -> str:
    """The first creates a match and the rest join by its invite code. Returns its path."""
    body = {"seats": len(players), "options": options}
    match = players[0].call(f"/v1/games/{game}/matches", body)
    for player in players[1:]:
        player.call("/v1/join", {"invite_code": match["invite_code"]})
    return f"/v1/games/{game}/matches/{match['id']}"


def anagrams(players: list[Player]) -> Json:
    """With `hints`, the referee lists the words. Steal if possible, or else make one, or draw."""
    path = sit_down(players, "anagrams", {"hints": True})
    match = players[0].call(path)
    while match["status"] == "playing":
        player = players[match["to_act"][0]]
        moves = player.call(f"{path}/moves")["items"]
        liking = ["steal", "play-word", "draw", "extend"]
        move = min(moves, key=lambda move: liking.index(move["action"]))
        match = player.call(f"{path}/{move['action']}", move["body"])
        for event in match["events"]:
            data = event["data"]
            if event["type"] == "word_played":
                print(f"{player.name} makes {data['word'].upper()}")
            elif event["type"] == "word_stolen":
                taken = " and ".join(word["word"].upper() for word in data["taken"])
                print(f"{player.name} steals {taken} with {data['word'].upper()}")
    return match


def gammut(players: list[Player]) -> Json:
    """Gammut has no turns. Here the players simply look at the floor one after another."""
    path = sit_down(players, "gammut", {"target": 150})
    turns = cycle(players)
    while (match := (player := next(turns)).call(path))["status"] == "playing":
        if move := trader(match):
            action, body = move
            step = player.call(f"{path}/{action}", {**body, "heat": match["view"]["heat"]})
            for event in step["events"]:
                data = event["data"]
                if event["type"] == "traded":
                    print(f"{player.name} trades {data['gave']} for {data['got']}")
                elif event["type"] == "cornered":
                    print(f"{player.name} calls a corner on {data['corners'][0]['product']}")
    return match


def trader(match: Json) -> tuple[str, Json] | None:
    """Collect the product that you hold most of. Keep the $, and trade the rest away."""
    view = match["view"]
    if view["phase"] != "trading":
        return ("to-business", {}) if "to-business" in match["actions"] else None
    hand = Counter(view["hand"])
    dollars = hand.pop("dollar", 0)
    [(wanted, held)] = hand.most_common(1)
    if held + dollars >= view["book_size"]:
        return "call-corner", {}
    spares = [card for card in hand if card != wanted]
    random.shuffle(spares)
    offers = [offer for offer in view["offers"] if offer["seat"] != match["you"]]
    for offer in random.sample(offers, len(offers)):
        for card in spares:
            if hand[card] >= offer["size"]:
                return "trade", {"cards": [card] * offer["size"], "offer": offer["id"]}
    card = spares[0] if spares else wanted
    return "trade", {"cards": [card] * random.randint(1, min(hand[card], 3))}


def main(server: str = "http://127.0.0.1:8000") -> None:
    try:
        players = [Player(server.rstrip("/"), name) for name in ("Ada", "Ben", "Cleo")]
    except (URLError, ValueError) as error:
        sys.exit(f"No Parlor answers at {server} ({error}). `parlor serve` starts one.")
    for match in (anagrams(players[:2]), gammut(players)):
        result = match["result"]
        winners = " and ".join(players[seat].name for seat in result["winners"])
        print(f"{match['game']}: won by {winners}, {result['scores']} ({result['reason']})")


if __name__ == "__main__":
    main(*sys.argv[1:2])
