"""The one write path: load, apply the pure rule, compare-and-swap, reply after the commit."""

from collections.abc import Callable
from functools import partial

from sqlalchemy import insert
from sqlalchemy.exc import IntegrityError
from sqlalchemy.orm import Session

from parlor import ids
from parlor.catalogue import Catalogue
from parlor.errors import Unavailable
from parlor.hall.archive import Archive
from parlor.hall.feeds import Feeds
from parlor.hall.queues import Queues
from parlor.hall.rows import is_milestone, swap_for
from parlor.hall.update import Update
from parlor.matches import clocks
from parlor.matches.log import Change
from parlor.matches.record import Match
from parlor.sdk import Refusal
from parlor.store.database import Database, after_commit
from parlor.store.keys import Key
from parlor.store.models import MatchRow
from parlor.store.players import lock_players
from parlor.store.reading import LOCK_MATCH
from parlor.store.swap import swap_one
from parlor.store.writer import Writer

Decide = Callable[[Match, float], Change | None]
"""Judges a match at a time. It may be called again on a newer match, so it must be pure."""

OPTIMISTIC_TRIES = 2
MOST_TRIES = 20
_OPEN = insert(MatchRow).execution_options(dml_strategy="raw")


class Hall:
    def __init__(
        self,
        database: Database,
        catalogue: Catalogue,
        archive: Archive,
        feeds: Feeds,
        writer: Writer,
    ) -> None:
        self._database = database
        self._catalogue = catalogue
        self._archive = archive
        self._queues = Queues()
        self._feeds = feeds
        self._writer = writer
        self.effects: list[Callable[[Session, Change], object]] = []
        """Run in the transaction of each milestone (see `is_milestone`). One may refuse it."""
        self.watchers: list[Callable[[Update], object]] = [feeds.stepped]
        """Told of each step that this worker commits. They must not block."""

    def open(self, session: Session, change: Change) -> Update:
        """Write a new match, as part of the caller's transaction."""
        match = change.match
        row = {name: getattr(match, name) for name in ("id", "game", "app_id", "invite_code")}
        row |= {"created_at": ids.moment(match.created_at)}
        session.execute(_OPEN, row)
        update = self._write(change, None, False, session)
        assert update, "Nobody else can see the new row."
        return update

    def change_in(self, session: Session, match_id: str, decide: Decide) -> Update:
        """Take a step as part of the caller's transaction, which then holds the match's row."""
        return self._change_locked(session, match_id, decide, None, False)

    def change(
        self, match_id: str, decide: Decide, key: Key | None = None, timed: bool = False
    ) -> Update:
        """Take a step in the next group commit. `timed` is for the timekeeper, under its lease."""
        self._queues.enter(match_id)
        try:
            if likely := self._feeds.likely(match_id):
                try:
                    update = self._try(Update(likely), decide, key, timed, None)
                    if update and update.entry:
                        return update
                except Refusal:
                    pass  # Only a match known to be current can refuse.
            for _ in range(OPTIMISTIC_TRIES):
                current = self._archive.load_or_repeat(match_id, key, None)
                if update := self._try(current, decide, key, timed, None):
                    return update
            # A busy table would always beat a worker that has to reload, so queue for the row.
            with self._database.transaction() as session:
                return self._change_locked(session, match_id, decide, key, timed)
        except Refusal:
            raise
        except BaseException:
            self._feeds.doubt(match_id)  # The step may have been written all the same.
            raise
        finally:
            self._queues.leave(match_id)

    def _change_locked(
        self, session: Session, match_id: str, decide: Decide, key: Key | None, timed: bool
    ) -> Update:
        session.execute(LOCK_MATCH, {"id": match_id})
        for _ in range(MOST_TRIES):
            current = self._archive.load_or_repeat(match_id, key, session)
            if update := self._try(current, decide, key, timed, session):
                return update
        raise Unavailable("match_busy", "The match is busy. Try again.")

    def _try(
        self, known: Update, decide: Decide, key: Key | None, timed: bool, session: Session | None
    ) -> Update | None:
        """None means: load the match and try again."""
        if known.repeated:
            return known
        match = known.match
        now = max(ids.now(), match.at)
        game = self._catalogue.games.get(match.game)
        if not timed and game and (overdue := clocks.overdue(match, game, now)):
            self._write(overdue, None, timed, session)
            return None
        change = decide(match, now)
        return self._write(change, key, timed, session) if change else known

    def _write(
        self, change: Change, key: Key | None, timed: bool, session: Session | None
    ) -> Update | None:
        update = Update(change.match, change.entry)
        if session:
            if is_milestone(change):
                # Its notices and effects each lock some of them. Piecemeal, that could deadlock.
                lock_players(session, change.match.player_ids)
            if not swap_one(session.connection(), swap_for(change, key, timed)):
                return None
            for effect in self.effects if is_milestone(change) else ():
                effect(session, change)
            after_commit(session, partial(self._announce, update))
        elif is_milestone(change):
            try:
                with self._database.transaction() as own:
                    return self._write(change, key, timed, own)
            except IntegrityError:  # The key went to another match meanwhile.
                return None
        elif self._writer.write(swap_for(change, key, timed)):
            self._announce(update)
        else:
            return None
        return update

    def _announce(self, update: Update) -> None:
        for watcher in self.watchers:
            watcher(update)
