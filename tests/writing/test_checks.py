"""Each check objects to its own fault, and to nothing that is sound."""

import pytest

from agent.mail.writing.checks import MAX_DRAFT, check_draft
from agent.mail.writing.draft import Draft
from tests.support.mail import ACCEPT, MEETING, raw_mail, respond

INES = "ines@quarry.example"
OFFER = raw_mail(
    "Gravel",
    "Could you review the quote of 4,200 EUR at https://quarry.example/quote by Friday? It is marked [draft].",
    Cc='"Ito, Ken" <ken@quarry.example>',
)


def objections(assistant, content, to=INES):
    case = assistant.runner.case(assistant.runner.mail(assistant.pending()[0].mail_id))
    return {check.name: check.objection for check in check_draft(Draft(to, content, case)) if not check.passed}


@pytest.mark.parametrize(
    ("check", "faulty", "words", "sound"),
    [
        ("No placeholder is left", "Best,\n[Your name]", "[Your name]", "I saw that it says [draft]."),
        ("No placeholder is left", "Bis {Datum}!", "{Datum}", "Bis Freitag!"),
        ("Links have a source", "See https://pay.example/now.", "pay.example", "I opened quarry.example/quote."),
        ("Weekdays and dates agree", "By Friday 6 March.", "has no “Friday 6 March”", "By Friday 7 March."),
        ("Weekdays and dates agree", "By 30 February.", "has no “30 February”", "By 28 March."),
        ("Figures have a source", "I can pay 3,900 EUR.", "3,900", "4200 EUR is fine."),
        ("No missing attachment", "I've attached my notes.", "there is none", "Thanks for the attached quote."),
    ],
)
def test_a_check_objects_to_its_fault_alone(assistant, check, faulty, words, sound):
    assistant.receive(OFFER)
    [(name, objection)] = objections(assistant, faulty).items()
    assert (name, words in objection) == (check, True)
    assert objections(assistant, sound) == {}


def test_a_recipient_who_was_not_on_the_thread_is_named(assistant):
    assistant.receive(OFFER)
    assert objections(assistant, "Thanks.", "Ines <INES@quarry.example>; ken@quarry.example") == {}
    found = objections(assistant, "Thanks.", f"{INES}, eve@other.example")
    assert found == {"Recipients were on the thread": "eve@other.example was not on the thread."}


def test_a_phrase_that_the_owner_avoids_is_named(assistant):
    assistant.receive(OFFER)
    assistant.decide(assistant.pending()[0].id, respond('Never say "circle back"'))
    assert objections(assistant, "I will circle back.") == {"No phrase that you avoid": "Do not say “circle back”."}
    assert objections(assistant, "The circle backfired.") == {}


def test_a_time_must_be_the_booked_one(assistant):
    assistant.receive(MEETING)
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    assert objections(assistant, "Donnerstag von 9:00 bis 09:45 passt.") == {}
    found = objections(assistant, "Donnerstag um 15:00 passt.")
    assert found == {"Times match the calendar": "The calendar has 09:00, but the draft gives 15:00."}


def test_an_oversized_draft_does_not_pass(assistant):
    assistant.receive(OFFER)
    assert list(objections(assistant, "x" * (MAX_DRAFT + 1))) == ["Length"]
