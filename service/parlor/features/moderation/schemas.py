from datetime import datetime
from typing import Annotated, Literal

from msgspec import Meta

from parlor.api.http.paging import PageQuery
from parlor.features.chat.schemas import ChatMessage, FreeText
from parlor.matches.views import ShownEvent
from parlor.names import Name
from parlor.schema import Id, Shape

ReportStatus = Literal["open", "resolved", "dismissed"]
SanctionKind = Literal["ban", "mute"]


class NewReport(Shape, frozen=True):
    """A complaint about a player."""

    player_id: Id
    reason: FreeText
    match_id: Annotated[Id | None, Meta(description="Where it happened.")] = None
    event_id: Annotated[
        Annotated[int, Meta(ge=1)] | None,
        Meta(description="A message or another event of theirs in that match."),
    ] = None


class Report(Shape, frozen=True, kw_only=True):
    """A report, as the player who made it sees it."""

    id: str
    player_id: Annotated[str, Meta(description="The player whom it is about.")]
    reason: Annotated[str | None, Meta(description="Absent once its author is deleted.")] = None
    match_id: str | None = None
    event_id: int | None = None
    status: ReportStatus
    created_at: datetime


class Evidence(Shape, frozen=True):
    """Copied when the report was made."""

    name: Annotated[str, Meta(description="The reported player's name.")]
    messages: Annotated[
        tuple[ChatMessage, ...],
        Meta(description="Their latest in the match, up to the cited event. Newest first."),
    ]
    event: Annotated[ShownEvent | None, Meta(description="The cited event.")] = None


class AppReport(Report, frozen=True, kw_only=True):
    """A report, as the app's moderators see it."""

    reporter_id: Annotated[str | None, Meta(description="Absent once they are deleted.")] = None
    evidence: Evidence
    note: str | None = None
    closed_at: datetime | None = None


class ReportFilters(PageQuery, frozen=True, kw_only=True):
    status: tuple[ReportStatus, ...] = ()
    player_id: Annotated[Id | None, Meta(description="Only those about this player.")] = None


class ReportChanges(Shape, frozen=True):
    """A moderator's decision. What is left out stays as it is."""

    status: ReportStatus | None = None
    note: Annotated[FreeText | None, Meta(description="No player sees it.")] = None


class NewSanction(Shape, frozen=True):
    """A ban, or a mute, which only stops the player from chatting."""

    kind: SanctionKind
    reason: Annotated[FreeText, Meta(description="The player can read it.")]
    until: Annotated[datetime | None, Meta(description="Without it, until it is lifted.")] = None


class Sanction(Shape, frozen=True):
    """A ban or a mute that is in force."""

    kind: SanctionKind
    reason: str
    created_at: datetime
    until: Annotated[datetime | None, Meta(description="Absent if it has no end.")] = None


class ForcedName(Shape, frozen=True):
    """A name that a moderator has chosen."""

    name: Name
