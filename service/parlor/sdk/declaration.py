"""Checks on how a game's class is written. Each error names the class, the member and the mend."""

import dataclasses
import inspect
import re
from typing import Any

import msgspec

from parlor.sdk.actions import Move
from parlor.sdk.events import Event
from parlor.sdk.game import AnyGame, Game
from parlor.sdk.results import Sides

GAME_ID = re.compile(r"[a-z][a-z0-9-]*")

_FACTS: dict[str, tuple[type | tuple[type, ...], str]] = {
    "id": (str, '"my-game"'),
    "title": (str, '"My Game"'),
    "summary": (str, '"One sentence about the game."'),
    "rules": (str, '"The rules, in Markdown."'),
    "min_seats": (int, "2"),
    "max_seats": (int, "4"),
    "options_type": (type, "sdk.NoOptions"),
    "state_type": (object, "State"),
    "view_type": (object, "View"),
    "events": ((tuple, list), "(Played,)"),
    "earlier_rules": ((tuple, list), "(1,)"),
}


class BadDeclaration(TypeError):
    """The message says all that the plugin's author needs, so no traceback is shown with it."""


def instantiate(game_class: Any) -> AnyGame:
    """Make the game that an entry point names, and check it."""
    if inspect.isabstract(game_class) and issubclass(game_class, Game):
        missing = ", ".join(_signature(name) for name in sorted(game_class.__abstractmethods__))
        raise BadDeclaration(f"{game_class.__name__} lacks required methods. Define {missing}.")
    game = game_class() if callable(game_class) else None
    if not isinstance(game, Game):
        raise BadDeclaration(
            f"The entry point names {game_class!r}. Name a subclass of parlor.sdk.Game, "
            'as in "my_package:MyGame".'
        )
    check_declaration(game)
    return game


def check_declaration(game: AnyGame) -> None:
    """Raise `BadDeclaration` at the first mistake."""
    _check_facts(game)
    _check_actions(game)
    _check_shapes(game)
    try:
        Sides.of(game, game.default_seats, game.options_type())
    except (TypeError, ValueError) as error:
        raise BadDeclaration(
            f"{type(game).__name__}.teams must be a method {_signature('teams')}: {error}"
        ) from error


def _check_facts(game: AnyGame) -> None:
    name = type(game).__name__
    for fact, (kind, example) in _FACTS.items():
        mend = f"Write it in the class, as in `{fact} = {example}`."
        if not hasattr(game, fact):
            raise BadDeclaration(f"{name}.{fact} is missing. {mend}")
        if not isinstance(getattr(game, fact), kind):
            raise BadDeclaration(f"{name}.{fact} can't be {getattr(game, fact)!r}. {mend}")
    if not GAME_ID.fullmatch(game.id):
        raise BadDeclaration(
            f"{name}.id is {game.id!r}. Use lowercase letters, digits and hyphens, "
            "starting with a letter."
        )
    if not 1 <= game.min_seats <= game.default_seats <= game.max_seats:
        raise BadDeclaration(
            f"{name} has min_seats {game.min_seats}, usual_seats {game.usual_seats} and max_seats "
            f"{game.max_seats}. Put them in rising order, from 1 or more."
        )
    if any(version >= type(game).rules_version for version in game.earlier_rules):
        raise BadDeclaration(
            f"{name}.earlier_rules is {game.earlier_rules}. "
            f"List only versions below its rules_version, which is {game.rules_version}."
        )


def _check_actions(game: AnyGame) -> None:
    name = type(game).__name__
    methods: dict[type, str] = {}
    for action in game.handlers.values():
        method, body = action.handle.__name__, type(action.example)
        if hasattr(Game, method):
            raise BadDeclaration(
                f"{name}.{method} is an action, but Game has a `{method}` of its own. Call the "
                f"method `{method}_`: the action is still served as `{action.name}`."
            )
        if not isinstance(action.example, Move):
            raise BadDeclaration(
                f"{name}.{method} has the example {action.example!r}. Give @action an instance "
                "of a subclass of sdk.Move, as in `@action(Bid(total=9))`."
            )
        if methods.setdefault(body, method) != method:
            raise BadDeclaration(
                f"{name}.{methods[body]} and {name}.{method} both take a {body.__name__}. "
                "Give each action a Move class of its own."
            )
        _check_decorated(body)
    if not methods:
        raise BadDeclaration(
            f"{name} has no action. Mark a method with an example of its move, "
            "as in `@action(Bid(total=9))`."
        )


def _check_shapes(game: AnyGame) -> None:
    name = type(game).__name__
    for event in game.events:
        if not (isinstance(event, type) and issubclass(event, Event)):
            raise BadDeclaration(f"{name}.events holds {event!r}. List subclasses of sdk.Event.")
    for shape in (game.options_type, game.view_type, *game.events):
        _check_decorated(shape)
    for option in _fields_of(game.options_type):
        if option.default is option.default_factory is dataclasses.MISSING:
            raise BadDeclaration(
                f"{game.options_type.__name__}.{option.name} has no default. Give every option "
                "one, since a match may be created without options."
            )
    for member, kind in _field_types(game.state_type).items():
        try:
            if not isinstance(kind, str):
                msgspec.json.Decoder(kind)
        except TypeError as error:
            raise BadDeclaration(
                f"{game.state_type.__name__}.{member} can't be read back from JSON: {error}. "
                "Give it one type, or one type and None."
            ) from error


def _check_decorated(shape: Any) -> None:
    """Without the decorator, a subclass of a dataclass silently has none of its own fields."""
    if not isinstance(shape, type) or issubclass(shape, msgspec.Struct):
        return
    declared = getattr(shape, "__dataclass_fields__", {})
    for member, annotation in inspect.get_annotations(shape).items():
        if member not in declared and "ClassVar" not in str(annotation):
            raise BadDeclaration(
                f"{shape.__name__}.{member} is not a dataclass field. "
                f"Put `@dataclass(frozen=True)` above `class {shape.__name__}`."
            )


def _fields_of(shape: Any) -> tuple[dataclasses.Field[Any], ...]:
    return dataclasses.fields(shape) if dataclasses.is_dataclass(shape) else ()


def _field_types(shape: Any) -> dict[str, Any]:
    """Of a dataclass or a `Struct`, by name. A dataclass's may be strings."""
    if isinstance(shape, type) and issubclass(shape, msgspec.Struct):
        return {each.name: each.type for each in msgspec.structs.fields(shape)}
    return {each.name: each.type for each in _fields_of(shape)}


def _signature(method: str) -> str:
    if not hasattr(Game, method):
        return f"`{method}`"
    return f"`{method}({', '.join(inspect.signature(getattr(Game, method)).parameters)})`"
