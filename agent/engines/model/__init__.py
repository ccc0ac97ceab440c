"""The engine that asks a language model. Each file holds the prompt and the schema for one kind of judgement."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent.engines import Engine
from agent.engines.model import chat, dining

if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

    from agent.chat.turn import Call, DraftAnswer, Facts, MessageReading, Reply, Turn
    from agent.context import Context
    from agent.dining.places import Place
    from agent.dining.steps import DiningRequest, FinalAnswer, Search, Situation
    from agent.memory.preferences import Proposal


class ModelEngine(Engine):
    """Asks `context.model`."""

    # Mail

    # Chat

    def read_message(self, context: Context, history: list[AnyMessage]) -> MessageReading:
        return chat.read_message(context, history)

    def read_changes(self, context: Context, history: list[AnyMessage]) -> Facts:
        return chat.read_changes(context, history)

    def read_facts(self, context: Context, text: str) -> list[Proposal]:
        return chat.read_facts(context, text)

    def next_tool(self, turn: Turn) -> Call | None:
        return chat.next_tool(turn)

    def answer(self, turn: Turn, rejected: DraftAnswer | None = None) -> Reply:
        return chat.answer(turn, rejected)

    # Restaurants

    def read_wish(self, context: Context, said: list[str], cards: list[Place]) -> DiningRequest:
        return dining.read_wish(context, said, cards)

    def choose_place(self, context: Context, situation: Situation) -> Search | FinalAnswer:
        return dining.next_step(context, situation)
