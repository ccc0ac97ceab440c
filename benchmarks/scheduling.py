"""Finding a meeting request and planning its slot, against embedding the same mail."""

from datetime import UTC, datetime

from agent.engines.builtin.times.requests import find_meeting_request
from agent.memory.rules import MeetingHabits
from agent.models.embedder import load_embedder
from agent.scheduling.agenda import Agenda
from agent.settings import Settings
from agent.storage import Storage
from benchmarks.measuring import Row, at_most, best_ratio

NOW = datetime(2027, 3, 3, 8, tzinfo=UTC)
MAIL = """Hi Alex,

Thanks for the notes from Monday. I have been through the figures, and two of the totals do not match what the
supplier sent us. Could we meet for 45 minutes next week to go over them? Tuesday afternoon or Thursday at 10 would
suit me, and I am out on Friday. I will bring the invoices.

Best,
Ida"""
CALENDAR = b"""BEGIN:VCALENDAR
BEGIN:VEVENT
UID:daily
DTSTART:20270104T130000Z
DURATION:PT1H
RRULE:FREQ=DAILY
END:VEVENT
END:VCALENDAR"""


def measure() -> list[Row]:
    settings, embed = Settings(timezone="UTC", calendar="", caldav_url=""), load_embedder().embed
    agenda = Agenda(Storage(), settings, lambda: NOW)
    agenda.add_busy(CALENDAR)

    def schedule() -> None:
        request = find_meeting_request("Supplier totals", MAIL, NOW, settings.zone)
        assert request and agenda.plan(request, MeetingHabits()).slot

    ratio = best_ratio(schedule, lambda: embed(MAIL))
    return [at_most("Finding a request and planning a slot, against embedding the mail", ratio, 0.25)]
