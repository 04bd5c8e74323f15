"""All that a game plugin may import. Its tests also use `parlor.sdk.kit`."""

from msgspec import Meta, Struct

from parlor.sdk.actions import Move, action, lookup, refuses
from parlor.sdk.events import Event, private, revealed
from parlor.sdk.game import Exchange, Game, rules_text
from parlor.sdk.narration import score_line
from parlor.sdk.random import Random
from parlor.sdk.refusals import BadSetting, Illegal, NotNow, Refusal
from parlor.sdk.values import Bot, Level, NoOptions, Result, Step, Table, put, replace

__all__ = [
    "BadSetting",
    "Bot",
    "Event",
    "Exchange",
    "Game",
    "Illegal",
    "Level",
    "Meta",
    "Move",
    "NoOptions",
    "NotNow",
    "Random",
    "Refusal",
    "Result",
    "Step",
    "Struct",
    "Table",
    "action",
    "lookup",
    "private",
    "put",
    "refuses",
    "replace",
    "revealed",
    "rules_text",
    "score_line",
]
