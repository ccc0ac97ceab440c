"""What someone asks for: days, hours, a length and perhaps a meal."""

from collections.abc import Iterable
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Literal, NamedTuple
from zoneinfo import ZoneInfo

from pydantic import BaseModel

HOUR = 60
DAY = 24 * HOUR
Meal = Literal["", "breakfast", "coffee", "lunch", "dinner"]


class Window(NamedTuple):
    """A stretch of time. If it is exact, the meeting starts when it does and may outlast it."""

    start: datetime
    end: datetime
    exact: bool = False


class Hours(NamedTuple):
    """A part of any day, in minutes after midnight."""

    start: int = 0
    end: int = DAY
    exact: bool = False
    zone: str = ""  # a name such as Asia/Tokyo, an offset such as +0530, or empty for the owner's

    def on(self, day: date, owner_zone: tzinfo) -> Window:
        midnight = datetime.combine(day, time(), read_zone(self.zone) if self.zone else owner_zone)
        # Going through UTC moves a time that daylight saving skips to one that exists.
        start = (midnight + timedelta(minutes=self.start)).astimezone(UTC).astimezone(owner_zone)
        end = (midnight + timedelta(minutes=self.end)).astimezone(UTC).astimezone(owner_zone)
        return Window(start, end, self.exact)

    def overlap(self, other: "Hours") -> "Hours | None":
        """The hours that satisfy both, if any do."""
        if Hours() in (self, other):
            return other if self == Hours() else self
        if self.zone != other.zone or (self.exact and other.exact):
            return None
        if self.exact or other.exact:
            exact, frame = (self, other) if self.exact else (other, self)
            return exact if frame.start <= exact.start <= frame.end else None
        start, end = max(self.start, other.start), min(self.end, other.end)
        return Hours(start, end, zone=self.zone) if start < end else None


class Choice(BaseModel):
    """Any of these hours on any of these days. An empty list leaves that side open."""

    days: list[date] = []
    hours: list[Hours] = []

    def windows(self, zone: tzinfo, open_days: Iterable[date] = ()) -> list[Window]:
        return [hours.on(day, zone) for day in self.days or open_days for hours in self.hours or [Hours()]]


class MeetingRequest(BaseModel):
    wanted: list[Choice] = []  # in the order they were named
    refused: list[Choice] = []
    zone: str = "UTC"  # the owner's
    minutes: int | None = None
    meal: Meal = ""
    venue: str = ""
    doubt: str = ""  # why the named time cannot be trusted; nothing is booked then
    is_implied: bool = False  # a time is proposed, but no words ask to meet: "Friday at 3, my office?"
    owner_chose: list[Literal["day", "time", "length"]] = []  # what the owner's feedback set, which beats habits

    @property
    def windows(self) -> list[Window]:
        """The named days and times in the owner's zone, but for those that are wholly refused."""
        zone = read_zone(self.zone)
        named = [window for choice in self.wanted for window in choice.windows(zone)]
        refused = self.refused_windows({window.start.date() for window in named})
        return [it for it in named if not any(no.start <= it.start and it.end <= no.end for no in refused)]

    def refused_windows(self, days: Iterable[date]) -> list[Window]:
        """What is ruled out on and around the days; hours in another zone may belong to the day before or after."""
        if not self.refused:
            return []
        around = {day + timedelta(shift) for day in days for shift in (-1, 0, 1)}
        return [window for choice in self.refused for window in choice.windows(read_zone(self.zone), around)]


def read_zone(name: str) -> tzinfo:
    return datetime.strptime(name, "%z").tzinfo or UTC if name.startswith(("+", "-")) else ZoneInfo(name)


def days_from(first: date, last: date) -> list[date]:
    return [first + timedelta(count) for count in range((last - first).days + 1)]
