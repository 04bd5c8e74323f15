"""Applying the built-in list, together with an app's own, to what its players write."""

from functools import lru_cache
from typing import Annotated

from msgspec import Meta
from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.features.interface import NameChoice
from parlor.features.word_filter.matching import BUILT_IN, WordList, mask, parse_entry
from parlor.features.word_filter.models import BarredWordsRow
from parlor.sdk import Illegal
from parlor.store.models import PlayerRow


def _checked_entry(written: str) -> str:
    parse_entry(written)
    return written


BarredWord = Annotated[
    str,
    Meta(min_length=1, max_length=40, pattern=r"^[^\x00-\x1f]*$", extra={"clean": _checked_entry}),
]
BarredWords = Annotated[
    tuple[BarredWord, ...],
    Meta(
        max_length=1000,
        description="Words and phrases to bar from names and chat, beside the built-in ones. It "
        "replaces your earlier list. `word*`, `*word` and `*word*` also match inside longer words, "
        "and `-word` allows a word.",
    ),
]


def masked(session: Session, app_id: str, text: str) -> str:
    """The text with asterisks in place of each word that the app bars."""
    return mask(text, [BUILT_IN, _word_list(barred_words(session, app_id))])


def require_clean_name(session: Session, app_id: str, name: str) -> None:
    if masked(session, app_id, name) != name:
        raise Illegal("name_not_allowed", "That name isn't allowed. Please choose another.")


def vet_name(session: Session, choice: NameChoice) -> str:
    """A player may keep the name that they have, even if it has been barred since."""
    player = session.get(PlayerRow, choice.player_id) if choice.player_id else None
    if not player or player.name != choice.name:
        require_clean_name(session, choice.app_id, choice.name)
    return choice.name


def barred_words(session: Session, app_id: str) -> tuple[str, ...]:
    return tuple(session.scalar(select(BarredWordsRow.entries).filter_by(app_id=app_id)) or ())


def set_barred_words(session: Session, app_id: str, value: BarredWords) -> None:
    session.merge(BarredWordsRow(app_id=app_id, entries=list(value)))
    session.flush()


@lru_cache(maxsize=32)
def _word_list(entries: tuple[str, ...]) -> WordList:
    return WordList(entries)
