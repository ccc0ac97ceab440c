"""Chooses the next tool call. Code chooses where no judgement is needed, and otherwise the engine does."""

from dataclasses import replace
from typing import TYPE_CHECKING

from agent.mail.bookings import meetings_with
from agent.mail.case import Case
from agent.mail.errands import errand_step
from agent.mail.meeting import latest_request, meeting_to_change
from agent.mail.message import Mail
from agent.mail.senders.fraud import find_warnings
from agent.mail.threads import overtaken, rivals, taken_over, with_open_requests
from agent.mail.tools.answer_invitation import AnswerInvitation
from agent.mail.tools.cancel_meeting import CancelMeeting
from agent.mail.tools.check_calendar import CheckCalendar
from agent.mail.tools.owner import Done, Notify, Question
from agent.mail.tools.plugin import ConfirmTool
from agent.mail.tools.registry import tool_named, without_plugins
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail

if TYPE_CHECKING:
    from agent.context import Context

MAX_STEPS_ALONE = 5  # tool calls in a row without the owner
MAY_BE_FRAUD = "This mail may be a fraud, so I have drafted nothing. If you want to answer it, what should I say?"


def next_call(case: Case) -> tuple[Case, Tool]:
    """Return the case and the next tool call. If the mail had to be read first, the case includes that reading."""
    if not case.mail.warnings:
        if call := Done.suggest(case) or ConfirmTool.suggest(case) or errand_step(case) or _plugin_step(case):
            return case, call
        if not case.mail.calendar and meetings_with(case.context, case.mail):
            case = with_reading(case)  # a change to a meeting often reads like news, so its class does not decide
        if call := _step_without_a_reply(case):
            return case, call
        case = with_reading(case)  # which may add a warning
    return case, _wary_step(case) if case.mail.warnings else _step_towards_a_reply(case)


def with_earlier_mail(context: "Context", mail: Mail) -> Mail:
    """Have a newly sorted follow-up answer its sender's waiting mail too, so that its reply is written only once."""
    if not mail.references or mail.classification != "respond" or mail.sender in context.settings.own_addresses:
        return mail
    pairs = overtaken(mail.model_copy(update={"status": "waiting"}), rivals(context.mails, mail))
    if not (owed := taken_over(mail, (older for older, newer in pairs if newer.id == mail.id))):
        return mail
    mail = context.mails.update(mail.id, takes_over=owed)
    return context.mails.update(mail.id, reading=mail.reading and with_open_requests(context, mail, mail.reading))


def with_reading(case: Case) -> Case:
    """The case with its mail's reading. Mail that a rule or the classifier sorted has none until it needs an answer."""
    if case.mail.reading:
        return case
    context = case.context
    reading = with_open_requests(context, case.mail, context.engine.read_mail(context, case.mail))
    warnings = find_warnings(context, case.mail, reading.risks) if reading.risks else []
    return replace(
        case, mail=context.mails.update(case.mail.id, reading=reading, warnings=case.mail.warnings or warnings)
    )


def _step_without_a_reply(case: Case) -> Tool | None:
    """Cancel a meeting, notify the owner or answer a calendar invitation."""
    own = without_plugins(case)
    notify = None if latest_request(case) and meeting_to_change(case) else Notify.suggest(own)
    if call := CancelMeeting.suggest(own) or notify or AnswerInvitation.suggest(own):
        return call
    return Done() if case.done(CancelMeeting.name) and not _asks_more(case) else None


def _step_towards_a_reply(case: Case) -> Tool:
    if _steps_alone(case) >= MAX_STEPS_ALONE:
        return Question(content="I could not work out a reply to this mail. What should it say?")
    return CheckCalendar.suggest(case) or case.context.engine.next_step(case)


def _wary_step(case: Case) -> Tool:
    """The next step for mail that may be a fraud.

    It runs no tool and books nothing, and a reply is made only from the owner's words.
    """
    if not case.steps:
        return Notify.suggest(case) or Question(content=MAY_BE_FRAUD)
    if done := Done.suggest(case):
        return done
    mail = with_reading(case).mail
    reading = mail.reading and mail.reading.model_copy(update={"meeting": None})
    call = case.context.engine.next_step(
        replace(case, mail=mail.model_copy(update={"calendar": "", "reading": reading}))
    )
    if isinstance(call, WriteEmail):
        return call.model_copy(update={"choices": []})
    return Question(content=MAY_BE_FRAUD)


def _plugin_step(case: Case) -> Tool | None:
    is_open = case.context.tools and _steps_alone(case) < MAX_STEPS_ALONE
    return case.context.engine.use_tool(case) if is_open else None


def _asks_more(case: Case) -> bool:
    """Whether the mail asks for anything besides the change to its meeting."""
    if not (reading := case.mail.reading) or not reading.meeting:
        return False
    quotes = reading.meeting.quotes
    return any(not any(it in ask.quote or ask.quote in it for it in quotes) for ask in reading.asks)


def _steps_alone(case: Case) -> int:
    reviewed = [number for number, step in enumerate(case.steps, 1) if tool_named(case.context, step.tool).answers]
    return len(case.steps) - max(reviewed, default=0)
