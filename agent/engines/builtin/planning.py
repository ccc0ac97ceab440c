"""How the built-in engine reads a mail and chooses the next step."""

from typing import TYPE_CHECKING

from agent.engines import Ask, Reading
from agent.engines.builtin.meetings import meeting_step, requested_meeting
from agent.engines.builtin.replies.answers import question_about
from agent.engines.builtin.replies.arranging import open_asks
from agent.engines.builtin.replies.asks import ROUTINE, find_asks, is_english, is_urgent
from agent.engines.builtin.replies.composer import owner_answers, write_reply
from agent.engines.builtin.replies.timing import deadline_of
from agent.mail import meeting
from agent.mail.case import Case
from agent.mail.message import Choice, Mail
from agent.mail.tools.registry import CHOICES
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail

if TYPE_CHECKING:
    from agent.context import Context


def read_mail(context: "Context", mail: Mail) -> Reading:
    sent_at = mail.date or mail.received_at.astimezone(context.settings.zone)
    deadline = deadline_of(mail, sent_at)
    return Reading(
        classification=mail.classification or "respond",
        reason=mail.reason,
        is_urgent=is_urgent(mail),
        asks=[Ask(quote=ask.text, needs_owner=ask.kind not in ROUTINE) for ask in find_asks(mail)],
        deadline=deadline[1].date() if deadline else None,
        meeting=requested_meeting(context, mail),
    )


def next_step(case: Case) -> Tool:
    """The first tool that has something to propose. There is always a question or a reply."""
    own = {ScheduleMeeting: meeting_step, WriteEmail: _ask_or_reply}
    return next(call for tool in CHOICES if (call := own.get(tool, tool.suggest)(case)))


def _ask_or_reply(case: Case) -> Tool:
    """A decision is the owner's, so they are asked before anything is written."""
    asks = open_asks(case)
    has_times = meeting.booked(case) or meeting.offers(case) or meeting.is_declined(case)
    has_spoken = any(step.understood.say or step.tool == WriteEmail.name for step in case.steps)
    if owner_answers(case) or has_spoken or (has_times and not asks) or not is_english(case.mail):
        return write_reply(case)
    question = question_about(asks, case.mail)
    # Words that made no sense as a change to an invitation may have been meant for the reply.
    earlier = [step.feedback for step in case.steps if step.understood.not_understood]
    choices = [*question.choices, *(Choice(label=f"As you wrote: {it[:200]}", text=it) for it in earlier[-1:])]
    return question.model_copy(update={"choices": choices})
