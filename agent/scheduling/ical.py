"""Busy time from iCalendar data (RFC 5545)."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any, Literal

import recurring_ical_events
from icalendar import Calendar, Component
from pydantic import AwareDatetime, BaseModel, ConfigDict

from agent.errors import InputError

MAX_BYTES = 20 * 2**20
BLOCK_DAYS = 28  # recurrences are worked out, and kept, for this many days at a time
TIME_FIELDS = ("DTSTART", "DTEND", "DURATION", "RECURRENCE-ID", "RRULE", "RDATE", "EXDATE")
FOLD = re.compile(rb"(?:\r?\n|\r)[ \t]")
# Working out such rules takes minutes or never ends, and no calendar program writes them.
ENDLESS_RULE = re.compile(r"^RRULE\b.{0,500}?INTERVAL=(-|0+\b)", re.I | re.M)
ZONE_RULE = re.compile(r"^RRULE\b(?!.*FREQ=YEARLY)|^RRULE\b.*BYHOUR=\d+,", re.I | re.M)
RESTLESS_RULE = re.compile(r"^RRULE\b.{0,500}?(FREQ=(SECOND|MINUTE)LY|BY(SECOND|MINUTE)=\d+,)", re.I | re.M)


class Event(BaseModel):
    model_config = ConfigDict(frozen=True)

    start: AwareDatetime
    end: AwareDatetime
    title: str = ""
    uid: str = ""
    location: str = ""
    state: Literal["busy", "booked", "held"] = "busy"

    @classmethod
    def lasting(cls, start: datetime, minutes: int, **fields: Any) -> "Event":
        return cls(start=start, end=start + timedelta(minutes=minutes), **fields)

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and start < self.end


class BusyCalendar:
    """The events of some iCalendar data that take the owner's time. Raises InputError if any cannot be read."""

    def __init__(self, data: bytes, zone: tzinfo, owner_address: str) -> None:
        self._zone, self._owner = zone, owner_address
        self._blocks: dict[int, list[Event]] = {}
        calendars = parse_calendars(data)
        with readable():
            self._queries = [recurring_ical_events.of(calendar) for calendar in calendars]
            self._periods = [event for calendar in calendars for event in self._busy_periods(calendar)]

    def between(self, start: datetime, end: datetime) -> list[Event]:
        first, last = (moment.astimezone(UTC).toordinal() // BLOCK_DAYS for moment in (start, end))
        found: dict[Event, None] = {}  # a long event is in several blocks
        for block in range(first, last + 1):
            if block not in self._blocks:
                self._blocks[block] = self._expand(block)
            found.update((event, None) for event in self._blocks[block] if event.overlaps(start, end))
        return list(found)

    def _expand(self, block: int) -> list[Event]:
        first = date.fromordinal(block * BLOCK_DAYS)
        span = first - timedelta(2), first + timedelta(BLOCK_DAYS + 2)  # wide enough for any zone
        with readable():
            occurrences = [occurrence for query in self._queries for occurrence in query.between(*span)]
            return [*self._periods, *(as_event(it, self._zone) for it in occurrences if self._takes_time(it))]

    def _takes_time(self, event: Component) -> bool:
        marks = {
            str(event.get(name, "")).strip().upper() for name in ("STATUS", "TRANSP", "X-MICROSOFT-CDO-BUSYSTATUS")
        }
        answers = {
            str(attendee.params.get("PARTSTAT")).upper()
            for attendee in listed(event, "ATTENDEE")
            if address_of(attendee) == self._owner
        }
        return not marks & {"CANCELLED", "TRANSPARENT", "FREE"} and "DECLINED" not in answers

    def _busy_periods(self, calendar: Component) -> Iterator[Event]:
        """A calendar shared as free/busy has periods in place of events."""
        for component in calendar.walk("VFREEBUSY"):
            for period in listed(component, "FREEBUSY"):
                if str(period.params.get("FBTYPE")).upper() != "FREE":
                    yield Event(start=_moment(period.start, self._zone), end=_moment(period.end, self._zone))


def parse_calendars(data: bytes) -> list[Component]:
    """The calendars in a file, which may hold several. No event in them has a time that was not understood."""
    if len(data) > MAX_BYTES:
        raise InputError(f"It is larger than {MAX_BYTES // 2**20} MB.")
    lines = FOLD.sub(b"", data).splitlines()  # as bytes, since a fold may split a character
    text = b"\n".join(line.rstrip() for line in lines).decode("utf-8-sig", errors="replace").strip()
    if not text.upper().startswith("BEGIN:VCALENDAR"):
        raise InputError("It is not iCalendar text in UTF-8, which starts with BEGIN:VCALENDAR.")
    if not text.upper().endswith("END:VCALENDAR"):
        raise InputError("It is cut off before END:VCALENDAR.")
    if RESTLESS_RULE.search(text):
        raise InputError("Something in it repeats by the minute or the second.")
    if ENDLESS_RULE.search(text):
        raise InputError("Something in it repeats with an interval that never moves on.")
    if any(ZONE_RULE.search(rest.partition("END:VTIMEZONE")[0]) for rest in text.upper().split("BEGIN:VTIMEZONE")[1:]):
        raise InputError("A time zone in it has a rule that is not yearly.")
    with readable():
        calendars = Calendar.from_ical(f"{text}\n", multiple=True)
        if not calendars:
            raise ValueError("a BEGIN has no END")
        for calendar in calendars:
            for event in calendar.walk("VEVENT"):
                _check_times(event)
    return list(calendars)


def _check_times(event: Component) -> None:
    """The library passes over what it cannot read, which would turn busy time into free time."""
    name = f"The event “{str(event.get('SUMMARY', ''))[:60]}”"
    for field, _ in event.errors:
        if not field or field.upper() in TIME_FIELDS:
            raise InputError(f"{name} has a {field or 'line'} that cannot be read.")
    for value in (*listed(event, "DTSTART"), *listed(event, "DTEND")):
        if "TZID" in value.params and isinstance(value.dt, datetime) and not value.dt.tzinfo:
            raise InputError(f"{name} is in an unknown time zone, {value.params['TZID'][:60]}.")


@contextmanager
def readable() -> Iterator[None]:
    """Turn the many ways in which the calendar libraries fail on bad data into one."""
    try:
        yield
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, AssertionError, OSError) as error:
        detail = f"{error} is missing" if isinstance(error, KeyError) else str(error)[:120]
        raise InputError(f"It is not valid iCalendar data ({detail}).") from error


def as_event(component: Any, zone: tzinfo) -> Event:
    return Event(
        start=_moment(component.start, zone),
        end=_moment(component.end, zone),
        title=str(component.get("SUMMARY", "")),
        uid=str(component.get("UID", "")),
        location=str(component.get("LOCATION", "")),
    )


def main_event(calendar: Component) -> Component:
    """The series itself, if it comes together with changed occurrences."""
    return min(calendar.walk("VEVENT"), key=lambda event: "RECURRENCE-ID" in event)


def listed(component: Component, name: str) -> list[Any]:
    """A property's values; the library gives a list only when there are several."""
    values = component.get(name, [])
    return values if isinstance(values, list) else [values]


def address_of(person: object) -> str:
    return str(person).strip().lower().removeprefix("mailto:")


def _moment(value: date, zone: tzinfo) -> datetime:
    """All-day events and floating times follow the owner's clock."""
    moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
