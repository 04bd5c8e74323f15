"""Finding another player. To one app, another's players don't exist."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from parlor.accounts.models import AccountRow
from parlor.errors import Missing
from parlor.matches.record import Person
from parlor.store.models import PlayerRow

NO_PLAYER = {404: ["player_not_found"]}


def player_in(session: Session, app_id: str, player_id: str | None) -> PlayerRow:
    player = session.scalar(select(PlayerRow).filter_by(id=player_id, app_id=app_id))
    if not player:
        raise no_such_player()
    return player


def id_of_username(session: Session, username: str) -> str | None:
    return session.scalar(select(AccountRow.player_id).filter_by(username=username.lower()))


def person(player: PlayerRow) -> Person:
    return Person(player.id, player.name, player.app_id)


def no_such_player() -> Missing:
    return Missing("player_not_found", "There is no such player.")
