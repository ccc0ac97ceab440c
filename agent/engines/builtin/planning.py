"""How the built-in engine reads a mail and chooses the next step."""

from typing import TYPE_CHECKING

from agent.engines import Ask, Reading
from agent.engines.builtin.meetings import meeting_step, requested_meeting
from agent.engines.builtin.replies.arranging import besides_the_meeting
from agent.engines.builtin.replies.asks import find_asks, question_for_owner
from agent.engines.builtin.replies.brief import brief_of
from agent.engines.builtin.replies.composer import compose_reply
from agent.mail.case import Case
from agent.mail.message import Mail
from agent.mail.tools.owner import Question
from agent.mail.tools.registry import CHOICES
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail

if TYPE_CHECKING:
    from agent.context import Context


def read_mail(context: "Context", mail: Mail) -> Reading:
    asks, sent_at = find_asks(mail), mail.date or mail.received_at.astimezone(context.settings.zone)
    return Reading(
        classification=mail.classification or "respond",
        reason=mail.reason,
        is_urgent=asks.is_urgent,
        asks=[Ask(quote=ask.text, needs_owner=ask.kind == "fact") for ask in asks.questions],
        meeting=requested_meeting(mail, sent_at, context.settings),
    )


def next_step(case: Case) -> Tool:
    """The first tool that has something to propose. There is always a reply."""
    own = {ScheduleMeeting: meeting_step, Question: _question, WriteEmail: _reply}
    return next(call for tool in CHOICES if (call := own.get(tool, tool.suggest)(case)))


def _question(case: Case) -> Tool | None:
    if any(step.feedback for step in case.steps):
        return None
    asks = find_asks(case.mail)
    if not (asks.questions or asks.reports_problem or asks.news or asks.materials or case.steps):
        return Question(content="I can't tell what this mail needs from you. What should I answer?")
    question = question_for_owner(case.mail, besides_the_meeting(brief_of(case)))
    return Question(content=question[:2000]) if question else None


def _reply(case: Case) -> Tool:
    return WriteEmail.reply(case, compose_reply(brief_of(case)))
