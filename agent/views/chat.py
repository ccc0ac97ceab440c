"""The conversation that Chat and Restaurants share, and the owner's tastes."""

from concurrent.futures import Future
from typing import Any, Literal

from agent.assistant import answer_turn
from agent.chat.turn import chat_tools
from agent.dining.tastes import rate_place, save_tastes
from agent.errors import describe
from agent.memory.conversation import Entry
from agent.memory.preferences import Preference
from agent.memory.rules import Tastes
from agent.runtime.turns import LiveTurn
from agent.views.base import View


class ChatView(View):
    @property
    def is_answering(self) -> bool:
        return bool((turn := self.assistant.turn) and not turn.done)

    def messages(self, limit: int) -> list[Entry]:
        """The latest of this conversation, oldest first."""
        return self._context.conversation.recent(limit, self.assistant.conversation_id)

    def start_turn(
        self, kind: Literal["chat", "dining"], text: str, chosen: dict[str, Any] | None = None
    ) -> Future[None]:
        """Answer on a worker thread, which a click cannot interrupt. `assistant.turn` shows the progress."""
        self.assistant.turn = turn = LiveTurn(kind, text, chosen)

        def take() -> None:
            try:
                answer_turn(self.assistant, turn)
            except Exception as error:
                turn.error = describe(error)
            turn.done = True

        return self.assistant.background.start("click", take)

    def steps_taken(self, entry: Entry) -> list[str]:
        """What each tool behind an answer did, in words."""
        tools = chat_tools(self._context)
        return [tools[name].progress for name in entry.details.get("tools", ()) if name in tools]

    def memories_used(self, entry: Entry) -> list[Preference | Entry]:
        """They are looked up afresh, so that a forgotten one is gone."""
        preferences, log = self._context.preferences.table, self._context.conversation.table
        return [it for id in entry.details.get("memories", ()) if (it := preferences.get(id) or log.get(id))]


class DiningView(ChatView):
    @property
    def source_names(self) -> list[str]:
        return [source.name for source in self._context.sources]

    @property
    def tastes(self) -> Tastes:
        return self._context.preferences.typed(Tastes)

    def save_tastes(self, tastes: Tastes) -> bool:
        """Returns whether anything changed."""
        return save_tastes(self._context.preferences, tastes)

    def rate(self, place: str, liked: bool) -> None:
        rate_place(self._context.preferences, place, liked)
