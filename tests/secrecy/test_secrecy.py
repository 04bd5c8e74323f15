"""Nobody receives more than the rules show them, in any game. Then: the audit can fail."""

import copy
import json
from functools import cache

import pytest

from parlor.matches.catalogue import Catalogue
from tests.harness import Server, plugin_path
from tests.harness.clients import route
from tests.secrecy.audit import Leak, audit
from tests.secrecy.leaky import LEAKY
from tests.secrecy.recording import METRICS_TOKEN, Sitting

GAMES = Catalogue.discover().games


@pytest.fixture(scope="module")
def house(migrated, tmp_path_factory):
    plugins = {kind.id: f"tests.secrecy.leaky:{kind.__name__}" for kind in LEAKY.values()}
    path = plugin_path(tmp_path_factory.mktemp("leaky"), **plugins)
    environ = {"PYTHONPATH": path, "PARLOR_METRICS_TOKEN": METRICS_TOKEN}
    with Server(migrated(), workers=2, **environ) as server:
        yield server


@pytest.fixture(scope="module")
def recorded(house):
    return cache(lambda game: Sitting(house, GAMES[game]).record())


@pytest.mark.parametrize("game", GAMES)
def test_nobody_receives_more_than_the_rules_show_them(recorded, game):
    """It also shows that /moves alone can finish each game, and that the replay verifies."""
    recording = recorded(game)
    assert recording.replay["result"]["reason"] not in ("resigned", "abandoned")
    tally = audit(GAMES[game], recording)
    kinds = ["match", "event", "moves", "problem", "frame", "webhook", "repeat", "log line"]
    assert [kind for kind in [*kinds, "metric", "push"] if not tally[kind]] == []
    assert tally["disguise"] or game == "anagram-solitaire", "Only that game hides no piece."
    assert tally["headline"]


def test_a_leaver_no_longer_sees_the_hand_that_a_bot_plays(house):
    game = GAMES["rummy-grams"]
    recording = Sitting(house, game, seats=3, resign_at=2).record()
    steps = recording.replay["steps"]
    left_at = next(step["version"] for step in steps if step["kind"] == "resign")
    assert any(step.get("seat") == 2 and step["kind"] == "move" for step in steps[left_at:])
    audit(game, recording)


def test_a_private_match_looks_like_no_match_at_all(house):
    match, _ = house.table("anagrams")
    absent = {**match, "id": "0" * 24}

    def answers(client, match):
        typed, shared = route(match), f"/v1/matches/{match['id']}"
        reads = [typed, f"{typed}/moves", f"{typed}/events", shared]
        reads += [f"{shared}/{part}" for part in ("events", "stream", "replay", "messages")]
        posts = {f"{typed}/draw": {}, f"{shared}/messages": {"text": "Hello"}}
        posts |= {f"{shared}/{part}": {} for part in ("seats", "bots", "start", "rematch")}
        posts[f"{shared}/invitations"] = {"player_id": "0" * 24}
        same = {"headers": {"X-Request-Id": "same", "If-Match": '"0"', "If-None-Match": "*"}}
        replies = [client.get(path, **same) for path in reads]
        replies += [client.post(path, body, **same) for path, body in posts.items()]
        replies += [client.send("PATCH", shared, {}, **same)]
        ends = ("", "/seats/me", "/seats/0")
        replies += [client.send("DELETE", shared + end, **same) for end in ends]
        assert {reply.status_code for reply in replies} <= {401, 404}
        return [(r.status_code, r.text, {**r.headers, "date": ""}) for r in replies]

    for stranger in (house.guest(), house.anonymous):
        assert answers(stranger, match) == answers(stranger, absent)


@pytest.mark.parametrize("complaint", LEAKY)
def test_a_leaky_plugin_is_caught(house, complaint):
    game = LEAKY[complaint]()
    recording = Sitting(house, game).record()
    with pytest.raises(AssertionError, match=complaint):
        audit(game, recording)


def _first(recording, role, *marks):
    witness = next(each for each in recording.witnesses if each.role == role)
    return next(r for r in witness.receipts if all(mark in r.path + r.text for mark in marks))


def _add(receipt, **members):
    receipt.text = json.dumps(json.loads(receipt.text) | members)


def _misdeliver(recording, *marks):
    """Seat 1 gets something of seat 0's."""
    recording.witnesses[1].receipts.append(_first(recording, 0, *marks))


DOCTORINGS = {
    "match/another's view": lambda r: _add(
        _first(r, 1, '"view"'), view=json.loads(_first(r, 0, '"view"', "/games/").text)["view"]
    ),
    "match/a further member": lambda r: _add(_first(r, "app", '"view"'), next_tile="e"),
    "event/another's draw": lambda r: _misdeliver(r, "/stream", '"drew","seat":0', '"tile"'),
    "headline/another's": lambda r: _misdeliver(r, "order=updated", '"playing"'),
    "moves/another's": lambda r: _misdeliver(r, "/moves", '"draw"'),
    "the seed/in an error": lambda r: _add(_first(r, 0, "/replay"), detail=r.replay["seed"]),
    "a token/another's": lambda r: _add(_first(r, 1, "/export"), name=r.witnesses[0].token),
    "the invite code/to a spectator": lambda r: _add(
        _first(r, "spectator", "/invitations"), code=r.lobby["invite_code"]
    ),
    "header/a further one": lambda r: _first(r, 1, "/moves").headers.update(hint="e"),
    "plain value/in a webhook": lambda r: _add(_first(r, "app", "external_id"), tile="e"),
    "push/reworded": lambda r: _add(
        _first(r, 1, "push", "notification"),
        notification={"title": "Anagrams", "body": "Player 0 holds an E. Your turn"},
    ),
    "problem/a further member": lambda r: _add(_first(r, 1, "stale_version"), tile="e"),
    "refusal/reworded": lambda r: _add(_first(r, 1, "not_your_turn"), detail="Ada holds an e."),
    "a log line/a further one": lambda r: setattr(r, "log", r.log + '{"hand": "e"}\n'),
    "a secret for the operator/in a metric": lambda r: r.metrics.append(r.replay["seed"]),
}


@pytest.mark.parametrize("doctoring", DOCTORINGS)
def test_a_doctored_recording_is_caught(recorded, doctoring):
    recording = copy.deepcopy(recorded("anagrams"))
    DOCTORINGS[doctoring](recording)
    with pytest.raises(Leak) as leak:
        audit(GAMES["anagrams"], recording)
    assert leak.value.args[0] == doctoring.partition("/")[0]
