"""The weeks and months that have ratings of their own. Both follow the calendar in UTC."""

from datetime import date
from typing import Literal

from parlor.timestamps import to_datetime

Length = Literal["week", "month"]

ALL_TIME = ""


def period_of(length: Length, day: date) -> str:
    """The ISO 8601 name of the day's week or month, such as 2027-W05 or 2027-02."""
    if length == "month":
        return day.isoformat()[:7]
    year, week, _ = day.isocalendar()
    return f"{year:04}-W{week:02}"


def periods_at(time: float) -> list[str]:
    """The week and the month that a match belongs to, if it finishes at this time."""
    day = to_datetime(time).date()
    return [period_of("week", day), period_of("month", day)]
