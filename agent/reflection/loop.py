"""Write, criticise, revise: one loop for every kind of critic."""

from collections.abc import Callable
from typing import Any, Literal

from langchain_core.messages import AnyMessage, BaseMessage, HumanMessage, convert_to_messages
from langchain_core.runnables import Runnable
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from typing_extensions import TypedDict

from agent.storage.records import new_id


class Round(TypedDict):
    answer: str
    objections: list[str]


class Reflected(MessagesState):
    rounds: list[Round]
    objections: list[str]  # those still open against the answer that was kept


class _State(Reflected):
    # Each try's messages and its critique stay out of `messages`, so that no critique joins the conversation.
    tries: list[list[AnyMessage]]
    critiques: list[list[AnyMessage]]


def create_reflection_graph(
    main: Runnable[Any, Any],
    critic: Runnable[Any, Any],
    max_rounds: int = 3,
    *,
    weigh: Callable[[list[str]], float] = len,
) -> CompiledStateGraph[Any, Any, Any, Any]:
    """Join two message graphs, so that `main` answers until `critic` has nothing to add.

    The critic adds a user message to ask for another try, with one objection on each line. The loop ends on
    approval, after `max_rounds` answers, or when a revision changes nothing. The result's `messages` are the
    input and the best answer: the one with the fewest objections, and of those the latest. `objections` lists
    what is still open, and `rounds` has every answer with its objections. `weigh` replaces counting, for a
    critic whose objections are not all equally grave.
    """
    if max_rounds < 1:
        raise ValueError("max_rounds must be at least 1")

    def begin(state: _State) -> dict[str, Any]:
        # An earlier turn of this thread may have failed halfway and left its tries behind.
        return {"tries": [], "critiques": [], "rounds": [], "objections": []}

    def write(state: _State) -> dict[str, Any]:
        answer = _added_by(main, _transcript(state))
        if not answer:
            raise ValueError("The main graph added no message.")
        return {"tries": [*state["tries"], answer]}

    def criticise(state: _State) -> dict[str, Any]:
        critique = [message for message in _added_by(critic, _transcript(state)) if isinstance(message, HumanMessage)]
        return {"critiques": [*state["critiques"], critique]}

    def after_writing(state: _State) -> Literal["criticise", "keep_best"]:
        *earlier, latest = (messages[-1].text.strip() for messages in state["tries"])
        return "keep_best" if latest in earlier else "criticise"

    def after_criticising(state: _State) -> Literal["write", "keep_best"]:
        return "write" if state["critiques"][-1] and len(state["tries"]) < max_rounds else "keep_best"

    def keep_best(state: _State) -> dict[str, Any]:
        rounds = [
            Round(answer=str(answer[-1].text), objections=_objections(critique))
            for answer, critique in zip(state["tries"], state["critiques"], strict=False)  # a repeat has no critique
        ]
        best = min(reversed(range(len(rounds))), key=lambda number: weigh(rounds[number]["objections"]))
        kept = {"messages": state["tries"][best], "rounds": rounds, "objections": rounds[best]["objections"]}
        return {**kept, "tries": [], "critiques": []}

    graph = StateGraph(_State, input_schema=MessagesState, output_schema=Reflected)
    graph.add_node(begin).add_node(write).add_node(criticise).add_node(keep_best)
    graph.add_edge(START, "begin").add_edge("begin", "write")
    graph.add_conditional_edges("write", after_writing)
    graph.add_conditional_edges("criticise", after_criticising)
    return graph.compile(name="reflection")


def _transcript(state: _State) -> list[AnyMessage]:
    turns = zip(state["tries"], [*state["critiques"], []], strict=False)
    return [*state["messages"], *(message for answer, critique in turns for message in (*answer, *critique))]


def _added_by(graph: Runnable[Any, Any], messages: list[AnyMessage]) -> list[BaseMessage]:
    seen = {message.id for message in messages}
    result = convert_to_messages((graph.invoke({"messages": messages}) or {}).get("messages", []))
    # Fresh ids: a critic that sends the same message twice must not seem silent the second time.
    return [message.model_copy(update={"id": new_id()}) for message in result if message.id not in seen]


def _objections(critique: list[AnyMessage]) -> list[str]:
    lines = [line.strip() for message in critique for line in message.text.splitlines() if line.strip()]
    return lines or (["The critic asked for another try and gave no reason."] if critique else [])
