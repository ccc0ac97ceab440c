"""The one graph. It routes a request to the subgraph for mail, chat or restaurants, or to learning."""

from functools import lru_cache
from typing import Any, Literal, NotRequired, cast

from langchain_core.messages import AnyMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.runtime import Runtime
from langgraph.store.base import BaseStore

from agent.chat.facts import learn_facts
from agent.chat.graph import chat_graph
from agent.context import Context
from agent.dining.graph import dining_graph
from agent.dining.situation import chosen_request
from agent.errors import InputError
from agent.mail.graph import mail_graph
from agent.mail.learning.lessons import learn
from agent.mail.message import Email, Mail
from agent.mail.reading.files import read_mails
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.records import new_id


class State(MessagesState):
    """A request gives one of `email_input`, `mail_id`, `decision_id` and `messages`."""

    email_input: NotRequired[dict[str, Any] | None]  # author, to, subject, email_thread
    mail_id: NotRequired[str]
    run: NotRequired[str]
    steps: NotRequired[list[AnyMessage]]
    decision_id: NotRequired[str]
    about_dining: NotRequired[bool]

    classification: NotRequired[str]
    reason: NotRequired[str]
    outcome: NotRequired[str]


def route(state: State) -> Literal["read", "mail", "learning", "dining", "chat"]:
    if state.get("email_input"):
        return "read"
    if state.get("mail_id"):
        return "mail"
    if state.get("decision_id"):
        return "learning"
    if not state["messages"]:
        raise InputError("Give email_input (author, to, subject, email_thread) or messages.")
    return "dining" if state.get("about_dining") else "chat"


def read(state: State, runtime: Runtime) -> dict[str, Any]:
    context = _context(runtime)
    email = next(read_mails(state.get("email_input") or {}, zone=context.settings.zone))
    if not isinstance(email, Email):
        raise InputError(email.reason)
    context.mails.put(Mail(**dict(email), received_at=context.now()))
    return {"email_input": None, "mail_id": email.id, "run": new_id()}


def mail(state: State, runtime: Runtime) -> dict[str, Any]:
    start: Any = {"mail_id": state.get("mail_id"), "run": state.get("run"), "steps": state.get("steps", [])}
    result = mail_graph.invoke(start, context=_context(runtime))
    return {"mail_id": "", **{key: result.get(key, "") for key in ("classification", "reason", "outcome")}}


def learning(state: State, runtime: Runtime) -> dict[str, Any]:
    learn(_context(runtime), state.get("decision_id", ""))
    return {"decision_id": ""}


def chat(state: State, runtime: Runtime) -> dict[str, Any]:
    return {"messages": chat_graph.invoke({"messages": state["messages"]}, context=_context(runtime))["messages"][-1:]}


def dining(state: State, runtime: Runtime) -> dict[str, Any]:
    context = _context(runtime)
    if not chosen_request(state["messages"][-1]):  # using a control states no fact
        learn_facts(context, state["messages"])
    return {"messages": dining_graph.invoke({"messages": state["messages"]}, context=context)["messages"][-1:]}


def _context(runtime: Runtime) -> Context:
    """`Assistant` passes its context. Under LangGraph's server, one is made from the environment and its store."""
    given = cast(object, runtime.context)
    return given if isinstance(given, Context) else Context(Settings.load(), _server_storage(runtime.store))


_server_locks = Storage().lock


@lru_cache(maxsize=16)
def _server_storage(store: BaseStore | None) -> Storage:
    """The server may wrap its one store anew for each event loop, so all of them share one set of locks."""
    return Storage(store=store, process_lock=_server_locks)


builder = StateGraph(State)
builder.add_node(read).add_node(mail).add_node(learning).add_node(chat).add_node(dining)
builder.add_conditional_edges(START, route).add_edge("read", "mail")

# For LangGraph's server, which brings its own saver and store.
graph = builder.compile(name="steward")
