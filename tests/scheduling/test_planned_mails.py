"""Whole mails from mails.txt, each read and then planned against a calendar. The file explains its format."""

import re
from datetime import date, datetime, time, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from agent.mail.message import Mail
from agent.mail.reading.mime import read_message
from agent.mail.triage.excerpts import mail_vector
from agent.memory.rules import MeetingHabits
from agent.models.embedder import pack
from agent.scheduling.requests import days_from
from agent.scheduling.slots import SlotFinder
from tests.support.mail import raw_mail

ROBIN = "Robin Vale <robin@tern.example>"
ZONES = {
    **{"NY": "America/New_York", "CHI": "America/Chicago", "DEN": "America/Denver", "LA": "America/Los_Angeles"},
    **{"LON": "Europe/London", "BER": "Europe/Berlin", "IN": "Asia/Kolkata", "SG": "Asia/Singapore"},
    **{"TOK": "Asia/Tokyo", "SYD": "Australia/Sydney"},
}
CASES = re.split(r"^# ", Path(__file__).with_name("mails.txt").read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]


def day_named(words, sent):
    month, _, day = words.rpartition("/")
    month = int(month or sent.month)
    return date(sent.year + (month < sent.month), month, int(day))


def moment(day, clock, zone):
    return datetime.combine(day, time(*map(int, clock.split(":"))), zone)


def spans(words, sent, zone, length):
    for days, *hours in (part.split() for part in words.split(",") if part.strip()):
        ends = [day_named(day, sent) for day in days.split("..")]
        for day in days_from(ends[0], ends[-1]):
            for start, _, end in (some.partition("-") for some in hours or ["9-17"]):
                yield moment(day, start, zone), moment(day, end, zone) if end else moment(day, start, zone) + length


@pytest.fixture(scope="module")
def mails():
    return [case.strip().split("\n") for case in CASES]


def test_an_invitation_is_never_for_a_time_that_the_sender_did_not_mean(mails, make_assistant):
    assistants, right, wrong = {}, 0, []
    for heading, text in mails:
        places, sent, minutes, meant, busy, subject = (cell.strip() for cell in heading.split("|"))
        owner, _, sender = places.partition("<")
        zone, length = ZoneInfo(ZONES[owner]), timedelta(minutes=int(minutes))
        sent = datetime.fromisoformat(f"2027-{sent}").replace(tzinfo=ZoneInfo(ZONES[sender or owner]))
        meant, busy = (list(spans(words, sent, zone, length)) for words in (meant, busy))
        if owner not in assistants:
            assistants[owner] = make_assistant(owner=ROBIN, timezone=zone.key)
        context = assistants[owner].context
        email = read_message(
            raw_mail(subject, text.replace("\\n", "\n"), To=ROBIN, Date=sent, Message_ID="<a@b.example>")
        )
        mail = Mail(**dict(email), received_at=sent, vector=pack(mail_vector(email, context.embed)))

        request = context.engine.read_mail(context, mail).meeting
        plan = (
            request and SlotFinder(request, MeetingHabits(), context.settings, sent, lambda *_, busy=busy: busy).plan()
        )

        if plan and plan.slot:
            fits = plan.minutes == int(minutes) and any(start <= plan.slot <= end - length for start, end in meant)
            right, wrong = right + fits, wrong + [text] * (not fits)
    assert wrong == []
    assert right >= 80
