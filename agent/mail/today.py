"""The owner's day at a glance, for the Today page and `steward today`. Gathering it needs no engine."""

from collections import Counter
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import count, takewhile
from typing import TYPE_CHECKING, NamedTuple

from agent.errors import StewardError
from agent.mail.follow_ups.items import FollowUp, local_day, open_items
from agent.mail.follow_ups.tracking import tidy
from agent.mail.history import history_table
from agent.mail.message import Mail
from agent.mail.urgency import Need, most_urgent_first
from agent.scheduling.ical import Event
from agent.storage.records import PAGE
from agent.text import counted

if TYPE_CHECKING:
    from agent.context import Context

HEADINGS = {"due": "Due", "promised": "You promised", "waiting": "No answer yet"}
INVITATIONS_SEARCHED = 200
SENDERS_NAMED = 3


class Appointment(NamedTuple):
    event: Event
    mail_id: str  # of a mail in its thread, or empty


@dataclass
class Today:
    day: date
    needs: list[Need]
    follow_ups: list[FollowUp]
    ignored: str
    meetings: list[Appointment] = field(default_factory=list)
    calendar_error: str = ""
    failed: int = 0  # mails that Steward could not finish

    @property
    def failures(self) -> str:
        mails = counted(self.failed, "mail")
        return f"{mails} could not be finished, and may need you too. Retry in the Inbox." if self.failed else ""

    def of_kind(self, kind: str) -> list[FollowUp]:
        return [item for item in self.follow_ups if item.kind == kind]


def gather(context: "Context") -> Today:
    """A calendar that cannot be read does not hide the rest."""
    tidy(context)
    today = Today(local_day(context), most_urgent_first(context), open_items(context), _ignored(context))
    today.failed = context.mails.count(status="failed")
    start = datetime.combine(today.day, time(), context.settings.zone)
    try:
        events = context.agenda.events(start, start + timedelta(1))
    except StewardError as error:
        today.calendar_error = str(error)
    else:
        today.meetings = [Appointment(event, _mail_behind(context, event)) for event in events if event.state != "held"]
    return today


def due_words(due: date, today: date) -> str:
    if due < today:
        return f"Was due {day_words(due, today)}"
    return f"Due {day_words(due, today)}"


def day_words(day: date, today: date) -> str:
    near = {-1: "yesterday", 0: "today", 1: "tomorrow"}.get((day - today).days)
    return near or f"{day:%a} {day.day} {day:%b}" + (f" {day.year}" if abs((day - today).days) > 180 else "")


def hours_of(event: Event, context: "Context") -> str:
    start, end = (moment.astimezone(context.settings.zone) for moment in (event.start, event.end))
    return "All day" if end - start >= timedelta(1) else f"{start:%H:%M}–{end:%H:%M}"


def _mail_behind(context: "Context", event: Event) -> str:
    """The mail that Steward booked the meeting from, its invitation, or else the latest mail with its title."""
    if event.uid and (sent := context.outbox.table.get(event.uid.partition("@")[0])):
        return sent.mail_id
    for mail in context.mails.latest(INVITATIONS_SEARCHED, kind="invitation") if event.uid else []:
        if f"UID:{event.uid}" in mail.calendar.replace("\r", "").replace("\n ", "").split("\n") and not mail.warnings:
            return mail.id
    subjects = [event.title, f"Re: {event.title}", f"RE: {event.title}"] if event.title else []
    named = context.mails.latest(1, subject=subjects) or history_table(context.storage).latest(1, subject=subjects)
    return named[0].id if named else ""


def _ignored(context: "Context") -> str:
    since, mails = context.now() - timedelta(1), list[Mail]()
    for skip in count(0, PAGE):
        page = context.mails.latest(PAGE, skip, classification="ignore")
        mails += takewhile(lambda mail: mail.received_at > since, page)
        if len(mails) < skip + PAGE:
            break
    senders = Counter(mail.sender_name[:40] for mail in mails if mail.sender not in context.settings.own_addresses)
    if not senders:
        return "No mail was ignored in the last 24 hours."
    total, others = senders.total(), len(senders) - SENDERS_NAMED
    names = ", ".join(name for name, _ in senders.most_common(SENDERS_NAMED)) + f" and {others:,} more" * (others > 0)
    return f"{total:,} {'mail was' if total == 1 else 'mails were'} ignored in the last 24 hours, from {names}."
