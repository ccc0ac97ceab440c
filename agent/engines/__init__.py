"""The Engine interface. An engine understands language, and the rest of Steward checks what it proposes and acts."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from langchain_core.messages import AnyMessage

    from agent.chat.turn import Call, DraftAnswer, Facts, MessageReading, Reply, Turn
    from agent.context import Context
    from agent.dining.places import Place
    from agent.dining.steps import DiningRequest, FinalAnswer, Search, Situation
    from agent.memory.preferences import Proposal


class Engine(ABC):
    """Every judgement that needs an understanding of language. An engine keeps no state of its own."""

    # Mail

    # Chat

    @abstractmethod
    def read_message(self, context: Context, history: list[AnyMessage]) -> MessageReading:
        """The facts that the owner's last message keeps, replaces or ends, and the tools that it needs first."""

    @abstractmethod
    def read_changes(self, context: Context, history: list[AnyMessage]) -> Facts:
        """Only the facts of the last message, for a turn that uses no chat tool."""

    @abstractmethod
    def read_facts(self, context: Context, text: str) -> list[Proposal]:
        """The background and dining preferences in a text typed on the Memory page, or none if it is not understood."""

    @abstractmethod
    def next_tool(self, turn: Turn) -> Call | None:
        """Another tool to use, given every result so far, or None to answer."""

    @abstractmethod
    def answer(self, turn: Turn, rejected: DraftAnswer | None = None) -> Reply:
        """The answer and its sources. `rejected` is an earlier try, with the judge's objections."""

    # Restaurants

    @abstractmethod
    def read_wish(self, context: Context, said: list[str], cards: list[Place]) -> DiningRequest:
        """What the owner wants to eat after the last of their messages. `cards` are the places on the screen."""

    @abstractmethod
    def choose_place(self, context: Context, situation: Situation) -> Search | FinalAnswer:
        """Another search, or an answer that names a pick among the places found."""
