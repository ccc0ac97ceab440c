"""The dining subgraph: understand, then search up to three times, then give a checked answer."""

from typing import Any, Literal

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime

from agent.dining.review import recommendation
from agent.dining.search import find_places
from agent.dining.situation import read_situation, wish_for, within_rules
from agent.dining.steps import DiningContext, FinalAnswer, Search, Situation
from agent.storage.records import new_id


class DiningState(MessagesState):
    situation: dict[str, Any]


def understand(state: DiningState, runtime: Runtime[DiningContext]) -> dict[str, Any]:
    return {"situation": read_situation(state["messages"], runtime.context).model_dump()}


def decide(state: DiningState, runtime: Runtime[DiningContext]) -> dict[str, Any]:
    situation = Situation(**state["situation"])
    step = within_rules(runtime.context.dining_agent.next_step(situation), situation)
    call = {"name": "search" if isinstance(step, Search) else "final_answer", "args": step.model_dump(), "id": new_id()}
    return {"messages": [AIMessage("", tool_calls=[call])]}


def search(state: DiningState, runtime: Runtime[DiningContext]) -> dict[str, Any]:
    context, situation, call = runtime.context, Situation(**state["situation"]), _call(state)
    result = find_places(context.sources, wish_for(Search(**call["args"]), situation, context.embed), context.embed)
    situation.results.append(result.model_copy(update=call["args"]))
    found = ToolMessage(", ".join(place.name for place in result.places) or "Nothing fits.", tool_call_id=call["id"])
    return {"messages": [found], "situation": situation.model_dump()}


def final_answer(state: DiningState, runtime: Runtime[DiningContext]) -> dict[str, Any]:
    call = _call(state)
    checked = recommendation(FinalAnswer(**call["args"]), Situation(**state["situation"]), runtime.context.dining_agent)
    answer = AIMessage(checked.answer, additional_kwargs={"details": {"recommendation": checked.model_dump()}})
    return {"messages": [ToolMessage("Checked against the sources.", tool_call_id=call["id"]), answer]}


def chosen_tool(state: DiningState) -> Literal["search", "final_answer"]:
    return _call(state)["name"]


def _call(state: DiningState) -> Any:
    return next(message for message in reversed(state["messages"]) if isinstance(message, AIMessage)).tool_calls[0]


builder = StateGraph(DiningState, DiningContext, input_schema=MessagesState, output_schema=MessagesState)
builder.add_node(understand).add_node(decide).add_node(search).add_node(final_answer)
builder.add_edge(START, "understand").add_edge("understand", "decide").add_edge("search", "decide")
builder.add_conditional_edges("decide", chosen_tool)
dining_graph = builder.compile(name="dining")
