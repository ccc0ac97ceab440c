from datetime import timedelta

import pytest

from agent.engines.builtin import BuiltinEngine
from agent.scheduling.requests import MeetingRequest
from tests.support.mail import MEETING, NOW, raw_mail, respond


class Unsure(BuiltinEngine):
    def read_mail(self, context, mail):
        request = MeetingRequest(zone="UTC", doubt="It is not clear that it asks to meet you.")
        return super().read_mail(context, mail).model_copy(update={"meeting": request})


def test_words_that_name_no_time_are_the_reply_to_a_mail_that_may_not_ask_to_meet(make_assistant):
    assistant = make_assistant(parts={"engine": Unsure()})
    [mail] = assistant.receive(raw_mail("Days off", "Could I take a week off in April?"))
    assert "may want to meet" in mail.approval.args["content"]
    assistant.decide(mail.approval.id, respond("go ahead and enjoy the trip"))
    content = assistant.pending()[0].args["content"]
    assert "enjoy the trip" in content
    assert "free" not in content


@pytest.mark.parametrize(("words", "is_offered"), [("no, I am abroad for the whole month", False), ("yes", True)])
def test_a_refusal_of_a_notification_offers_no_times(assistant, words, is_offered):
    [mail] = assistant.receive(raw_mail("Roadmap", "Could we find a time to meet about the roadmap?"))
    assistant.correct(mail.id, "notify")
    assistant.decide(assistant.pending()[0].id, respond(words))
    assert ("\n- " in assistant.pending()[0].args["content"]) == is_offered


def test_mail_to_one_person_is_the_owners_before_they_have_set_their_name(make_assistant):
    [mail] = make_assistant(owner="Alex Morgan <alex@lanternworks.example>").receive(MEETING)
    assert mail.approval.action == "schedule_meeting"


def test_a_mail_that_seems_to_rule_out_its_own_time_gets_a_question(assistant):
    text = "Could we meet on Tuesday 11 March at 10am? The kiln is not ready until 28 March, so bring nothing."
    [mail] = assistant.receive(raw_mail("Glazes", text))
    assert mail.approval.action == "Question"
    assert mail.approval.choices[0].label == "Tuesday 11 March, 10:00"


@pytest.mark.parametrize("words", ["wed 2.30", "Wednesday 2:30pm", "wednesday at 14.30"])
def test_a_weekday_in_feedback_is_in_the_week_that_was_asked_for(assistant, words):
    [mail] = assistant.receive(raw_mail("Glazes", "Could we meet in the week of 24 March?"))
    assistant.decide(mail.approval.id, respond(words))
    assert assistant.pending()[0].args["start"] == "2031-03-26T14:30:00+00:00"


def test_a_time_that_was_no_meeting_leads_to_a_reply_in_the_words_already_typed(assistant):
    [mail] = assistant.receive(raw_mail("Lift", "Shall we collect you on Thursday at 2pm?"))
    assert mail.approval.action == "schedule_meeting"
    assistant.decide(mail.approval.id, respond("collect me from the yard, Thursday at 3"))
    [invitation] = assistant.pending()
    assert invitation.details["not_applied"] == "collect me from the yard"

    assistant.decide(invitation.id, respond(invitation.choices[0].text))
    [question] = assistant.pending()
    assistant.decide(question.id, respond(question.choices[-1].text))
    assert assistant.pending()[0].args["content"].splitlines()[2] == "Collect me from the yard, Thursday at 3."
    assert assistant.context.agenda.bookings("held") == []


def test_old_mail_that_only_named_a_time_gets_a_question_and_not_free_times(assistant):
    [mail] = assistant.receive(raw_mail("Lift", "Shall we collect you on Thursday at 2pm?", Date=NOW - timedelta(14)))
    assert mail.approval.action == "Question"
    assert "has passed" in mail.approval.args["content"]
