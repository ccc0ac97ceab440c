"""The feature that proposes the owner's own tools. It joins the graph only if there are any."""

from typing import Any, Protocol

from agent.feature import Feature
from agent.mail.case import Case
from agent.mail.tools.plugin import ConfirmTool, tool_runs
from agent.mail.tools.registry import MAX_STEPS_ALONE, steps_alone
from agent.mail.tools.tool import Tool

MAX_SHOWN = 1000  # characters of a result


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


def earlier_runs(case: Case, call: Tool) -> dict[str, Any]:
    """What the tools that acted on this mail gave, even before it was started over."""
    runs = tool_runs(case.context.storage).where(mail_id=case.mail.id)
    results = [{"tool": it.tool, "result": it.result[:MAX_SHOWN]} for it in runs if it.tool and it.result is not None]
    details: dict[str, Any] = {"tool_results": results} if results else {}
    if same := [it for it in runs if it.tool == call.name]:
        has = "may already have" if same[-1].result is None else "has already"
        details["notice"] = f"This tool {has} run for this mail. If you approve, it runs again."
    return details


own_tools = Feature("tools", before_choose=own_tool, on_card=earlier_runs)
