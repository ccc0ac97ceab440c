"""The samples, dated from today and addressed to the owner. They go through the real reader and engine."""

import tomllib
from datetime import date, datetime, time, timedelta
from email.message import EmailMessage
from pathlib import Path
from string import Template
from typing import Any

import icalendar

from agent.assistant import Assistant
from agent.mail.archive.history import PastMail, history_table
from agent.mail.message import Mail
from agent.mail.reading.mime import read_message
from agent.mail.triage.excerpts import mail_vector
from agent.memory.rules import Classification
from agent.models.embedder import pack
from agent.runtime.deleting import erase
from agent.runtime.history import note_imported
from agent.scheduling.agenda import SAMPLE_CALENDAR, KeptCalendar
from agent.scheduling.invitations import invitation_ics
from agent.scheduling.wording import day_in_words
from agent.settings import Settings

# Title, working day from today, start and minutes. Each repeats weekly.
EVENTS = [
    *(("Stand-up", day, time(9), 30) for day in range(1, 6)),
    ("Support rota", 1, time(13), 120),
    ("Design review", 2, time(11), 60),
    ("Customer interview", 2, time(14, 30), 45),
    ("Focus time", 3, time(10), 90),
    ("One-to-one with Leo", 3, time(16), 30),
    ("Release planning", 4, time(10), 60),
    ("Team demo", 5, time(15), 60),
]


def add_samples(assistant: Assistant) -> list[Mail]:
    """Put the samples in the inbox, not yet sorted, and give an owner with no calendar the sample one."""
    context = assistant.context
    now = context.now().astimezone(context.settings.zone)
    if not context.settings.has_calendar:
        context.agenda.add_busy(_calendar(now, context.settings))
    _add_past(assistant, now)
    emails = [read_message(raw) for raw, _ in sample_mails(now, context.settings)]
    return assistant.runner.admit(emails[::-1], "sample")[::-1]


def has_samples(assistant: Assistant) -> bool:
    return bool(assistant.context.mails.count(origin="sample"))


def remove_samples(assistant: Assistant) -> None:
    past = history_table(assistant.context.storage).ids(message_id=[_message_id(it["id"]) for it in _read("past")])
    erase(assistant.context, [*assistant.context.mails.ids(origin="sample"), *past], with_coming_meetings=True)
    for booking in assistant.context.agenda.bookings("booked"):
        if booking.event.uid.endswith("@steward.example"):  # a sample invitation that was accepted
            assistant.context.agenda.cancel(booking.id)
    calendars = assistant.context.storage.table("calendars", KeptCalendar)
    for calendar in calendars.all():
        if calendar.is_sample:
            calendars.delete(calendar.id)


def sample_mails(now: datetime, settings: Settings) -> list[tuple[bytes, Classification]]:
    """Each sample as a raw message, newest first, with the class that it was written to have."""
    words, samples = _words(now, settings), _read("mail")
    # All within today, or "Thursday" could come to mean another week.
    gap = min(timedelta(minutes=17), (now - now.replace(hour=0, minute=0, second=0)) / len(samples))
    return [
        (_message(sample, number, now - number * gap, words, settings), sample["label"])
        for number, sample in enumerate(samples)
    ]


def _add_past(assistant: Assistant, now: datetime) -> None:
    context, settings = assistant.context, assistant.context.settings
    history, samples = history_table(context.storage), _read("past")
    if history.count(message_id=_message_id(samples[0]["id"])):
        return
    earlier = (now.date() - timedelta(days) for days in range(1, 40))
    days, past = [day for day in earlier if day.weekday() in settings.working_days], list[PastMail]()
    for number, sample in enumerate(samples):
        sent = datetime.combine(days[sample["ago"] - 1], time(10, number), settings.zone)
        email = read_message(_message(sample, sample["id"], sent, _words(now, settings, sent), settings))
        past.append(PastMail(**dict(email), vector=pack(mail_vector(email, context.embed))))
    note_imported(context, [Mail(**dict(mail), origin="sample", received_at=now) for mail in past])
    history.put_all(past)


def _read(part: str) -> list[dict[str, Any]]:
    return tomllib.loads(Path(__file__).with_name("mails.toml").read_text("utf-8"))[part]


def _words(now: datetime, settings: Settings, sent: datetime | None = None) -> dict[str, str]:
    days = {f"day{number}": _spoken(day, sent or now) for number, day in _working_days(now, settings).items()}
    return {"name": settings.owner_name.split()[0], **days}


def _message_id(name: int | str) -> str:
    return f"<sample-{name}@steward.example>"


def _message(
    sample: dict[str, Any], number: int | str, sent: datetime, words: dict[str, str], settings: Settings
) -> bytes:
    message, subject = EmailMessage(), Template(sample["subject"]).substitute(words)
    headers = {"From": sample.get("from", settings.owner), "To": sample.get("to", settings.owner), "Subject": subject}
    headers |= {"Date": sent, "Message-ID": _message_id(number), **sample.get("headers", {})}
    headers |= {"In-Reply-To": _message_id(sample["answers"])} if "answers" in sample else {}
    for name, value in (headers | ({"Cc": settings.owner} if sample.get("copied") else {})).items():
        message[name] = value
    message.set_content(Template(sample["text"]).substitute(words))
    if name := sample.get("attachment"):
        message.add_attachment("A sample attachment.", filename=name)
    if event := sample.get("invitation"):
        start = datetime.combine(_working_days(sent, settings)[event["day"]], event["start"], settings.zone)
        uid, guests = f"sample-{number}@steward.example", [settings.owner_address]
        ics = invitation_ics(uid, sample["from"], guests, event["title"], start, event["minutes"], "", sent)
        message.add_alternative(ics.decode(), subtype="calendar", params={"method": "REQUEST"})
    return bytes(message)


def _calendar(now: datetime, settings: Settings) -> bytes:
    calendar, days = icalendar.Calendar(version="2.0", prodid=SAMPLE_CALENDAR), _working_days(now, settings)
    for number, (title, day, clock, minutes) in enumerate(EVENTS):
        start = datetime.combine(days[day], clock, settings.zone)
        event = icalendar.Event.new(uid=f"sample-event-{number}", summary=title, start=start, stamp=start)
        event.add("duration", timedelta(minutes=minutes))
        event.add("rrule", {"freq": "weekly", "count": 6})
        calendar.add_component(event)
    start = datetime.combine(now.date(), settings.day_end, settings.zone)  # where it takes no slot from a meeting
    call = {"summary": "Service agreement", "location": "Call with Tomas", "end": start + timedelta(minutes=30)}
    calendar.add_component(icalendar.Event.new(uid="sample-event-today", start=start, stamp=start, **call))
    return calendar.to_ical()


def _working_days(now: datetime, settings: Settings) -> dict[int, date]:
    coming = (now.date() + timedelta(days) for days in range(1, 40))
    return dict(zip(range(1, 6), (day for day in coming if day.weekday() in settings.working_days), strict=False))


def _spoken(day: date, now: datetime) -> str:
    return f"{day:%A}" if (day - now.date()).days < 7 else day_in_words(day)
