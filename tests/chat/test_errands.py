from datetime import date, timedelta

import pytest

from agent.chat.controls import Form
from agent.scheduling.agenda import Event
from agent.storage.records import EVERYTHING
from agent.views.memory import MemoryView
from tests.chat.replies import reading
from tests.support.mail import ACCEPT, IGNORE, NOW, OWNER, edit, raw_mail, respond
from tests.support.past_mail import INES, with_past_mail

WALRUS = "/mail Ines | The walrus | The walrus is back."
FRIDAY = {"first_day": "2031-03-07"}


def waiting(assistant):
    [approval] = assistant.pending()
    return approval


def decide(assistant, answer):
    assistant.decide(waiting(assistant).id, answer)
    assistant.wait()


def test_a_meeting_is_booked_and_can_be_moved_first(assistant):
    with_past_mail(assistant)
    monday = NOW + timedelta(6)
    assistant.context.agenda.book("taken", Event.lasting(monday, 60, title="Dentist"))
    assistant.chat("Book 45 minutes with Ines and Pilar on Friday to discuss the lease")
    assert "Friday 7 March" in assistant.chat("yes")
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


@pytest.mark.parametrize("order", [WALRUS, "/invite Ines | Friday | | 60 | The walrus"])
def test_an_errand_is_no_mail_and_ignoring_it_teaches_nothing(assistant, order):
    held = with_past_mail(assistant).preferences()
    assistant.chat(order)
    assert assistant.search('"walrus"') == [] and "walrus" not in assistant.chat("What needs me?")
    decide(assistant, IGNORE)
    assert (assistant.preferences(), assistant.pending(), assistant.sent()) == (held, [], [])
    assert assistant.context.agenda.events(NOW, NOW + timedelta(9)) == []


def test_forget_leaves_what_was_sent(assistant):
    with_past_mail(assistant).chat(WALRUS)
    decide(assistant, ACCEPT)
    MemoryView(assistant).forget(assistant.recent(9)[0].id)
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
        ("please remind me to pay Tunde tomorrow", date(2031, 3, 5)),
        ("remind me to pay Tunde", None),
    ],
)
def test_a_reminder_is_set_listed_and_forgotten(assistant, order, due):
    assistant.chat(order)
    assert assistant.follow_ups() == []
    assistant.chat("yes please")
    [item] = assistant.follow_ups()
    assert (item.kind, item.what[:9], item.due) == ("due", "Pay Tunde", due)
    assert "Pay Tunde" in assistant.chat("What is due?")
    MemoryView(assistant).forget(assistant.recent(9)[0].id)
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


@pytest.mark.parametrize(
    "order, values",
    [
        ("Write to Ines about invoice 77", {"to": "ines@quarry.example", "subject": "Invoice 77"}),
        ("Tell Ines a secret", {"to": "ines@quarry.example"}),
        ("email zed@else.example: The kiln is hot.", {"to": "zed@else.example", "text": "The kiln is hot."}),
        ("Write to Zed: what is urgent today?", {"to": "Zed", "text": "what is urgent today?"}),
        ("Please tell Zed that it is done", {"to": "Zed"}),
        ("Set up a call with Jörg", {"guests": "jm@ofenbau.example"}),
        ("Remind me next week to wax the shelves", {"what": "Wax the shelves"}),
    ],
)
def test_a_request_opens_a_form_with_only_what_is_sure(assistant, order, values):
    answer = with_past_mail(assistant).chat(order)
    form = Form.model_validate(assistant.recent(1)[0].details["form"])
    assert {name: value for name, value in form.values.items() if value} == values
    assert answer.endswith(form.command(placeholders=True)) and assistant.pending() == assistant.follow_ups() == []


def test_a_new_mail_goes_as_it_was_typed_and_only_once_approved(assistant):
    held = with_past_mail(assistant).preferences()
    assert "ines@quarry.example" in assistant.chat("/mail Ines | Oslo | I live in Oslo now | tell no one")
    assert "Ines,\n\nI live in Oslo now | tell no one\n\n" in waiting(assistant).args["content"]
    assert (assistant.sent(), assistant.preferences()) == ([], held)
    decide(assistant, ACCEPT)
    [message] = assistant.sent()
    assert (message["Subject"], message["In-Reply-To"], message["References"]) == ("Oslo", None, None)
    assert message["To"].addresses[0].addr_spec == "ines@quarry.example" and not assistant.pending()


def test_feedback_and_edits_revise_it_and_teach_about_the_recipient(assistant):
    with_past_mail(assistant).chat("/mail Pilar | The keys | I will collect them tomorrow.")
    decide(assistant, respond("more formal"))
    greeting, _, rest = waiting(assistant).args["content"].partition("\n")
    assert greeting.startswith("Dear") and "I will collect them tomorrow." in rest
    decide(assistant, edit(content=f"Hola Pilar,\n{rest}", subject="Keys"))
    assert assistant.sent()[0]["Subject"] == "Keys"
    assert [it.scope for it in assistant.preferences() if "Hola" in it.text] == ["pilar@lettings.example"]


@pytest.mark.parametrize(
    "command, says",
    [
        ("/mail Ines | Lunch | Hungry?", "berg@north.example"),
        ("/mail Zed | Done | It is done.", "no address for “Zed”"),
        ("/mail Pilar | <subject> | <text>", "Please fill in: subject, text."),
        ("/remind", "Please fill in: what."),
        ("/remind Pay Tunde | whenever", "which day “whenever”"),
        ("/remind Pay Tunde | 2020-01-01", "has passed"),
        ("/invite Pilar | Friday | teatime", "Write the time as 14:30"),
        ("/invite Pilar | Friday | 9:00 | 9000", "from 5 to 480 minutes"),
    ],
)
def test_a_form_that_cannot_be_carried_out_comes_back_with_what_was_typed(assistant, command, says):
    with_past_mail(assistant).import_history(raw_mail("Hello", "Hello.", "Ines Berg <berg@north.example>"))
    assert says in assistant.chat(command)
    assert Form.model_validate(assistant.recent(1)[0].details["form"]) == Form.from_command(command)
    assert assistant.pending() == assistant.follow_ups() == []


def test_a_request_to_reply_names_the_card_or_offers_a_new_mail(assistant):
    [mail] = with_past_mail(assistant).receive(raw_mail("Glaze", "Could you confirm it?", "Bram Ott <b@ott.example>"))
    assistant.receive(raw_mail("Proofs", "Could you check the proofs?"))
    assert "Bram Ott: Glaze" in assistant.chat("Reply to Bram")
    assert assistant.recent(1)[0].details["cards"] == [mail.id]
    assert "/mail pilar@lettings.example" in assistant.chat("Reply to Pilar")


@pytest.mark.parametrize("said", [[WALRUS], ["Book an hour with Ines on Friday about the walrus", "yes"]])
def test_forget_removes_the_errand_s_copy(assistant, said):
    with_past_mail(assistant)
    for text in said:
        assistant.chat(text)
    assert waiting(assistant)
    MemoryView(assistant).forget(assistant.recent(9)[0].id)
    storage = assistant.context.storage
    kept = [*storage.store.search(("steward",), limit=EVERYTHING), *storage.saver.list(None)]
    assert "walrus" not in repr(kept).lower() and not assistant.pending()
