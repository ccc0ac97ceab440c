"""What the chat graph, its tools and its two agents pass to each other."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, ClassVar, Protocol

from langchain_core.messages import AnyMessage
from pydantic import BaseModel

from agent.chat.facts import FactsContext
from agent.mail.message import Mail
from agent.reflection.judge import Judge
from agent.scheduling.agenda import Agenda
from agent.settings import Settings
from agent.storage.records import Table


class Call(BaseModel):
    tool: str
    query: str = ""
    limit: int = 5


class Memory(BaseModel):
    """A log entry or a preference."""

    id: str
    text: str
    closeness: float = 1


class Finding(BaseModel):
    """What a tool gives back. The text is written so that the owner can read it as it is."""

    text: str
    memories: list[Memory] = []
    details: dict[str, Any] = {}  # for the page
    final: bool = False  # the text is the answer, and no model may reword its facts


@dataclass(frozen=True)
class Turn:
    context: "ChatContext"
    history: list[AnyMessage]  # the conversation, ending on the owner's message
    request: str  # that message without the facts that it stated
    learned: list[str]  # the ids of the preferences that it changed
    steps: list[tuple[Call, Finding]]

    @property
    def text(self) -> str:
        return str(self.history[-1].text)


@dataclass(frozen=True)
class Reply:
    pieces: Iterable[str]
    memories: list[str] = field(default_factory=list)  # the ids that it draws on
    original: bool = False  # it says something new, rather than repeating memory, the inbox or the calendar


class ChatAgent(Protocol):
    def next_call(self, turn: Turn) -> Call | None:
        """The tool to use next, or None to answer."""
        ...

    def answer(self, turn: Turn, revisions: list[AnyMessage]) -> Reply:
        """`revisions` holds earlier tries at this answer, each followed by its critique."""
        ...


class ChatContext(FactsContext, Protocol):
    __dataclass_fields__: ClassVar[dict[str, Any]]  # LangGraph's types want a context to be a dataclass

    @property
    def settings(self) -> Settings: ...
    @property
    def mails(self) -> Table[Mail]: ...
    @property
    def agenda(self) -> Agenda: ...
    @property
    def chat_agent(self) -> ChatAgent: ...
    @property
    def judge(self) -> Judge | None: ...
    def now(self) -> datetime: ...
