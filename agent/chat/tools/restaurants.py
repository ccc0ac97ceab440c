"""The tool that runs the dining subgraph."""

from agent.chat.turn import Call, ToolResult, Turn
from agent.dining.graph import dining_graph


def find_restaurants(turn: Turn, _: Call) -> ToolResult:
    """Recommend a place to eat or drink, or follow up on the places just shown. It needs no arguments."""
    answer = dining_graph.invoke({"messages": turn.history}, context=turn.context)["messages"][-1]
    return ToolResult(text=str(answer.text), details=answer.additional_kwargs.get("details", {}), final=True)
