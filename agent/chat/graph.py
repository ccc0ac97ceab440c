"""The chat subgraph: learn from the message, use tools until there is enough, then answer."""

from typing import Any, Literal

from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.graph import END, START, MessagesState, StateGraph
from langgraph.runtime import Runtime

from agent.chat.answering import write_answer
from agent.chat.facts import learn_facts
from agent.chat.tools.table import TOOLS
from agent.chat.turn import Call, ChatContext, Finding, Turn
from agent.runtime.notes import note
from agent.storage.records import new_id

MAX_STEPS = 4


class ChatState(MessagesState):
    request: str
    learned: list[str]


def learn(state: ChatState, runtime: Runtime[ChatContext]) -> dict[str, Any]:
    message = state["messages"][-1]
    learned = learn_facts(runtime.context, str(message.text) if isinstance(message, HumanMessage) else "")
    return {"request": learned.rest, "learned": [preference.id for preference in learned.changed]}


def choose(state: ChatState, runtime: Runtime[ChatContext]) -> dict[str, Any]:
    turn = _turn(state, runtime.context)
    if len(turn.steps) >= MAX_STEPS or any(finding.final for _, finding in turn.steps):
        return {}
    call = runtime.context.chat_agent.next_call(turn)
    if not call or any((call.tool, call.query) == (made.tool, made.query) for made, _ in turn.steps):
        return {}
    tool_call = {"id": new_id(), "name": call.tool, "args": call.model_dump(exclude={"tool"})}
    return {"messages": [AIMessage("", tool_calls=[tool_call])]}


def use_tool(state: ChatState, runtime: Runtime[ChatContext]) -> dict[str, Any]:
    [call] = _tool_calls(state["messages"][-1:])
    run, progress = TOOLS[call["name"]]
    note("progress", progress)
    finding = run(_turn(state, runtime.context), Call(tool=call["name"], **call["args"]))
    result = ToolMessage(finding.text, tool_call_id=call["id"], name=call["name"], artifact=finding.model_dump())
    return {"messages": [result]}


def answer(state: ChatState, runtime: Runtime[ChatContext]) -> dict[str, Any]:
    return {"messages": [write_answer(_turn(state, runtime.context))]}


def after_choosing(state: ChatState) -> Literal["use_tool", "answer"]:
    return "use_tool" if _tool_calls(state["messages"][-1:]) else "answer"


def _turn(state: ChatState, context: ChatContext) -> Turn:
    messages = state["messages"]
    start = 1 + max((n for n, message in enumerate(messages) if isinstance(message, HumanMessage)), default=0)
    calls = [Call(tool=call["name"], **call["args"]) for call in _tool_calls(messages[start:])]
    findings = [Finding(**message.artifact) for message in messages[start:] if isinstance(message, ToolMessage)]
    history = [message for message in messages[:start] if message.text and message.type in ("human", "ai")]
    return Turn(context, history, state["request"], state["learned"], list(zip(calls, findings, strict=False)))


def _tool_calls(messages: list[Any]) -> list[Any]:
    return [call for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]


builder = StateGraph(ChatState, context_schema=ChatContext, input_schema=MessagesState, output_schema=MessagesState)
builder.add_node(learn).add_node(choose).add_node(use_tool).add_node(answer)
builder.add_edge(START, "learn").add_edge("learn", "choose")
builder.add_conditional_edges("choose", after_choosing)
builder.add_edge("use_tool", "choose").add_edge("answer", END)
chat_graph = builder.compile(name="chat")
