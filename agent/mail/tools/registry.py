"""Every tool of the reply agent."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from langchain_core.messages import ToolCall

from agent.errors import InputError
from agent.mail.case import Case
from agent.mail.tools.answer_invitation import AnswerInvitation
from agent.mail.tools.cancel_meeting import CancelMeeting
from agent.mail.tools.check_calendar import CheckCalendar
from agent.mail.tools.owner import Done, Notify, Question
from agent.mail.tools.plugin import ConfirmTool, PluginTool, plugin_tool
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail
from agent.plugins import Action

if TYPE_CHECKING:
    from agent.context import Context

# Steps that need no judgement. When one of these suggests itself, no engine is asked.
AUTOMATIC: list[type[Tool]] = [Done, ConfirmTool, CancelMeeting, Notify, AnswerInvitation, CheckCalendar]
# An engine's choices, in the order that the built-in engine tries them.
CHOICES: list[type[Tool]] = [ScheduleMeeting, Question, WriteEmail]


def tool_named(context: "Context", name: str) -> type[Tool]:
    if tool := next((tool for tool in (*AUTOMATIC, *CHOICES, *context.tools.values()) if tool.name == name), None):
        return tool
    raise InputError(f"This mail needs the tool {name}, which is not loaded. Load it again, or start the mail over.")


def extra_tools(context: "Context") -> list[type[Tool]]:
    """The tools that are not Steward's own."""
    added = [tool for tool in CHOICES if tool not in (ScheduleMeeting, Question, WriteEmail)]
    return [*added, *context.tools.values()]


def plugin_tools(actions: Iterable[Action], takes_feedback: bool, taken: Iterable[str]) -> dict[str, type[PluginTool]]:
    tools = {action.name: plugin_tool(action, takes_feedback) for action in actions}
    if clashes := sorted(tools.keys() & {*taken, *(tool.name for tool in (*AUTOMATIC, *CHOICES))}):
        raise InputError(f"Steward has a tool named {clashes[0]} already. Give yours another name.")
    return tools


def without_plugins(case: Case) -> Case:
    """The case as it would be if the owner had no tools of their own."""
    theirs = {ConfirmTool.name, *case.context.tools}
    return replace(case, steps=[step for step in case.steps if step.tool not in theirs])


def as_tool(context: "Context", call: ToolCall) -> Tool:
    return tool_named(context, call["name"]).of(call["args"])
