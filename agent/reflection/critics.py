"""Small helpers that turn plain functions into the message graphs that the loop takes."""

from collections.abc import Callable
from typing import Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langchain_core.runnables import Runnable, RunnableLambda
from pydantic import BaseModel

from agent.storage.records import new_id

# Takes the conversation, which ends on the answer, and gives its objections.
Critic = Callable[[list[AnyMessage]], list[str]]


class Check(BaseModel):
    """One thing that was checked, as a card shows it."""

    name: str
    objection: str = ""
    is_for_owner: bool = False  # only the owner can weigh the objection, so no rewrite tries to meet it
    is_blocking: bool = False  # the draft cannot be approved with this objection

    @property
    def passed(self) -> bool:
        return not self.objection


def as_writer(write: Callable[[list[AnyMessage]], str]) -> Runnable[Any, Any]:
    return RunnableLambda(lambda state: {"messages": [AIMessage(write(state["messages"]), id=new_id())]})


def as_critic(*critics: Critic) -> Runnable[Any, Any]:
    def criticise(state: dict[str, Any]) -> dict[str, Any]:
        lines = [" ".join(objection.split()) for critic in critics for objection in critic(state["messages"])]
        return {"messages": [HumanMessage("\n".join(lines), id=new_id())] if lines else []}

    return RunnableLambda(criticise)
