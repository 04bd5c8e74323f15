"""Examples for the routes that all games share, played with one of them."""

from parlor.api.http.blueprint import camel
from parlor.api.http.streaming import frame
from parlor.api.openapi.examples import sample_match
from parlor.api.openapi.examples.example import Example, Examples
from parlor.engine.frames import named_frame
from parlor.matches import lobby, play
from parlor.matches.replay import replay_of
from parlor.matches.views import events_for, summarise
from parlor.schema import Page
from parlor.sdk.game import AnyGame
from parlor.sdk.wire import publish


def examples_of(game: AnyGame) -> Examples:
    replies = _lobby_replies(game) if can_use(game) else {}
    return {camel(name): [Example(reply)] for name, reply in replies.items()}


def can_use(game: AnyGame) -> bool:
    """The lobby's examples need a game for both two and three players."""
    return game.min_seats == 2 < game.max_seats


def _lobby_replies(game: AnyGame) -> dict[str, object]:
    """Ada opens a table for three. Ben joins, she starts without a third, and he resigns."""
    opened = sample_match.create(game, seats=3, people=1)
    joined = lobby.join(opened.match, game, sample_match.players(2)[1], sample_match.START + 20)
    now = sample_match.START + 30
    published = lobby.amend(opened.match, game, now, None, visibility="public")
    with_bot = lobby.add_bot(opened.match, game, "hard", now)
    started = lobby.amend(joined.match, game, now, 2)
    resigned = play.resign(started.match, game, 1, now + 10)
    log = [change.entry for change in (opened, joined, started, resigned)]
    frames = [frame(event, event.id) for event in events_for(log[:1], 0)]
    frames.append(named_frame(publish(sample_match.shown(game, opened.match, 0)), b"match"))
    return {
        "stream_match": b"".join(frames).decode(),
        "take_seat": sample_match.reply_to(game, joined, 1),
        "join_by_code": sample_match.reply_to(game, joined, 1),
        "update_match": sample_match.reply_to(game, published, 0),
        "add_bot": sample_match.reply_to(game, with_bot, 0),
        "start_early": sample_match.reply_to(game, started, 0),
        "get_match": sample_match.shown(game, started.match, 0),
        "list_matches": Page((summarise(published.match, None),)),
        "list_events": Page(events_for(log[:2], 0)),
        "get_replay": replay_of(resigned.match, log, 0),
    }
