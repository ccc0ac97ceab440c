"""The callback that writes a chat to the conversation log."""

from typing import Any
from uuid import UUID

from langchain_core.callbacks import BaseCallbackHandler
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, convert_to_messages

from agent.memory.conversation import MAX_CONTENT, ConversationLog


class ConversationRecorder(BaseCallbackHandler):
    """Logs the owner's message and the final answer. Inner runs, such as tools and critiques, are not logged."""

    raise_error = True  # LangChain would otherwise only warn that a message was lost

    def __init__(self, log: ConversationLog, conversation_id: str) -> None:
        self._log, self._conversation_id = log, conversation_id

    def on_chain_start(self, serialized: Any, inputs: Any, *, parent_run_id: UUID | None = None, **_: Any) -> None:
        if parent_run_id is None and isinstance(message := _last_message(inputs), HumanMessage):
            latest = [(entry.role, entry.content) for entry in self._log.recent(1, self._conversation_id)]
            if latest != [("user", message.text)]:  # a retry repeats the message that got no answer
                self._log.add("user", str(message.text), self._conversation_id)

    def on_chain_end(self, outputs: Any, *, parent_run_id: UUID | None = None, **_: Any) -> None:
        if parent_run_id is None and isinstance(answer := _last_message(outputs), AIMessage) and not answer.tool_calls:
            details = answer.additional_kwargs.get("details")
            self._log.add("assistant", answer.text[:MAX_CONTENT], self._conversation_id, details)


def _last_message(state: Any) -> BaseMessage | None:
    messages = state.get("messages") if isinstance(state, dict) else None
    return convert_to_messages(messages[-1:])[0] if messages else None
