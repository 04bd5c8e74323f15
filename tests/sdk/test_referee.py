from hashlib import sha256

from parlor.sdk import Random
from parlor.sdk.kit import Scene
from parlor_cards.floor.bodies import ToBusiness, Trade
from parlor_cards.gammut import Gammut


def test_the_random_source_is_as_documented():
    digest = sha256(b"seed/7/0").digest()
    assert Random("seed", 7).below(1000) == int.from_bytes(digest, "big") % 1000


def test_a_stream_of_offers_does_not_put_off_a_bot_that_is_due():
    scene = Scene(Gammut(), bots=[None, "hard", "hard"])
    scene.play(scene.view().dealer, ToBusiness())
    due = scene.position.bots_ready
    for scene.now in (min(due[1:]) - 0.01, min(due[1:]) + 0.01):
        scene.play(0, Trade(scene.view(0).hand[:1]))
        assert scene.position.bots_ready == due


def test_a_bot_that_passed_a_while_ago_pauses_before_it_reacts():
    scene = Scene(Gammut(), bots=[None, "hard", "hard"])
    scene.play(scene.view().dealer, ToBusiness())
    scene.now += 10
    scene.play(0, Trade(scene.view(0).hand[:1]))
    assert min(scene.position.bots_ready[1:]) > scene.now
