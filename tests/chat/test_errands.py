from datetime import date, timedelta

import pytest

from agent.scheduling.agenda import Event
from agent.storage.records import EVERYTHING
from tests.chat.replies import reading
from tests.support.mail import ACCEPT, IGNORE, NOW, OWNER, edit, raw_mail, respond
from tests.support.past_mail import INES, with_past_mail

FRIDAY = {"first_day": "2031-03-07"}


def waiting(assistant):
    [approval] = assistant.pending()
    return approval


def decide(assistant, answer):
    assistant.decide(waiting(assistant).id, answer)
    assistant.wait()


@pytest.mark.parametrize(
    "order, subject, says",
    [
        ("Write to Ines about invoice 77", "Invoice 77", "I'm writing about invoice 77."),
        ("please email ines saying I live in Oslo now", "I live in Oslo now", "I live in Oslo now."),
        ("Could you tell Ines Duarte that I'll be late", "I'll be late", "I'll be late."),
        ("Send Ines a note about the proofs and ask her to call me", "The proofs", "Could you call me?"),
        ("ask ines@quarry.example for the logo", "Could you send me the logo?", "Could you send me the logo?"),
    ],
)
def test_a_new_mail_is_an_ordinary_approval(assistant, order, subject, says):
    held = with_past_mail(assistant).preferences()
    assert "ines@quarry.example" in assistant.chat(order)
    args = waiting(assistant).args
    assert (args["subject"], assistant.sent(), assistant.preferences()) == (subject, [], held)
    assert says in args["content"] and "Ines," in args["content"] and not waiting(assistant).objections
    decide(assistant, ACCEPT)
    [message] = assistant.sent()
    assert (message["Subject"], message["In-Reply-To"], message["References"]) == (subject, None, None)
    assert message["To"].addresses[0].addr_spec == "ines@quarry.example" and not assistant.pending()


def test_feedback_and_edits_revise_it_and_teach_about_the_recipient(assistant):
    with_past_mail(assistant).chat("Write to Pilar about the keys")
    decide(assistant, respond("Say that I will collect them tomorrow"))
    content = waiting(assistant).args["content"]
    assert "about the keys. I will collect them tomorrow." in content
    decide(assistant, edit(content=content.replace("Hi Pilar,", "Hola Pilar,"), subject="Keys"))
    assert assistant.sent()[0]["Subject"] == "Keys"
    assert [it.scope for it in assistant.preferences() if "Hola" in it.text] == ["pilar@lettings.example"]


def test_an_unknown_or_shared_name_is_asked_about(assistant):
    with_past_mail(assistant).import_history(raw_mail("Hello", "Hello.", "Ines Berg <berg@north.example>"))
    answer = assistant.chat("Write to Ines about lunch")
    assert "berg@north.example" in answer and "ines@quarry.example" in answer and not assistant.pending()
    assistant.chat("Ines Berg")
    assert "no address for “Zed”" in assistant.chat("Tell Zed that it is done")
    assistant.chat("It's zed@else.example")
    assert [it.args["to"] for it in assistant.pending()] == ["berg@north.example", "zed@else.example"]


def test_a_meeting_is_booked_and_can_be_moved_first(assistant):
    with_past_mail(assistant)
    monday = NOW + timedelta(6)
    assistant.context.agenda.book("taken", Event.lasting(monday, 60, title="Dentist"))
    assert "Friday 7 March" in assistant.chat("Book 45 minutes with Ines and Pilar on Friday to discuss the lease")
    args = waiting(assistant).args
    assert (args["subject"], args["duration_minutes"], len(args["attendees"])) == ("The lease", 45, 2)
    decide(assistant, respond("Monday at 10am"))
    assert "not free" in waiting(assistant).args["content"]
    decide(assistant, respond("Monday at 3pm"))
    assert waiting(assistant).args["start"] == "2031-03-10T15:00:00+00:00"
    decide(assistant, edit(duration_minutes=60))
    [message] = assistant.sent()
    assert (message["Subject"], message["In-Reply-To"], assistant.pending()) == ("Invitation: The lease", None, [])
    assert "15:00–16:00" in assistant.chat("When am I meeting Pilar?")


def test_a_meeting_with_no_day_asks_for_one(assistant):
    assert "When shall it be?" in with_past_mail(assistant).chat("Set up a call with Jörg")
    assert "Saturday 8 March at 11:00" in assistant.chat("Saturday at 11am")


