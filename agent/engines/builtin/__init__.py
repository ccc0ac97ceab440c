"""The engine that needs no language model. Every pattern and word list about English is in this folder."""

from __future__ import annotations

from typing import TYPE_CHECKING

from agent.engines import Engine
from agent.engines.builtin.chat import answers, facts
from agent.engines.builtin.dining import requests as dining

if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

    from agent.chat.turn import Call, DraftAnswer, Facts, MessageReading, Reply, Turn
    from agent.context import Context
    from agent.dining.places import Place
    from agent.dining.steps import DiningRequest, FinalAnswer, Search, Situation
    from agent.memory.preferences import Proposal


class BuiltinEngine(Engine):
    """A small classifier sorts mail. Where it has not understood, it asks the owner."""

    # Mail

    # Chat

    def read_message(self, context: Context, history: list[AnyMessage]) -> MessageReading:
        return answers.read_message(context, history)

    def read_changes(self, context: Context, history: list[AnyMessage]) -> Facts:
        return facts.read_changes(context, history)[0]

    def read_facts(self, context: Context, text: str) -> list[Proposal]:
        return facts.proposals_from_facts(context, text)

    def next_tool(self, turn: Turn) -> Call | None:
        return None  # the reading named every tool

    def answer(self, turn: Turn, rejected: DraftAnswer | None = None) -> Reply:
        return answers.answer(turn)

    # Restaurants

    def read_wish(self, context: Context, said: list[str], cards: list[Place]) -> DiningRequest:
        return dining.read_request(context, said, cards)

    def choose_place(self, context: Context, situation: Situation) -> Search | FinalAnswer:
        return dining.next_step(situation)
