from datetime import date, timedelta

import pytest

from agent import InputError, ServiceError
from agent.follow_ups.items import add_reminder, dismiss, snooze
from agent.follow_ups.nudges import needs_nudge
from agent.follow_ups.tracking import message_table
from agent.views.today import FollowUpsView
from tests.support.mail import ACCEPT, IGNORE, OWNER, edit, step
from tests.support.model_server import Raw
from tests.support.servers import free_port

ASK = "Hi Ines,\n\nThe drilling starts soon. Could you send me the soil survey?\n\nNoor"
REVIEW = "Hi Noor,\n\nCould you review the lease by Friday?\n\nInes"
FRIDAY = date(2031, 3, 7)
LONG_REPORT = "The north face was dry. The clay lay deeper than on the old maps, and the rock below was sound.\n\n" * 55


def test_a_request_is_tracked_in_its_own_words_until_it_is_answered(week):
    sent = week.write(ASK)
    [item] = week.assistant.follow_ups()
    assert (item.kind, item.mail_id, item.who, item.due) == ("waiting", sent.id, "Ines Duarte", None)
    assert item.what == "Could you send me the soil survey?"
    week.receive("Here is the survey. The clay is deeper than we thought.", after=sent)
    assert week.assistant.follow_ups() == []


@pytest.mark.parametrize(
    "text", ["Thanks, that is all I needed.", "The site is ready. Let me know if you have any questions.", ""]
)
def test_mail_that_asks_and_promises_nothing_opens_nothing(week, text):
    week.write(text)
    assert week.assistant.follow_ups() == []


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Ich bin bis Montag nicht im Büro.", {"Auto_Submitted": "auto-replied"}),
        ("Grazie per il messaggio.", {"Subject": "Automatic reply: Survey"}),
        ("I am out of the office until 17 March. For anything urgent, please ring the site manager.", {}),
        ("Thanks Noor. I'll look for it and get back to you tomorrow.", {}),
        ("Delivery has failed.", {"author": "mailer-daemon@quarry.example", "X_Failed_Recipients": "a@b.example"}),
        ("Here it is.", {"author": "Ines Duarte <ines@quarrry.example>"}),
    ],
    ids=["marked", "subject", "unmarked", "holding", "bounce", "impostor"],
)
def test_only_a_real_answer_closes_an_item(week, text, more):
    sent = week.write(ASK)
    week.receive(text, after=sent, **more)
    assert len(week.open("waiting")) == 1


@pytest.mark.parametrize("text", ["Yes, of course. I'll post it today.", "No, we never made one."])
def test_a_short_answer_is_an_answer(week, text):
    week.receive(text, after=week.write(ASK))
    assert week.open("waiting") == []


def test_an_answer_without_references_counts_only_from_a_recipient(week):
    week.write(ASK)
    week.receive("The survey is in the site hut.", "Bo Lund <bo@elsewhere.example>", "RE: Survey")
    week.receive("The lorry is blue.", subject="Re: Lorry")
    assert len(week.open("waiting")) == 1
    week.receive("The survey is in the site hut.", subject="RE: Survey")
    assert week.open("waiting") == []


def test_an_earlier_mail_of_the_thread_is_no_answer(week):
    week.write(ASK, after=week.receive("The drill has come.", after=week.write("The drill is on its way.")))
    assert len(week.open("waiting")) == 1


def test_imported_mail_may_come_in_any_order_and_old_mail_opens_nothing(week):
    old = week.letter(ASK, OWNER, "Old", To="bo@quarry.example", Date=week.now - timedelta(45))
    answered = week.letter(ASK, OWNER, "Maps", To="ines@quarry.example", Message_ID="<maps@week.example>")
    answer = week.letter("Here it is.", subject="Re: Maps", In_Reply_To="<maps@week.example>")
    unanswered = week.letter(ASK, OWNER, To="cy@quarry.example")
    for raw in (answer, unanswered, answered, old):
        week.assistant.import_history(raw)
    [item] = week.assistant.follow_ups()
    assert item.who == "cy@quarry.example"
    dismiss(week.context, item.id)
    week.assistant.import_history(unanswered)
    assert week.assistant.follow_ups() == []