@pytest.mark.parametrize(
    "order", ["Write to Ines about the walrus", "Book an hour with Ines on Friday about the walrus"]
)
def test_an_errand_is_no_mail_and_ignoring_it_teaches_nothing(assistant, order):
    held = with_past_mail(assistant).preferences()
    assistant.chat(order)
    assert assistant.search('"walrus"') == [] and "walrus" not in assistant.chat("What needs me?")
    decide(assistant, IGNORE)
    assert (assistant.preferences(), assistant.pending(), assistant.sent()) == (held, [], [])
    assert assistant.context.agenda.events(NOW, NOW + timedelta(9)) == []


@pytest.mark.parametrize(
    "said",
    [
        ["Write to Ines about the walrus"],
        ["Book an hour with Ines on Friday about the walrus"],
        ["Book an hour with Zed about the walrus", "zed@else.example", "On Friday"],
    ],
)
def test_forget_removes_the_errand_s_copy(assistant, said):
    with_past_mail(assistant)
    for text in said:
        assistant.chat(text)
    assert waiting(assistant)
    assistant.forget(assistant.recent(9)[0].id)
    storage = assistant.context.storage
    kept = [*storage.store.search(("steward",), limit=EVERYTHING), *storage.saver.list(None)]
    assert "walrus" not in repr(kept).lower() and not assistant.pending()


def test_forget_leaves_what_was_sent(assistant):
    with_past_mail(assistant).chat("Write to Ines about the walrus")
    decide(assistant, ACCEPT)
    assistant.forget(assistant.recent(9)[0].id)
    assert [mail.text for mail in assistant.context.mails.all()] == ["[forgotten]"]
    assert [mail.origin for mail in assistant.search("walrus")] == ["sent"]


def test_a_model_writes_revises_and_books(model_assistant, model_server):
    assistant = with_past_mail(model_assistant)
    model_server.script(
        "ChatReading",
        reading("write_email", "the quote stands", people=["Ines"]),
        reading("schedule_meeting", "Ofen", people=["Müller"], minutes=20, start="14:00", **FRIDAY),
        reading("write_email", "hello", people=["guess@else.example"]),
    )
    model_server.script("NewMail", *({"subject": "Angebot", "content": text} for text in ("Es bleibt dabei.", "Ja.")))
    model_server.script("FeedbackReading", {})
    assistant.chat("Schreib Ines, dass das Angebot gilt")
    decide(assistant, respond("Kürzer"))
    assert all(words in model_server.prompts("NewMail")[1] for words in ("Es bleibt dabei.", "Kürzer", "Schreib Ines"))
    decide(assistant, ACCEPT)
    assert (assistant.sent()[0]["Subject"], assistant.sent()[0].get_content().strip()) == ("Angebot", "Ja.")
    assistant.chat("Termin mit Müller, Freitag um 14 Uhr")
    args = waiting(assistant).args
    assert (args["attendees"], args["start"]) == (["jm@ofenbau.example"], "2031-03-07T14:00:00+00:00")
    assert "no address" in assistant.chat("Write to my cousin") and len(assistant.pending()) == 1


@pytest.mark.parametrize(
    "order, due",
    [
        ("Remind me on Monday to pay Tunde", date(2031, 3, 10)),
        ("can you remind me to pay Tunde tomorrow?", date(2031, 3, 5)),
        ("remind me to pay Tunde", None),
    ],
)
def test_a_reminder_is_set_listed_and_forgotten(assistant, order, due):
    assistant.chat(order)
    [item] = assistant.follow_ups()
    assert (item.kind, item.what[:9], item.due) == ("due", "Pay Tunde", due)
    assert "Pay Tunde" in assistant.chat("What is due?")
    assistant.forget(assistant.recent(9)[0].id)
    assert assistant.follow_ups() == [] and "Tunde" not in str(assistant.recent(9))


def test_says_who_has_not_replied(assistant):
    assert "not waiting" in assistant.chat("Who hasn't replied to me?")
    assistant.receive(raw_mail("Logo", "Hi Ines,\n\nCould you send me the logo?\n\nNoor", OWNER, To=INES))
    assert "Ines Duarte: “Could you send me the logo?”" in assistant.chat("Who hasn't replied to me?")
    assert "logo" not in assistant.chat("What did I promise?")


def test_a_model_sets_a_reminder_but_none_in_the_past(model_assistant, model_server):
    days = ("2031-03-01", "2031-03-07")
    model_server.script("ChatReading", *(reading("set_reminder", "Miete zahlen", first_day=day) for day in days))
    assert "has passed" in model_assistant.chat("Erinnere mich am Ersten an die Miete")
    model_assistant.chat("Dann am Freitag")
    assert [(it.what, it.due) for it in model_assistant.follow_ups()] == [("Miete zahlen", date(2031, 3, 7))]
