from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agent.engines.builtin.times.requests import find_meeting_request, find_times, revise
from agent.engines.builtin.times.scanner import MAX_CHARACTERS
from agent.memory.rules import MeetingHabits
from agent.scheduling.agenda import Event
from agent.settings import WEEKDAYS
from tests.scheduling.calendars import BERLIN, NOW, agenda

ZONES = {"ET": "America/New_York", "London time": "Europe/London", "IST": "Asia/Kolkata", "AEST": "Australia/Sydney"}
VOCABULARY = """Monday Fri Tuesdays tomorrow next last this week month weekend the of end early March Feb 31 30th 0 00
3 12 24 99 2:30 9.15 3pm 13am noon half past an hour minutes at on or and to from between before after by until not
but except in move then that day back ET my your time UTC+5 4/5 2027-02-30 1.1.2099 - , . ? : ( ) morning dinner
later push same following scratch mean afterwards quarter twenty ninth I we but could İ ² ٣"""
moments = st.datetimes(datetime(2024, 1, 1), datetime(2032, 1, 1), timezones=st.just(BERLIN))  # noqa: DTZ001
jumbles = st.lists(st.sampled_from([*VOCABULARY.split(), "\n"]), max_size=14).map(" ".join)


@given(
    moments,
    st.integers(1, 200),
    st.integers(8 * 4, 20 * 4),
    st.sampled_from(["%B %d", "%d %b %Y", "%A, %B %d", "%a %d %B", "%Y-%m-%d", "%d.%m.%Y"]),
    st.sampled_from(["%H:%M", "%I:%M %p", "%I.%M%p"]),
    st.sampled_from(["on {day} at {clock} {zone}", "at {clock} {zone} on {day}", "{day}, {clock} ({zone})"]),
    st.sampled_from(list(ZONES)),
)
def test_a_written_time_is_read_back(sent, days, quarters, day_format, clock_format, order, zone):
    meant = datetime.combine(sent.date() + timedelta(days), datetime.min.time(), ZoneInfo(ZONES[zone]))
    meant += timedelta(minutes=15 * quarters)
    when = order.format(day=meant.strftime(day_format), clock=meant.strftime(clock_format), zone=zone)
    request = find_meeting_request("", f"Could we meet {when}?", sent, BERLIN)
    assert [window.start.astimezone(UTC) for window in request.windows] == [meant.astimezone(UTC)]


@given(moments, st.sampled_from(WEEKDAYS))
def test_a_weekday_is_the_first_one_to_come(sent, name):
    [window] = find_times(name, sent, BERLIN).windows
    assert WEEKDAYS[window.start.weekday()] == name
    assert 1 <= (window.start.date() - sent.date()).days <= 7


@settings(max_examples=400)
@given(jumbles | st.text(), jumbles, moments, st.lists(st.tuples(st.integers(0, 300), st.integers(1, 9)), max_size=5))
def test_whatever_is_written_a_plan_is_free_and_ahead(text, feedback, now, taken):
    mine = agenda(now)
    for number, (hours, length) in enumerate(taken):
        start = now + timedelta(hours=hours)
        mine.book(str(number), Event(start=start, end=start + timedelta(hours=length)))
    request = find_meeting_request(feedback, f"Could we meet {text}", now, BERLIN) or find_times(text, now, BERLIN)
    for version in (request, revise(request, feedback, now, BERLIN)):
        plan = mine.plan(version, MeetingHabits())
        assert not (plan.slot and (plan.offers or version.doubt))
        for start in [plan.slot] if plan.slot else plan.offers:
            assert start >= now
            assert not mine.conflicts(start, start + timedelta(minutes=plan.minutes))
            assert version.meal or version.owner_chose or (start.weekday() < 5 and 9 <= start.hour < 17)


@pytest.mark.parametrize(
    "filler", ["1", "1 ", "a", " ", "\n", "can we ", "Monday, ", "at A ", "move ", "1-", "thanks\n"]
)
def test_a_huge_text_is_read_only_up_to_the_limit(filler):
    request = find_meeting_request("", f"Could we meet? {filler * 1_000_000} Friday?", NOW, BERLIN)
    assert not request.windows


def test_the_limit_is_exact():
    text = "Could we meet on Friday".rjust(MAX_CHARACTERS)
    assert find_meeting_request("", text, NOW, BERLIN).windows
    assert not find_meeting_request("", f" {text}", NOW, BERLIN).windows
