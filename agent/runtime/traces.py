"""Running the graph while keeping a trace: each node's change, notes, time and tokens."""

import json
import time
from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import RunnableConfig
from langgraph.graph.state import CompiledStateGraph
from pydantic import BaseModel

from agent.context import Context
from agent.runtime.notes import Note
from agent.storage.records import Record

RECURSION_LIMIT = 60
PAUSE = "__interrupt__"
MAX_SHOWN = 6000  # characters of one state change or note


class TraceStep(BaseModel):
    node: str  # with the nodes around it, such as "mail:plan"
    change: str = ""
    notes: list[tuple[str, str]] = []
    seconds: float = 0
    tokens: int = 0
    paused: bool = False
    error: str = ""


class Run(Record):
    """One graph thread: a mail, a lesson or a turn. Its id is the thread's."""

    kind: Literal["mail", "learning", "chat", "dining"]
    title: str
    at: datetime
    mail_id: str = ""
    entry_ids: list[str] = []  # for a turn, the conversation that it was given
    steps: list[TraceStep] = []


def thread(run_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": run_id}, "recursion_limit": RECURSION_LIMIT}


def execute(
    graph: CompiledStateGraph[Any, Any, Any, Any],
    context: Context,
    run: Run,
    given: Any,
    on_note: Callable[[Note], None] = lambda _: None,
    callbacks: list[BaseCallbackHandler] | None = None,
) -> dict[str, Any]:
    """Run to the next pause or the end, and add the steps to the run's trace.

    Gives the last update, or at a pause the subgraph's state with its interrupts under `PAUSE`.
    """
    runs, trace = context.storage.table("runs", Run), _Trace(context.settings.redact)
    # A checkpoint at each pause is enough: steps are safe to repeat, and this saves most of the graph's cost.
    events: Any = graph.stream(
        given,
        {**thread(run.id), "callbacks": callbacks},
        context=context,
        stream_mode=["tasks", "custom", "values"],
        subgraphs=True,
        durability="exit" if graph.checkpointer else None,
    )
    paused: dict[str, Any] = {}
    try:
        for namespace, mode, event in events:
            if mode == "custom":
                trace.note(event)
                on_note(event)
            elif mode == "values":
                if namespace and PAUSE in event:
                    paused = event
            else:
                trace.task(namespace, event)
    except Exception as error:
        trace.fail(error)
        raise
    finally:
        earlier = runs.get(run.id) or run
        runs.put(earlier.model_copy(update={"steps": [*earlier.steps, *trace.steps]}))
    return paused or trace.last_update


class _Trace:
    def __init__(self, redact: Callable[[str], str]) -> None:
        self.steps: list[TraceStep] = []
        self.last_update: dict[str, Any] = {}
        self._open: dict[str, tuple[TraceStep, float]] = {}
        self._shown: Callable[[str], str] = lambda text: redact(text)[:MAX_SHOWN]

    def task(self, namespace: tuple[str, ...], event: dict[str, Any]) -> None:
        if "result" not in event:
            around = [name for part in namespace if not (name := part.partition(":")[0]).isdigit()]
            self.steps.append(TraceStep(node=":".join([*around, event["name"]])))
            self._open[event["id"]] = self.steps[-1], time.perf_counter()
        elif event["id"] in self._open:
            step, started = self._open.pop(event["id"])
            step.seconds, step.paused = time.perf_counter() - started, bool(event["interrupts"])
            step.error = self._shown(str(event["error"] or "")) if not step.paused else ""
            self.last_update = event["result"] or {}
            step.change = self._shown(json.dumps(self.last_update, default=_plain, ensure_ascii=False))

    def note(self, note: Note) -> None:
        if self._open and note["kind"] != "token":
            step, _ = next(reversed(self._open.values()))
            step.notes.append((note["kind"], self._shown(note["text"])))
            step.tokens += note["tokens"]

    def fail(self, error: Exception) -> None:
        for step, started in self._open.values():
            step.seconds, step.error = time.perf_counter() - started, self._shown(str(error))


def _plain(value: Any) -> Any:
    if isinstance(value, AIMessage) and value.tool_calls:
        return [{"call": call["name"], "args": call["args"]} for call in value.tool_calls]
    return {value.type: value.text} if isinstance(value, BaseMessage) else str(value)
