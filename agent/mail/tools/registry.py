"""Finds a tool by its name: the core's, a feature's, or one of the owner's own."""

from dataclasses import replace

from langchain_core.messages import ToolCall

from agent.errors import InputError
from agent.mail.case import Case
from agent.mail.context import MailContext
from agent.mail.tools.owner import Done, Notify, Question
from agent.mail.tools.plugin import ConfirmTool
from agent.mail.tools.tool import Tool
from agent.mail.tools.write_email import WriteEmail

CORE = (WriteEmail, Question, Notify, Done, ConfirmTool)
MAX_STEPS_ALONE = 5  # tool calls in a row without the owner


def stewards_tools(context: MailContext) -> dict[str, type[Tool]]:
    """A feature's tool takes the place of a core tool with its name."""
    added = (
        it for feature in context.features for it in feature.tools if isinstance(it, type) and issubclass(it, Tool)
    )
    return {tool.name: tool for tool in (*CORE, *added)}


def tool_named(context: MailContext, name: str) -> type[Tool]:
    if tool := context.tools.get(name) or stewards_tools(context).get(name):
        return tool
    raise InputError(f"This mail needs the tool {name}, which is not loaded. Load it again, or start the mail over.")


def as_tool(context: MailContext, call: ToolCall) -> Tool:
    return tool_named(context, call["name"]).of(call["args"])


def without_plugins(case: Case) -> Case:
    """The case as it would be if the owner had no tools of their own."""
    theirs = {ConfirmTool.name, *case.context.tools}
    return replace(case, steps=[step for step in case.steps if step.tool not in theirs])


def is_only_news(case: Case) -> bool:
    """Whether the mail is only to be shown, and the owner has not seen it yet."""
    return case.mail.classification == "notify" and not without_plugins(case).steps


def steps_alone(case: Case) -> int:
    """How many tools have run since the owner was last asked."""
    reviewed = [number for number, step in enumerate(case.steps, 1) if tool_named(case.context, step.tool).answers]
    return len(case.steps) - max(reviewed, default=0)
