from contextlib import ExitStack

import gevent
from flask import Request, Response

from parlor import timestamps
from parlor.api.http import streaming
from parlor.api.http.auth import Player, StreamingPlayer
from parlor.api.http.blueprint import Routes
from parlor.api.http.keyset import Serial
from parlor.api.http.paging import page_budget
from parlor.features.inbox.details import NoticeDetails
from parlor.features.inbox.schemas import InboxReading, InboxResuming, Notice
from parlor.features.inbox.service import notices_for, show_notices
from parlor.features.inbox.subscribers import InboxSubscribers
from parlor.runtime.costly_work import CostlyWork
from parlor.runtime.streams import OpenStream, OpenStreams
from parlor.runtime.token_cache import Caller
from parlor.schema import Page
from parlor.store.database import Database
from parlor.store.models import NoticeRow

routes = Routes("Inbox", "What a player should know of, across all their matches.")

NOTICES_PER_READ = 100
STREAM_ERRORS = {429: ["too_many_streams"]}


def _subscribe(
    streams: OpenStreams,
    subscribers: InboxSubscribers,
    request: Request,
    caller: Caller,
    cleanup: ExitStack,
) -> OpenStream:
    stream = streaming.register_stream(streams, request, caller, cleanup)
    cleanup.enter_context(subscribers.subscribed(caller.id, stream.news))
    return stream


@routes.operation("GET", "/v1/inbox", errors={**STREAM_ERRORS, 422: ["invalid_cursor"]})
def list_notices(
    streams: OpenStreams,
    database: Database,
    subscribers: InboxSubscribers,
    details: NoticeDetails,
    costly_work: CostlyWork,
    request: Request,
    caller: Player,
    query: InboxReading,
) -> Page[Notice]:
    """Read your notices.

    They are kept for 30 days. With `wait`, the answer comes as soon as there is one.
    """
    rows = notices_for(caller.id).where(NoticeRow.id > query.after).limit(query.limit + 1)
    backwards = query.order == "newest"
    if place := query.place(Serial):
        rows = rows.where(NoticeRow.id < place if backwards else NoticeRow.id > place)
    rows = rows.order_by(NoticeRow.id.desc() if backwards else NoticeRow.id)

    def read() -> list[Notice]:
        with page_budget(costly_work, request, caller, query):
            return show_notices(details, caller.id, database.run(rows))

    until = timestamps.now() + query.wait
    with ExitStack() as cleanup:
        stream = _subscribe(streams, subscribers, request, caller, cleanup) if query.wait else None
        while not (notices := read()) and stream and not stream.is_ended:
            with gevent.Timeout(max(until - timestamps.now(), 0), False):
                stream.news.wait()
            if stream.is_ended or timestamps.now() >= until:
                break
    return query.page(notices, lambda notice: notice, lambda notice: notice.id)


@routes.operation("GET", "/v1/inbox/stream", headers=["Last-Event-ID"], errors=STREAM_ERRORS)
def stream_inbox(
    streams: OpenStreams,
    database: Database,
    subscribers: InboxSubscribers,
    details: NoticeDetails,
    request: Request,
    caller: StreamingPlayer,
    query: InboxResuming,
) -> Response:
    """Follow your inbox as server-sent events.

    Each notice comes as an unnamed frame with its id. Any node resumes from `Last-Event-ID`,
    with no gap and no repeat.
    """
    after = streaming.resume_point(request, query.after)

    def next_frames() -> bytes:
        nonlocal after
        rows = notices_for(caller.id).where(NoticeRow.id > after).order_by(NoticeRow.id)
        found = database.run(rows.limit(NOTICES_PER_READ))
        if len(found) == NOTICES_PER_READ:
            stream.news.set()
        after = found[-1].id if found else after
        notices = show_notices(details, caller.id, found)
        return b"".join(streaming.frame(notice, notice.id) for notice in notices)

    with ExitStack() as cleanup:
        stream = _subscribe(streams, subscribers, request, caller, cleanup)
        return streaming.stream(stream, next_frames, cleanup)
