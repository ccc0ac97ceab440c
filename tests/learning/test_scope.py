"""Whom a lesson is for, what sent mail teaches, and what Undo puts back."""

import pytest

from agent.errors import InputError
from agent.mail.archive.history import history_table
from agent.mail.learning.lessons import change_scope, scopes_of, undo
from agent.mail.learning.sent_mail import own_replies
from agent.mail.triage.corrections import mails_to_move
from agent.meetings.lessons import shortened
from agent.memory.rules import Style
from agent.runtime.moves import move_too, undo_lesson
from agent.views.preferences import enforced_rule
from tests.support.mail import ACCEPT, OWNER, REVIEW, raw_mail

INES, KEN, STRANGER = "ines@quarry.example", "ken@quarry.example", "pat@elsewhere.example"
DRAFT = "Hi,\n\nI'll send it over.\n\nBest,\nNoor"


def close_with(room, closing, *people):
    for person in people:
        room.mails.update("mail", author=person)
        final = {"content": DRAFT.replace("Best", closing)}
        decision = room.teach("write_email", "edit", proposed={"content": DRAFT}, final=final)
    return decision


def closings(context, *people):
    return [(context.preferences.typed(Style, person).sign_off or "").partition(",")[0] for person in people]


def test_style_widens_from_a_person_to_their_organisation_and_then_to_everyone(room):
    people = (INES, "mia@quarry.example", STRANGER)
    close_with(room, "Cheers", INES)
    assert closings(room, *people) == ["Cheers", "", ""]
    second = close_with(room, "Cheers", KEN)
    assert (closings(room, *people), scopes_of(room, second.id)) == (["Cheers", "Cheers", ""], {"@quarry.example"})
    third = close_with(room, "Cheers", "ola@mill.example")
    assert closings(room, *people) == ["Cheers"] * 3
    undo(room, third.id)
    assert closings(room, *people) == ["Cheers", "Cheers", ""]


def test_people_at_a_free_mail_provider_are_no_organisation(room):
    close_with(room, "Love", "mum@gmail.com", "dad@gmail.com", "gran@yahoo.co.uk")
    assert closings(room, "mum@gmail.com", "landlord@gmail.com", STRANGER) == ["Love", "", ""]


def test_feedback_is_for_everyone_only_on_always(room):
    room.tell("sign off with Warmly")
    assert closings(room, INES, STRANGER) == ["Warmly", ""]
    room.tell("always sign off with Cheers")
    assert closings(room, INES, STRANGER) == ["Cheers", "Cheers"]


def test_the_owner_can_change_the_scope_and_still_undo(room):
    before, lesson = room.snapshot(), close_with(room, "Cheers", INES)
    for scope, count in (("", 3), ("@quarry.example", 2), (INES, 1)):
        change_scope(room, lesson.id, scope)
        assert closings(room, INES, KEN, STRANGER).count("Cheers") == count
    with pytest.raises(InputError, match="no longer"):
        change_scope(room, lesson.id, STRANGER)
    undo(room, lesson.id)
    assert room.snapshot() == before


def test_a_phrase_goes_only_into_the_kind_of_reply_that_taught_it(room):
    room.teach("schedule_meeting", "accept")
    final = {"content": DRAFT.replace("over.", "over. I look forward to it.")}
    room.teach("write_email", "edit", proposed={"content": DRAFT}, final=final)
    phrases = [room.preferences.typed(Style, INES, reply=kind).add_phrase for kind in ("confirmation", "note")]
    assert phrases == [["I look forward to it."], []]


def test_style_is_called_enforced_only_where_code_applies_it(room, model_room):
    close_with(room, "Cheers", INES)
    room.tell('never say "circle back"')
    learned = room.preferences.current()[-2:]
    assert [bool(enforced_rule(room, it)) for it in learned] == [True, True]
    assert [bool(enforced_rule(model_room, it)) for it in learned] == [False, True]


@pytest.mark.parametrize(
    ("title", "short"),
    [("Site visit, then lunch nearby", "Site visit"), ("Meeting to discuss the spring budget", "Meeting to discuss")],
)
def test_a_title_is_cut_at_a_break(title, short):
    assert shortened(title, 3) == short


def sent(middle, to="Ines Duarte <ines@quarry.example>", author=OWNER):
    return raw_mail(middle, f"Olá Ines,\n\n{middle}\n\nAbraço,\nNoor", author, To=to)


def test_past_mail_is_kept_once_and_never_sorted(assistant):
    mbox = b"".join(b"From x Tue Mar  4 10:00:00 2031\n" + raw + b"\n" for raw in (REVIEW, sent("Feito."), b"???\n"))
    first, second = assistant.import_history(mbox), assistant.import_history(mbox)
    assert (first.added, second.added, len(first.unreadable)) == (2, 0, 1)
    assert all(mail.vector for mail in history_table(assistant.context.storage).all())
    assert (assistant.pending(), assistant.context.mails.all()) == ([], [])


def test_past_mail_has_a_limit_without_a_workspace(make_assistant):
    assistant = make_assistant(max_mails=1)
    assistant.import_history(REVIEW)
    with pytest.raises(InputError, match="workspace"):
        assistant.import_history(sent("Feito."))


def test_only_the_owners_repeated_habit_is_learned_and_a_deleted_one_stays_deleted(assistant):
    preferences = assistant.context.preferences
    for raw in (sent("Feito."), sent("Um.", author=KEN), sent("Dois.", author=KEN)):
        assistant.import_history(raw)
    assert preferences.typed(Style, INES) == Style()
    assistant.import_history(sent("Segue em anexo."))
    assert preferences.typed(Style, INES) == Style(greeting="Olá {name},", sign_off="Abraço,\nNoor")
    latest = preferences.current()[-1]
    preferences.retire(latest.id, latest.history[0].origin.model_copy(update={"summary": "You deleted it"}))
    assistant.import_history(sent("Combinado."))
    assert preferences.typed(Style, INES).sign_off is None


def test_own_replies_are_short_and_to_the_person_before_their_colleagues(assistant):
    for raw in (sent("To Ken.", KEN), sent("To Pat.", STRANGER), raw_mail("Long", "word " * 200, OWNER, To=INES)):
        assistant.import_history(raw)
    [mail] = assistant.receive(REVIEW)
    approved = assistant.pending()[0].args["content"]
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    assert own_replies(assistant.context, mail, 5) == [approved, "Olá Ines,\n\n[…]\n\nAbraço,\nNoor"]


def test_undo_puts_back_every_mail_that_a_correction_moved(assistant):
    def build(number, author="ci@quarry.example"):
        return assistant.receive(raw_mail(f"Build {number} failed", "Two tests failed in the pipeline.", author))[0]

    context, first, _, _ = assistant.context, build(1), build(2), build(3, "ci@mill.example")
    assistant.correct(first.id, "ignore")
    assistant.wait()
    [lesson] = context.decisions.all()
    assert len(mails_to_move(assistant.preferences()[-1], context.mails.all())) == 1
    change_scope(context, lesson.id, "")
    move_too(assistant.runner, lesson.id, mails_to_move(assistant.preferences()[-1], context.mails.all()), "ignore")
    build(4)
    assert [mail.classification for mail in context.mails.all()] == ["ignore"] * 4
    undo_lesson(assistant.runner, lesson.id)
    assert [mail.classification for mail in context.mails.all()] == ["notify"] * 4
    assert len(assistant.pending()) == 4
