"""What an author is told of a mistake in a game's class, and the parts that a class derives."""

import pickle
from dataclasses import dataclass

import pytest

from parlor.sdk import Event, Game, Illegal, Move, Struct, action, refuses, score_line
from parlor.sdk.actions import refusals_of
from parlor.sdk.declaration import BadDeclaration, instantiate
from parlor.sdk.narration import rebuild_event
from tests.toy import Laid, Lay, Toy, View


@dataclass(frozen=True)
class Knock(Move):
    pass


@dataclass(frozen=True)
class NeedsTarget:
    target: int


@dataclass(frozen=True)
class Ambiguous:
    last: Lay | View


class AmbiguousStruct(Struct, frozen=True):
    last: Lay | View


class Undecorated(Event):
    card: int


def handler(name, example):
    def handle(self, state, seat, move, table):
        raise NotImplementedError

    handle.__name__ = name
    return {name: action(example)(handle)}


@pytest.mark.parametrize(
    ("members", "message"),
    [
        ({"title": None}, "Mine.title can't be None. Write it in the class"),
        ({"id": "My Game"}, "Mine.id is 'My Game'. Use lowercase"),
        ({"events": Laid}, "Mine.events can't be .* as in `events = \\(Played,\\)`"),
        ({"events": (Lay,)}, "Mine.events holds .* List subclasses of sdk.Event"),
        ({"events": (Undecorated,)}, "Undecorated.card is not a dataclass field. Put `@dataclass"),
        ({"min_seats": 4}, "Mine has min_seats 4, .* rising order"),
        ({"earlier_rules": (1,)}, "Mine.earlier_rules .* only versions below"),
        ({"options_type": NeedsTarget}, "NeedsTarget.target has no default. Give"),
        ({"state_type": Ambiguous}, "Ambiguous.last can't be read back .* Give it one type"),
        ({"state_type": AmbiguousStruct}, "AmbiguousStruct.last can't be read back"),
        ({"teams": lambda self, seats, options: (0,)}, "Mine.teams gave .* one team number"),
        ({"lay": None}, "Mine has no action. Mark a method"),
        (handler("check", Knock()), "Mine.check is an action, .* Call the method `check_`"),
        (handler("knock", Knock), "Mine.knock has the example .* Give @action an instance"),
        (handler("discard", Lay(1)), "Mine.lay and Mine.discard both take a Lay. Give each"),
    ],
)
def test_an_error_names_the_class_the_member_and_the_mend(members, message):
    with pytest.raises(BadDeclaration, match=message):
        instantiate(type("Mine", (Toy,), members))


def test_missing_methods_are_listed_with_their_arguments():
    with pytest.raises(BadDeclaration, match=r"Mine lacks .* `view\(self, state, seat\)`"):
        instantiate(type("Mine", (Game,), {}))


@pytest.mark.parametrize("name", ["pass", "check"])
def test_an_action_may_have_a_name_that_python_or_the_contract_uses(name):
    game = instantiate(type("Mine", (Toy,), handler(f"{name}_", Knock())))
    assert list(game.handlers) == ["lay", name]


def test_a_game_under_earlier_rules_runs_its_actions_under_them():
    class Revised(Toy):
        rules_version, earlier_rules = 3, (1,)

    game = Revised()
    assert game.handlers["lay"].handle.__self__ is game.under(3) is game
    assert game.under(1).handlers["lay"].handle.__self__.rules_version == 1
    with pytest.raises(ValueError, match="does not list version 2"):
        game.under(2)


def test_a_variant_keeps_the_meanings_of_inherited_codes():
    class Base(Toy):
        @refuses(illegal={"not_held": "It is not in the hand."})
        def lay(self): ...

    class Variant(Base):
        @refuses(illegal=["not_held", "too_low"])
        def lay(self): ...

    expected = {422: {"not_held": "It is not in the hand.", "too_low": ""}}
    assert refusals_of(Variant(), "lay") == expected


def test_a_refusal_survives_a_trip_to_another_process():
    back = pickle.loads(pickle.dumps(Illegal("low", "Too low.", least=3)))
    assert (type(back), back.code, back.detail, back.facts) == (
        Illegal,
        "low",
        "Too low.",
        {"least": 3},
    )


def test_a_line_of_scores_starts_with_the_viewer_and_stays_short():
    names = ["Ada", "Bo", "Cy", "Di"]
    assert score_line([3, 1], names, 1, "word") == "You 1 word, Ada 3"
    assert score_line([2, 3.5], names, None, "point") == "Bo 3.5 points, Ada 2"
    assert score_line([4, 9, 2, 7], names, 0, "card", lowest_leads=True) == "You 4 cards, Cy 2"


def test_an_event_is_rebuilt_without_its_private_fields():
    assert rebuild_event(Toy(), "laid", 1, {"card": 7}) == Laid(7, None, seat=1)
    assert rebuild_event(Toy(), "joined", 1, {"bot": False}) is None
