"""Whole mails from mails.txt, each read and then planned against a calendar. The file explains its format."""

import re
from datetime import date, datetime, time, timedelta, timezone
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from agent.engines.builtin.times.requests import find_meeting_request
from agent.mail.reading.mime import read_message
from agent.memory.rules import MeetingHabits
from agent.scheduling.requests import days_from
from agent.scheduling.slots import SlotFinder
from agent.settings import Settings
from tests.scheduling.test_phrases import MISREAD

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


def marked(case):
    name = case.partition("\n")[0].rpartition("| ")[2]
    return pytest.param(case, id=name, marks=[MISREAD] * case.startswith("!"))


@pytest.mark.parametrize("case", [marked(case) for case in CASES])
def test_a_mail_is_given_a_slot_that_its_sender_meant(case):
    heading, text = case.lstrip("?!").strip().split("\n")
    places, sent, minutes, meant, busy, subject = (cell.strip() for cell in heading.split("|"))
    owner, _, sender = places.partition("<")
    zone, length = ZoneInfo(ZONES[owner]), timedelta(minutes=int(minutes))
    sent = datetime.fromisoformat(f"2027-{sent}").replace(tzinfo=ZoneInfo(ZONES[sender or owner]))
    sent = sent.astimezone(timezone(sent.utcoffset()))  # a mail's Date has only an offset
    meant, busy = (list(spans(words, sent, zone, length)) for words in (meant, busy))
    headers = "From: sam@tern.example\nContent-Type: text/plain; charset=utf-8\n\n"
    mail = read_message((headers + text.replace("\\n", "\n")).encode())

    request = find_meeting_request(subject, mail.new_text, sent, zone)
    plan = request and SlotFinder(request, MeetingHabits(), Settings(timezone=zone.key), sent, lambda *_: busy).plan()

    if case.startswith("?"):
        assert request.doubt
    elif meant:
        assert plan.slot
        assert plan.minutes == int(minutes)
        assert any(start <= plan.slot <= end - length for start, end in meant)
    else:
        assert not (plan and plan.slot)