def test_a_deadline_becomes_a_promise_and_ends_with_its_delivery(week):
    mail = week.receive(REVIEW)
    assert [(item.kind, item.due) for item in week.assistant.follow_ups()] == [("due", FRIDAY)]
    week.assistant.decide(mail.approval.id, edit(content="Hi Ines,\n\nI'll send you my comments.\n\nNoor"))
    [item] = week.assistant.follow_ups()
    assert (item.kind, item.mail_id, item.what, item.due) == ("promised", mail.id, "I'll send you my comments.", FRIDAY)
    week.write("Lovely weather today.", after=mail)
    assert week.open("promised") == [item]
    week.write("Here are my comments on the lease.", after=mail)
    assert week.assistant.follow_ups() == []


def test_a_new_promise_replaces_the_old_one(week):
    first = week.write("I'll send the plans tomorrow.")
    week.write("Sorry for the delay. I will send them on Friday.", after=first)
    assert [item.due for item in week.open("promised")] == [FRIDAY]


@pytest.mark.parametrize(
    ("text", "due"),
    [
        ("Please send me the totals by 20 March.", date(2031, 3, 20)),
        ("The site is down. Can you look into it today?", date(2031, 3, 4)),
        ("Your parking permit expires on 2 April.", date(2031, 4, 2)),
        ("Could you send me the notes from Monday by Thursday?", date(2031, 3, 6)),
        ("Please return the form before the end of the month.", date(2031, 3, 31)),
        ("Did you enjoy the concert on Sunday?", None),
        ("Your parcel will arrive by Thursday.", None),
    ],
)
def test_only_a_day_by_which_the_owner_must_act_is_due(week, text, due):
    week.receive(text)
    assert [item.due for item in week.open("due")] == [due] * bool(due)


def test_a_request_and_a_promise_at_the_end_of_long_sent_mail_are_tracked(week):
    week.write(f"{LONG_REPORT}I will send you the core samples on Friday. Could you book the lab?")
    assert {(item.kind, item.what, item.due) for item in week.assistant.follow_ups()} == {
        ("promised", "I will send you the core samples on Friday.", FRIDAY),
        ("waiting", "Could you book the lab?", None),
    }


@pytest.mark.parametrize("after", ["", LONG_REPORT], ids=["end", "middle"])
def test_a_deadline_deep_in_long_received_mail_is_tracked(week, after):
    week.receive(f"{LONG_REPORT}Please sign the permit by Friday.\n\n{after}")
    assert [(item.what, item.due) for item in week.open("due")] == [("Please sign the permit by Friday.", FRIDAY)]


def test_the_model_reads_long_sent_mail_to_its_end(make_week, model_server):
    week, promise = make_week(base_url=model_server.url), "Ich zahle am Freitag."
    week.write(LONG_REPORT * 2 + promise)
    first, second = ([{"number": number} for number in range(1, count + 1)] for count in (6, 2))
    second[-1]["promises"] = [{"quote": promise, "due": "2031-03-07"}]
    model_server.script("SentMessages", {"messages": first}, {"messages": second})
    assert [(item.what, item.due) for item in week.assistant.follow_ups()] == [(promise, FRIDAY)]
    assert promise in model_server.prompts("SentMessages")[1]


def test_a_deadline_goes_when_it_is_long_past_or_its_mail_is_ignored(week):
    week.assistant.correct(week.receive(REVIEW).id, "ignore", just_once=True)
    kept = week.receive(REVIEW, subject="Lease")
    reminder = add_reminder(week.context, "Pay Leo", FRIDAY)
    week.wait(10)
    assert {item.mail_id for item in week.open("due")} == {kept.id, ""}
    week.wait(40)
    assert (week.assistant.follow_ups(), len(message_table(week.context))) == ([reminder], 0)


def test_a_reply_that_the_server_refused_has_promised_nothing(make_week):
    week = make_week(delivery="send", smtp_host="127.0.0.1", smtp_port=free_port(), mail_password="x")
    week.assistant.decide(week.receive(REVIEW).approval.id, edit(content="I'll send you my comments."))
    assert [item.kind for item in week.assistant.follow_ups()] == ["due"]


