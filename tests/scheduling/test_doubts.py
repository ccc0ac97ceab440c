"""What was not understood gives a doubt, and never an invitation."""

from datetime import timedelta, timezone

import pytest

from agent.engines.builtin.times.requests import find_meeting_request
from agent.memory.rules import MeetingHabits
from tests.scheduling.calendars import BERLIN, NOW, agenda, ics, march
from tests.scheduling.test_phrases import MISREAD


def planned(text, sent_at=NOW, busy=""):
    mine, request = agenda(NOW), find_meeting_request("Hello", text, sent_at, BERLIN)
    if busy:
        mine.add_busy(ics(busy))
    return request, mine.plan(request, MeetingHabits())


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Can we speak Friday at 2? That's 11 for you.", "a time"),
        ("Can we speak Friday at 2? Fifteen tops.", "a length"),
        ("Can we speak Friday at 2? Please set the hour aside.", "a length"),
        ("Can we speak Friday at 2? I am trying out 25-minute meetings.", "a length"),
        ("Can we meet Friday at 1? I've got the room until 3.", "mean together"),
        ("I'm in auditions Friday until 3, but free after that. Can we talk then?", "mean together"),
        ("I'll be in Leeds on Tuesday and Wednesday. Could we meet while I'm there?", "is the meeting's"),
        ("May I take the van on Monday at 11?", "nothing to do with you"),
        ("Can we talk at 4?", "no day"),
        ("Could we meet on Boxing Day at 11?", "no day"),
        ("Could we talk on Friday at 10? Never mind, it is solved.", "take back"),
        ("Can we meet next week? Monday is our stocktake.", "another day or time"),
        ("Can we connect on Friday in the second half?", "a limit"),
        ("Can we meet on Friday, once the samples are here?", "a limit"),
        pytest.param("You offered Monday at 10 or 2. The later one is better. Send an invite?", "a day", marks=MISREAD),
        ("Can we talk next week? Tuesday and Thursday are my in-office days.", "another day or time"),
        ("Can we chat on Friday? I'm heading north at noon.", "another day or time"),
        ("I'm at a conference Monday to Wednesday next week. Shall we meet on the Thursday?", "which week"),
        ("I'm in your building Friday for a 9 o'clock with Legal. Fancy a coffee at 11?", "which of its times"),
    ],
)
def test_words_that_may_limit_the_meeting_give_offers_and_a_reason(text, reason):
    request, plan = planned(text)
    assert reason in request.doubt
    assert plan.offers and not plan.slot


def test_a_place_is_a_doubt_only_if_the_senders_clock_differs():
    text = "Can we talk on Friday at 10:00 (harbour office)?"
    assert planned(text)[1].slot == march(5, 10)
    assert "time zone" in planned(text, NOW.astimezone(timezone(timedelta(hours=-4))))[0].doubt


def test_the_owners_zone_may_be_a_bare_offset():
    zone = timezone(timedelta(hours=1))
    assert find_meeting_request("Hello", "Can we talk on Friday at 10?", NOW, zone).windows[0].start == march(5, 10)


def test_today_comes_last_of_a_run_of_days():
    assert planned("Could we have a call before the end of the week?")[1].slot == march(4, 9)


def test_noon_is_not_taken_for_the_afternoon():
    busy = "DTSTART:20270308T130000 DTEND:20270308T170000"
    assert planned("Can we meet Monday or Tuesday afternoon?", busy=busy)[1].slot == march(9, 13)
    assert not planned("Can we meet Monday afternoon?", busy=busy)[1].slot
    assert planned("Can we meet Monday between 12 and 2?", busy=busy)[1].slot == march(8, 12)


@pytest.mark.parametrize(
    "text",
    [
        "Dad is in hospital. Can you call me when you get this?",
        "Please ring me as soon as you can.",
        "Could you cover my workshop on Thursday?",
        "Can you take my call with the printers on Friday at 3?",
        "Would you be able to stand in for me at the demo on Monday at 10?",
        "Could you check the notes from our call and send corrections by Thursday?",
        "Could you write up the meeting by Thursday?",
        "Can you book a room for the demo on Friday at 3?",
        "Would you order sandwiches for Tuesday's 1pm session by Monday?",
    ],
)
def test_urgent_calls_standing_in_and_work_around_a_meeting_are_not_requests_to_meet(text):
    assert find_meeting_request("Hello", text, NOW, BERLIN) is None
