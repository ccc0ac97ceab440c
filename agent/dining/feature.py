"""Where restaurants join the rest of Steward: as a conversation of their own, and as a tool for Chat."""

from agent.chat.turn import Call, ChatTool, ToolResult, Turn
from agent.dining.graph import dining_graph
from agent.feature import Feature


def find_restaurants(turn: Turn, _: Call) -> ToolResult:
    """Recommend a place to eat or drink, or follow up on the places just shown. It needs no arguments."""
    answer = dining_graph.invoke({"messages": turn.history, "facts_are_kept": True}, context=turn.context)["messages"][
        -1
    ]
    return ToolResult(text=str(answer.text), details=answer.additional_kwargs.get("details", {}), final=True)


dining = Feature("dining", graph=dining_graph, tools=[ChatTool(find_restaurants, "Looking for a place to eat")])
