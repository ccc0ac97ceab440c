"""An invitation or offered times answer the questions about when to meet, and no others."""

import pytest

from agent.engines.builtin.replies.arranging import besides_the_meeting
from tests.writing.briefs import OFFERS, THURSDAY, brief

REQUESTS = [
    "Could I ring you on Thursday at 2 about the kiln?",
    "Final walkthrough on Thursday at 2?",
    "I can do Thursday at 2 or Friday at 11. Which is better for a planning call?",
    "I have pencilled in Thursday at 2 for us. Please tell me whether this is convenient.",
    "I'm free on Thursday after lunch. Can we go through the stock count then?",
    "Are you free for dinner on Thursday? Say 7.30?",
    "Thursday at 2 works for the call. Can you send the invite?",
]
OTHER_MATTERS = [
    "Who signs the order?",
    "Can we use your projector?",
    "Can I take Monday off?",
    "Can we ship on Monday?",
    "Could you send me the figures by Wednesday?",
    "Which logo do you prefer?",
]


def left(text, **times):
    return [ask.text for ask in besides_the_meeting(brief(text, **times))]


@pytest.mark.parametrize("text", REQUESTS)
def test_a_time_settles_the_request_however_it_is_worded(text):
    assert left(text, booked=THURSDAY) == left(text, offers=OFFERS) == []


@pytest.mark.parametrize("other", OTHER_MATTERS)
@pytest.mark.parametrize("text", REQUESTS)
def test_other_questions_stay_open(text, other):
    assert left(f"{text} {other}", booked=THURSDAY) == [other]


def test_a_bare_question_is_about_the_sentence_before_it():
    text = "Can we meet on Thursday at 2? I have drawn two logos. Which do you prefer?"
    assert left(text, booked=THURSDAY) == ["Which do you prefer?"]


def test_only_a_place_settles_where_to_meet():
    text = "Can we talk on Thursday at 2? Where shall we meet?"
    assert left(text, booked=THURSDAY) == []
    assert left(text, booked=THURSDAY.model_copy(update={"location": ""})) == ["Where shall we meet?"]
