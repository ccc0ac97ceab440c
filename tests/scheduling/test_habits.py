"""A habit fills in what the sender left open, a stated rule overrides them, and a confirmation follows its meeting."""

from datetime import timedelta

import pytest

from agent import InputError
from agent.mail.learning.lessons import undo
from agent.mail.learning.wording import proposal_for
from agent.meetings import bookings
from agent.memory.preferences import FROM_AN_INVITATION, Origin
from agent.memory.rules import Rule
from tests.support.mail import ACCEPT, edit, raw_mail

WORKSHOP = raw_mail("Workshop", "Hi Noor,\n\nCan we meet on Thursday at 10am for 90 minutes?\n\nInes")


def teach(assistant, summary, lesson="", **rules):
    for name, value in rules.items():
        proposal = proposal_for(Rule(name=name, value=value), "")
        assistant.context.preferences.learn(proposal, Origin(summary=summary, lesson_id=lesson))


def test_a_habit_never_overrides_what_was_asked(assistant):
    teach(assistant, FROM_AN_INVITATION, minutes="20", earliest="12:00", avoid_day="Thursday")
    [mail] = assistant.receive(WORKSHOP)
    assert (mail.approval.args["start"][:16], mail.approval.args["duration_minutes"]) == ("2031-03-06T10:00", 90)
    [mail] = assistant.receive(raw_mail("Chat", "Hi Noor,\n\nCan we meet on Friday at 2pm?\n\nInes"))
    assert mail.approval.args["duration_minutes"] == 20


@pytest.mark.parametrize("rule", [{"minutes": "20"}, {"earliest": "12:00"}])
def test_a_stated_rule_does_and_the_card_names_it(assistant, rule):
    teach(assistant, FROM_AN_INVITATION, **rule)
    teach(assistant, "You added it", **rule)
    [mail] = assistant.receive(WORKSHOP)
    assert mail.approval.args.get("duration_minutes") != 90
    assert mail.approval.details["rules"] == [it.text for it in assistant.preferences() if it.rule]


def test_a_preference_goes_only_when_both_of_two_equal_lessons_are_undone(assistant):
    lessons = []
    for day in ("Thursday", "Friday"):
        [mail] = assistant.receive(raw_mail(day, f"Hi Noor,\n\nCan we meet on {day} at 10am for an hour?\n\nInes"))
        assistant.decide(mail.approval.id, edit(duration_minutes=20))
        assistant.wait()
        lessons.append(mail.approval.id)
    for lesson, left in zip(lessons, (["20"], []), strict=True):
        undo(assistant.context, lesson)
        assert [it.rule.value for it in assistant.preferences() if it.rule] == left


@pytest.mark.parametrize("change", ["cancelled", "moved"])
def test_a_confirmation_cannot_go_once_its_meeting_has_changed(assistant, change):
    assistant.decide(assistant.receive(WORKSHOP)[0].approval.id, ACCEPT)
    [confirmation], [meeting] = assistant.pending(), bookings.coming_meetings(assistant.context)
    if change == "moved":
        bookings.move(assistant.context, meeting, meeting.event.start + timedelta(days=1))
    else:
        bookings.cancel(assistant.context, meeting)
    for answer in (ACCEPT, edit(content=confirmation.args["content"] + "!")):
        with pytest.raises(InputError, match=f"has since been {change}"):
            assistant.decide(confirmation.id, answer)
    assistant.decide(confirmation.id, edit(content="Hi Ines,\n\nPlans changed: see the calendar.\n\nNoor"))
    assert len(assistant.sent()) == 3
