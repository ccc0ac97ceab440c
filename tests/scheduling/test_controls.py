"""Times that the owner clicks, and Keep, Move and Cancel, through the API."""

from datetime import timedelta

import pytest

from agent import InputError
from tests.support.mail import ACCEPT, NOW, raw_mail, reading, respond, step

VAGUE = raw_mail("Kiln", "Hi Noor,\n\nCould we meet towards the end of next week about the kiln?\n\nInes")
SATURDAY_EVENING, MONDAY, TUESDAY = (
    "2031-03-08T20:00:00+00:00",
    "2031-03-10T10:00:00+00:00",
    "2031-03-11T14:30:00+00:00",
)


def click(assistant, **control):
    assistant.decide(assistant.pending()[-1].id, respond(control))
    return assistant.pending()[-1]


def booked(assistant, when="Thursday 13 March at 2pm"):
    assistant.receive(raw_mail("Kiln", f"Could we meet on {when} for an hour?"))
    for _ in range(2):
        assistant.decide(assistant.pending()[0].id, ACCEPT)


def in_thread(assistant, text):
    later = {"In_Reply_To": "<kiln@quarry.example>", "Date": NOW + timedelta(minutes=1)}
    return assistant.receive(raw_mail("Re: Kiln", text, **later))[0].approval


def test_one_click_invites_even_on_a_saturday_evening(assistant):
    assistant.receive(VAGUE)
    card = click(assistant, times=[SATURDAY_EVENING], minutes=45)
    assert (card.action, card.args["start"], card.args["duration_minutes"]) == (
        "schedule_meeting",
        SATURDAY_EVENING,
        45,
    )
    assistant.decide(card.id, ACCEPT)
    assert "Saturday 8 March at 8:00 pm UTC works for me" in assistant.pending()[0].args["content"]


def test_several_clicks_offer_exactly_those_times_with_what_was_typed(assistant):
    assistant.receive(VAGUE)
    click(assistant, times=[TUESDAY], text="Bring the glaze samples.")
    content = click(assistant, times=[TUESDAY, MONDAY]).args["content"]
    assert [line for line in content.splitlines() if line.startswith("- ")] == [
        "- Monday 10 March at 10:00 am UTC",
        "- Tuesday 11 March at 2:30 pm UTC",
    ]
    assert "Bring the glaze samples." in content
    assert not assistant.context.agenda.bookings("held")


def test_words_are_the_reply_and_get_no_times(assistant):
    assistant.receive(VAGUE)
    assistant.decide(assistant.pending()[0].id, respond("Monday at 10 is out, I am abroad."))
    assert assistant.pending()[0].args["content"] == "Hi Ines,\n\nMonday at 10 is out, I am abroad.\n\nBest,\nNoor"


def test_a_time_that_is_taken_is_said_to_be_and_no_others_are_offered(assistant):
    booked(assistant)
    [mail] = assistant.receive(raw_mail("Van", "Could we meet on 13 March at 2pm?", "Ken <ken@else.example>"))
    assert (mail.approval.action, "is taken" in mail.approval.details["notice"]) == ("Question", True)


@pytest.mark.parametrize(
    ("control", "message"),
    [
        ({"times": ["2031-03-03T10:00:00+00:00"]}, "has passed"),
        ({"times": ["2031-03-13T14:30:00+00:00"]}, "is taken"),
        ({"times": ["2031-03-13T10:00:00"]}, "times"),
        ({"meeting": "cancel"}, "No booked meeting"),
        ({"time": []}, "time"),
    ],
)
def test_a_click_that_cannot_be_followed_is_refused_and_the_card_stays(assistant, control, message):
    booked(assistant)
    [mail] = assistant.receive(raw_mail("Van", "When could we meet?", "Ken <ken@else.example>"))
    with pytest.raises(InputError, match=message):
        click(assistant, **control)
    assert assistant.pending() == [mail.approval]


@pytest.mark.parametrize("text", ["Thanks, see you there.", "The dog ate my homework.", "Hmm. What about the lid?"])
def test_any_mail_in_the_thread_can_move_or_cancel_the_meeting(assistant, text):
    booked(assistant)
    assert in_thread(assistant, text).details["week"]["booked"]["title"] == "Kiln"
    assert click(assistant, meeting="cancel").action == "cancel_meeting"
    assert click(assistant, meeting="keep").action in ("Question", "write_email")
    move = click(assistant, times=[MONDAY])
    assert (bool(move.args["replaces"]), move.args["duration_minutes"]) == (True, 60)
    assistant.decide(move.id, ACCEPT)
    assert [it.event.start.isoformat() for it in assistant.context.agenda.bookings("booked")] == [MONDAY]


def test_calling_it_off_offers_no_new_times(assistant):
    booked(assistant)
    assert in_thread(assistant, "Shall we just call the whole thing off?").action == "cancel_meeting"


def test_a_weekday_before_the_meetings_week_is_left_to_the_owner(assistant):
    booked(assistant)
    card = in_thread(assistant, "Could we move it to Friday at 2pm?")
    assert (card.action, card.details["week"]["day"]) == ("Question", "2031-03-13")


def test_a_model_only_words_what_was_clicked(model_assistant, model_server):
    model_server.script("MailReading", reading(quotes=["meet"]))
    model_server.script(
        "NextStep",
        step("Question", content="When?"),
        step("schedule_meeting", subject="Kiln"),
        step("write_email", content="Any of these?\n{times}"),
    )
    model_assistant.receive(VAGUE)
    assert click(model_assistant, times=[SATURDAY_EVENING]).args["start"] == SATURDAY_EVENING
    assert click(model_assistant, times=[MONDAY, TUESDAY]).args["content"].count("\n- ") == 2
