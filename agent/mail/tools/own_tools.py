"""The feature that proposes the owner's own tools. It joins the graph only if there are any."""

from typing import Protocol

from agent.feature import Feature
from agent.mail.case import Case
from agent.mail.tools.plugin import ConfirmTool
from agent.mail.tools.registry import MAX_STEPS_ALONE, steps_alone
from agent.mail.tools.tool import Tool


class ToolChooser(Protocol):
    def use_tool(self, case: Case) -> Tool | None:
        """Choose a call of one of the owner's own tools, to come before the mail is shown or answered."""
        return next((call for tool in case.context.tools.values() if (call := tool.suggest(case))), None)


def own_tool(case: Case) -> Tool | None:
    engine: ToolChooser = case.context.engine
    if confirmation := ConfirmTool.suggest(case):
        return confirmation
    if opening := case.mail.opening:  # an errand has its call, and gets another only if the owner asks for a change
        is_revised = opening["name"] in case.context.tools and case.steps and case.steps[-1].feedback
        return engine.use_tool(case) if is_revised else None
    return engine.use_tool(case) if steps_alone(case) < MAX_STEPS_ALONE else None


own_tools = Feature("tools", before_choose=own_tool)