def test_snooze_dismiss_and_reminders_outlast_a_restart(make_week, tmp_path):
    week = make_week(workspace=tmp_path / "workspace")
    week.write(ASK)
    first, second = (add_reminder(week.context, what, FRIDAY) for what in ("Pay Leo", "Order gravel"))
    snooze(week.context, week.open("waiting")[0].id, FRIDAY)
    dismiss(week.context, second.id)
    for mistake in (lambda: dismiss(week.context, second.id), lambda: snooze(week.context, first.id, week.now.date())):
        with pytest.raises(InputError):
            mistake()
    with pytest.raises(InputError, match="what to remind"):
        add_reminder(week.context, " ", FRIDAY)
    week = make_week(workspace=tmp_path / "workspace")
    assert week.assistant.follow_ups() == [first]
    week.wait(3)
    assert [item.kind for item in week.assistant.follow_ups()] == ["due", "waiting"]


@pytest.mark.parametrize(
    ("text", "settings", "days"), [(ASK, {}, 3), (ASK, {"nudge_days": 4}, 6), ("Please send it by 14 March.", {}, 13)]
)
def test_a_nudge_is_offered_after_working_days_or_the_day_given(make_week, text, settings, days):
    week = make_week(**settings)
    week.write(text)
    [item] = week.open("waiting")
    week.wait(days - 1)
    assert not needs_nudge(week.context, item)
    week.wait(1)
    assert needs_nudge(week.context, item)


def test_a_nudge_waits_for_approval_in_its_thread_and_restarts_the_wait(week):
    sent = week.write(ASK)
    [item] = week.open("waiting")
    week.wait(3)
    week.assistant.decide(FollowUpsView(week.assistant).nudge(item.id).approval.id, IGNORE)
    approval = FollowUpsView(week.assistant).nudge(item.id).approval
    assert FollowUpsView(week.assistant).nudge(item.id).approval == approval
    assert (week.assistant.sent(), approval.objections) == ([], [])
    week.assistant.decide(approval.id, ACCEPT)
    [nudge] = week.assistant.sent()
    assert (nudge["Subject"], nudge["References"]) == ("Re: Survey", sent.message_id)
    assert "ines@quarry.example" in nudge["To"]
    assert nudge.get_content().startswith("Hi Ines,")
    assert item.what in nudge.get_content()
    [same] = week.assistant.follow_ups()
    assert (same.id, needs_nudge(week.context, same)) == (item.id, False)
    week.receive("Here it is.", subject="Re: Survey", In_Reply_To=nudge["Message-ID"])
    assert week.assistant.follow_ups() == []


def test_an_answer_withdraws_a_waiting_nudge(week):
    sent = week.write(ASK)
    errand = FollowUpsView(week.assistant).nudge(week.open("waiting")[0].id)
    answer = week.receive("Here is the survey.", after=sent)
    assert errand.id not in [approval.mail_id for approval in week.assistant.pending()]
    assert answer.takes_over == []


def test_the_model_reads_sent_mail_on_demand_in_one_call(make_week, model_server):
    week, ask, promise = make_week(base_url=model_server.url), "Schickst du mir den Plan?", "Ich zahle am Freitag."
    model_server.script("MailReading", {"classification": "respond", "reason": "It asks.", "deadline": "2031-03-07"})
    model_server.script("NextStep", step("write_email", content=promise))
    sent = week.write(ask, subject="Plan")
    week.assistant.decide(week.receive("Zahlst du bis Freitag?", subject="Miete").approval.id, ACCEPT)
    assert len(model_server.requests) == 2

    read = [
        {"number": 1, "asks": [{"quote": ask}, {"quote": "Words that are not there"}]},
        {"number": 2, "promises": [{"quote": promise, "due": "2031-03-07"}]},
    ]
    model_server.script("SentMessages", Raw("No.", status=400), {"messages": read})
    with pytest.raises(ServiceError):
        week.assistant.follow_ups()
    assert [(item.what, item.due) for item in week.assistant.follow_ups()] == [(promise, FRIDAY), (ask, None)]

    model_server.script("MailReading", {"classification": "notify", "reason": "Later.", "is_holding_reply": True})
    week.receive("Ich melde mich nächste Woche.", after=sent)
    model_server.script("Nudge", {"content": "Hallo Ines, denkst du an den Plan?"})
    assert "denkst du" in FollowUpsView(week.assistant).nudge(week.open("waiting")[0].id).approval.args["content"]
    assert len(model_server.prompts("SentMessages")) == 2
