import pytest

from agent.engines.builtin import BuiltinEngine
from agent.scheduling.requests import MeetingRequest
from tests.support.mail import MEETING, raw_mail, respond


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
