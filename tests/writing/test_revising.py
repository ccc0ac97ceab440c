"""Feedback on a proposal, and the owner's hand edits that it starts from."""

from datetime import timedelta

import pytest

from agent.errors import InputError
from agent.scheduling.agenda import Event
from tests.support.mail import ACCEPT, NOW, edit, reading, step
from tests.writing.conftest import Owner

REVIEW = "Could you review the plan by Friday?"
MEETING = "Could we meet on Thursday at 2pm to go over the roadmap?"
PROMISE = "Thanks, I'll review it and send you my comments by Friday."
BY_HAND = "Hi Ines,\n\nI read it on the train. The fee is £200, or £2000 a year.\n\nBest,\nNoor"


def test_no_thanks_turns_an_invitation_into_regrets(owner):
    assert owner.gets(MEETING).says("No thanks").body == "I'm afraid I can't make this meeting."


@pytest.mark.parametrize(
    "words", ["translate it into Dutch", "dont repeat her words", "tell her no, it costs too much"]
)
def test_feedback_that_was_not_applied_is_named_and_nothing_is_checked_or_learned(owner, words):
    assert owner.gets(REVIEW).says(words).body == PROMISE
    assert (owner.card.details["not_applied"], owner.card.details["checks"], owner.learned) == (words, [], [])


@pytest.mark.parametrize(
    ("words", "old", "new"),
    [
        ("shorter", "", ""),
        ("sign off with Cheers", "Best,", "Cheers,"),
    ],
)
def test_hand_edits_are_what_is_revised(owner, words, old, new):
    owner.gets(REVIEW).says(words, content=BY_HAND, subject="Plan", to="ken@quarry.example")
    assert owner.card.args | {"content": BY_HAND.replace(old, new), "subject": "Plan"} == owner.card.args
    assert owner.says('Always end with "Take care"').card.args["to"] == "ken@quarry.example"
    assert owner.body == BY_HAND.replace(old, new).split("\n\n")[1] + " Take care."


def test_a_new_style_rewords_stewards_sentences_and_leaves_the_owners(owner):
    edited = owner.gets(REVIEW).card.args["content"].replace("Friday.", "Friday. Ken has a copy too.")
    assert owner.says("shorter", content=edited).body == "I'll review it by Friday. Ken has a copy too."


def test_edits_to_an_invitation_outlast_feedback(owner):
    edits = {"subject": "Kiln", "attendees": ["ken@quarry.example"], "location": "Yard"}
    owner.gets(MEETING).says("Make it 20 minutes", **edits, start="2031-03-07T11:00:00+00:00")
    assert owner.card.args == {**edits, "start": "2031-03-07T11:00:00+00:00", "duration_minutes": 20}
    owner.says("make it 3pm")
    assert owner.card.args == {
        **edits,
        "start": "2031-03-07T15:00:00+00:00",
        "duration_minutes": 20,
    }


def test_a_model_is_shown_the_edited_draft(model_assistant, model_server):
    model_server.script("MailReading", reading())
    model_server.script("NextStep", *[step("write_email", content="I'll read it.")] * 2)
    model_server.script("FeedbackReading", {})
    Owner(model_assistant).gets(REVIEW).says("warmer", content=BY_HAND)
    assert "on the train" in str(model_server.requests[-1])


def test_shorter_less_formal_and_a_closing_statement(owner):
    before = owner.gets(MEETING).answers(ACCEPT).body
    owner.says("Shorter and less formal. Include a closing statement about looking forward to the meeting!")
    assert owner.body == "Thursday 6 March at 2:00 pm UTC works. I'm looking forward to the meeting!"
    assert len(owner.body) < len(before)
    assert owner.card.args["content"].startswith("Hey Ines,")


def test_an_offered_time_that_has_been_taken_cannot_be_sent(owner):
    first = NOW + timedelta(days=1)
    times = [first.isoformat(), (first + timedelta(days=1)).isoformat()]
    draft = owner.gets("When could we meet to discuss hiring?").says({"times": times}).card.args["content"]
    owner.assistant.context.agenda.book("other", Event(start=first, end=first + timedelta(hours=1), title="Dentist"))
    with pytest.raises(InputError, match="now taken by “Dentist”"):
        owner.answers(ACCEPT)
    taken = next(line for line in draft.splitlines() if line.startswith("- "))
    owner.answers(edit(content=draft.replace(f"{taken}\n", "")))
    assert len(owner.assistant.sent()) == 1
