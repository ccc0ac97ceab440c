"""The owner's time: their calendars, the meetings they approved, and the slots that waiting invitations hold."""

import hashlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from functools import lru_cache

from agent.memory.rules import MeetingHabits
from agent.scheduling.dav import DavCalendar
from agent.scheduling.feeds import Feed
from agent.scheduling.ical import BusyCalendar, Event
from agent.scheduling.requests import MeetingRequest, days_from
from agent.scheduling.slots import Plan, SlotFinder, Span, gaps, working_hours
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.records import Record

__all__ = ["Agenda", "Event", "Plan"]

_read_kept = lru_cache(maxsize=16)(BusyCalendar)


class Booking(Record):
    event: Event


class KeptCalendar(Record):
    text: str


class Agenda:
    """Any method that reads raises ServiceError if a calendar cannot be read: unknown time is never free time."""

    def __init__(self, storage: Storage, settings: Settings, now: Callable[[], datetime]) -> None:
        self._storage, self._settings, self._now = storage, settings, now
        self._zone, self._owner = settings.zone, settings.owner_address
        self._bookings = storage.table("bookings", Booking)
        self._kept = storage.table("calendars", KeptCalendar)
        self._server = DavCalendar(settings) if settings.caldav_url else None
        self._sources = [source for source in (Feed(settings) if settings.calendar else None, self._server) if source]

    def events(self, start: datetime, end: datetime, ignoring: str = "") -> list[Event]:
        """All that takes time between two moments, by start, but for the hold or booking with the id `ignoring`."""
        own = {it.id: it.event for it in self._bookings.all() if it.event.overlaps(start, end)}
        # An approved meeting comes back from the owner's calendar under the same UID.
        copies = {(event.uid, event.start) for event in own.values() if event.uid}
        kept = [_read_kept(it.text.encode(), self._zone, self._owner) for it in self._kept.all()]
        found = [event for calendar in (*self._sources, *kept) for event in calendar.between(start, end)]
        events = [event for event in dict.fromkeys(found) if (event.uid, event.start) not in copies]
        events += [self._local(event) for id, event in own.items() if id != ignoring]
        return sorted(events, key=lambda event: (event.start, event.end))

    def conflicts(self, start: datetime, end: datetime, ignoring: str = "", fresh: bool = False) -> list[Event]:
        """What stands in the way of a meeting. `fresh` reads the calendars again, as an approval must."""
        for source in self._sources if fresh else []:
            source.forget()
        return [event for event in self.events(start, end, ignoring) if event.start < event.end]

    def free(self, start: datetime, end: datetime) -> list[Span]:
        """The free stretches of working hours, from now on."""
        start, end = max(start, self._now()).astimezone(self._zone), end.astimezone(self._zone)
        taken = [(event.start, event.end) for event in self.conflicts(start, end)]
        days = [day for day in days_from(start.date(), end.date()) if day.weekday() in self._settings.working_days]
        hours = [working_hours(self._settings).on(day, self._zone) for day in days]
        return [gap for day in hours for gap in gaps(max(day.start, start), min(day.end, end), taken)]

    def plan(self, request: MeetingRequest, habits: MeetingHabits, ignoring: str = "") -> Plan:
        """A free slot at a time that the request names, or else a few to offer."""

        def busy(start: datetime, end: datetime) -> list[Span]:
            return [(event.start, event.end) for event in self.conflicts(start, end, ignoring)]

        return SlotFinder(request, habits, self._settings, self._now(), busy).plan()

    def locked(self) -> AbstractContextManager[None]:
        """Hold this from planning or checking a slot until it is held or booked, so that nobody else takes it."""
        return self._storage.lock("agenda")

    def hold(self, id: str, event: Event) -> None:
        """Keep a slot for a waiting invitation, in place of any that it held before."""
        with self.locked():
            if self._state(id) != "booked":
                self._bookings.put(Booking(id=id, event=event.model_copy(update={"state": "held"})))

    def release(self, id: str) -> None:
        """Give up a hold. A booked meeting stays."""
        with self.locked():
            if self._state(id) == "held":
                self._bookings.delete(id)

    def book(self, id: str, event: Event) -> None:
        """Turn a hold, if there is one, into a meeting. Booking an id again replaces its meeting."""
        with self.locked():
            self._bookings.put(Booking(id=id, event=event.model_copy(update={"state": "booked"})))

    def cancel(self, id: str) -> None:
        """Free the time of a hold or a booked meeting."""
        with self.locked():
            if self._state(id):
                self._bookings.delete(id)

    def publish(self, ics: bytes) -> None:
        """Put a booked meeting on the CalDAV server, if there is one."""
        if self._server:
            self._server.save(ics)

    def add_busy(self, ics: bytes) -> None:
        """Keep a calendar in the store, as the samples do. Raises InputError if it cannot be read."""
        text = ics.decode("utf-8-sig", errors="replace")
        _read_kept(text.encode(), self._zone, self._owner)
        self._kept.put(KeptCalendar(id=hashlib.sha256(ics).hexdigest()[:16], text=text))

    def check(self) -> str:
        """Read every calendar now, and say what was found."""
        if not self._sources:
            return "No calendar is set, so only meetings approved here count as busy."
        count = len(self.conflicts(self._now(), self._now() + timedelta(7), fresh=True))
        return f"The calendar was read: {count} {'event' if count == 1 else 'events'} in the next seven days."

    def _state(self, id: str) -> str:
        booking = self._bookings.get(id)
        return booking.event.state if booking else ""

    def _local(self, event: Event) -> Event:
        start, end = event.start.astimezone(self._zone), event.end.astimezone(self._zone)
        return event.model_copy(update={"start": start, "end": end})
