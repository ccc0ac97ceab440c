"""Which mail of a thread waits for the answer, and what that answer must cover."""

from datetime import timedelta

import pytest

from agent.views.approvals import ApprovalsView
from tests.support.mail import ACCEPT, MEETING, NOW, QUESTION, REVIEW, raw_mail, step
from tests.support.model_server import Raw

DAY = timedelta(days=1)


def follow_up(to, text="Forgot to say, our office has moved to Bristol.", subject="Re: More", **headers):
    return raw_mail(subject, text, In_Reply_To=f"<{to}@quarry.example>", **{"Date": NOW + DAY / 24, **headers})


@pytest.mark.parametrize("order", [1, -1])
def test_follow_ups_keep_the_earlier_question_open(assistant, order):
    for raw in [QUESTION, follow_up("staging")][::order]:
        assistant.receive(raw)
    [last] = assistant.receive(follow_up("re-more", "Also, parking is free.", "Re: Parking"))
    [question] = assistant.pending()
    assert (question.mail_id, last.classification) == (last.id, "respond")
    assert "Which region does the staging cluster run in?" in question.args["content"]


def test_a_follow_up_keeps_the_day_that_the_earlier_mail_meant(assistant):
    assistant.receive(raw_mail("Roadmap", "Could we meet tomorrow at 3pm to go over the roadmap?"))
    assistant.receive(follow_up("roadmap", Date=NOW + DAY))
    assert [approval.args["start"] for approval in assistant.pending()] == ["2031-03-05T15:00:00+00:00"]


def test_a_follow_up_brings_no_second_invitation(assistant):
    assistant.decide(assistant.receive(MEETING)[0].approval.id, ACCEPT)
    assistant.receive(follow_up("roadmap"))
    [approval] = assistant.pending()
    assert approval.action != "schedule_meeting"


def test_a_model_is_told_what_is_still_unanswered(model_assistant, model_server):
    asks = {
        "classification": "respond",
        "reason": "It asks.",
        "asks": [{"quote": "Which region?", "needs_owner": True}],
    }
    news = {"classification": "notify", "reason": "It is news."}
    model_server.script("MailReading", lambda prompt: news if "Bristol" in prompt else asks)
    model_server.script("NextStep", lambda prompt: step("Question", content=prompt[-1900:]))
    model_assistant.receive(QUESTION)
    [mail] = model_assistant.receive(follow_up("staging"))
    [question] = model_assistant.pending()
    assert question.mail_id == mail.id
    assert all(words in question.args["content"] for words in ("has no answer yet", "Which region?", "Bristol"))


def test_someone_elses_message_leaves_the_senders_draft_waiting(assistant):
    [first] = assistant.receive(REVIEW)
    [second] = assistant.receive(follow_up("contract-draft", author="Bo Lind <bo@mill.example>"))
    assert [approval.mail_id for approval in assistant.pending()] == [first.id, second.id]


@pytest.mark.parametrize("order", [1, -1])
def test_a_reply_is_newer_than_its_mail_whatever_the_dates(assistant, order):
    first = raw_mail("Plan", "Could you review the plan?", References="<root@quarry.example>", Date=NOW + DAY)
    reply = follow_up("plan", "Could you review the budget too?", References="<root@quarry.example>")
    for raw in [first, reply][::order]:
        assistant.receive(raw)
    assert [assistant.runner.mail(approval.mail_id).subject for approval in assistant.pending()] == ["Re: More"]


def test_redrafting_stops_when_the_model_server_is_down(model_assistant, model_server):
    model_server.script("MailReading", {"classification": "respond", "reason": "It asks."})
    model_server.script("NextStep", step("Question", content="What should I say?"))
    ids = [model_assistant.receive(raw_mail(f"Plan {number}", "Your view?"))[0].id for number in range(8)]
    model_server.script("NextStep", Raw(status=401))
    ApprovalsView(model_assistant).redraft(*ids)
    assert [model_assistant.runner.mail(id).status for id in (ids[0], ids[-1])] == ["failed", "waiting"]
