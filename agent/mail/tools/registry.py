"""Every tool of the reply agent."""

from typing import TYPE_CHECKING

from langchain_core.messages import ToolCall

from agent.errors import InputError
from agent.mail.tools.answer_invitation import AnswerInvitation
from agent.mail.tools.check_calendar import CheckCalendar
from agent.mail.tools.owner import Done, Notify, Question
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail

if TYPE_CHECKING:
    from agent.context import Context

# Steps that need no judgement. When one of these suggests itself, no engine is asked.
AUTOMATIC: list[type[Tool]] = [Done, Notify, AnswerInvitation, CheckCalendar]
# An engine's choices, in the order that the built-in engine tries them.
CHOICES: list[type[Tool]] = [ScheduleMeeting, Question, WriteEmail]


def tool_named(context: "Context", name: str) -> type[Tool]:
    if tool := next((tool for tool in (*AUTOMATIC, *CHOICES) if tool.name == name), None):
        return tool
    raise InputError(f"This mail needs the tool {name}, which is not loaded. Load it again, or start the mail over.")


def extra_tools(context: "Context") -> list[type[Tool]]:
    """The tools that are not Steward's own."""
    return [tool for tool in CHOICES if tool not in (ScheduleMeeting, Question, WriteEmail)]


def as_tool(context: "Context", call: ToolCall) -> Tool:
    return tool_named(context, call["name"]).of(call["args"])
