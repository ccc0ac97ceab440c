"""The owner's own tools in chat. One that needs approval waits on the Approvals page, like a reply."""

from agent.chat.tools.errands import ready
from agent.chat.turn import Call, ToolResult, Turn
from agent.mail.errands import start_errand
from agent.storage.records import new_id


def use_plugin(turn: Turn, call: Call) -> ToolResult:
    context = turn.context
    tool = context.tools[call.tool].of(call.args)
    if not tool.answers:
        return ToolResult(text=tool.invoke(context, new_id()))
    return ready(start_errand(context, turn.text, tool), f"“{tool.label}”")
