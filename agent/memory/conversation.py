"""The log of everything said in chat, and search over it."""

from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal, get_args

from pydantic import AwareDatetime, Field

from agent.errors import InputError
from agent.memory.words import stems
from agent.models.embedder import Vector, pack, unpack
from agent.search.following import IndexedTable, index_of
from agent.search.index import Document, SearchQuery
from agent.search.syntax import MAX_QUERY
from agent.storage import Storage
from agent.storage.records import Record
from agent.text import storable

MAX_CONTENT = 20_000  # characters in one entry
FORGOTTEN = "This answer drew on something that you have since asked me to forget."

Role = Literal["user", "assistant"]


class Entry(Record):
    role: Role
    content: str
    timestamp: AwareDatetime
    conversation_id: str = ""
    details: dict[str, Any] = {}  # what the page shows beside an answer
    vector: str = Field(default="", repr=False)

    @property
    def draws_on(self) -> list[str]:
        """The ids of the entries, preferences and reminders that this answer may repeat."""
        return [id for kind in ("memories", "learned", "reminders") for id in self.details.get(kind, ())]


Filter = Callable[[Entry], bool]


def _document(entry: Entry) -> Document:
    asks = "?" in entry.content
    return Document(stems(entry.content), unpack(entry.vector), sequence=entry.conversation_id, asks=asks)


class ConversationLog:
    def __init__(self, storage: Storage, embed: Callable[[str], Vector], now: Callable[[], datetime]) -> None:
        self.table = storage.table("conversation", Entry)
        self._embed, self._now = embed, now
        self._source = IndexedTable(self.table, lambda entry: entry.vector or None, _document)  # a blanked one has none

    def add(self, role: str, text: str, conversation_id: str = "", details: dict[str, Any] | None = None) -> Entry:
        if role not in get_args(Role):
            raise InputError('The role must be "user" or "assistant".')
        text = storable(text)
        if not text.strip():
            raise InputError("The message is empty. Write something first.")
        if len(text) > MAX_CONTENT:
            raise InputError(f"A message can have at most {MAX_CONTENT:,} characters. Send a shorter one.")
        fields = {"role": role, "content": text, "conversation_id": conversation_id, "details": details or {}}
        fields |= {"timestamp": self._now(), "vector": pack(self._embed(text))}
        return self.table.put(Entry.model_validate(fields))

    def search(self, query: str, limit: int = 5, keep: Filter | None = None) -> list[Entry]:
        """The entries that are relevant to the query, best first. The list is empty if none is."""
        if limit < 1 or not query.strip() or not len(self.table):
            return []
        vector, get = self._embed(storable(query)), self.table.get
        with index_of(self.table).fresh([self._source]) as index:
            wanted = SearchQuery(stems(query[:MAX_QUERY]), vector)
            ids = index.search(wanted, limit, lambda id: not keep or bool((it := get(id)) and keep(it)))
        return [entry for id in ids if (entry := get(id))]

    def recent(self, limit: int = 5, conversation_id: str | None = None) -> list[Entry]:
        """The latest entries, oldest first."""
        entries = [entry for entry in self.table.all() if conversation_id in (None, entry.conversation_id)]
        entries.sort(key=lambda entry: entry.timestamp)  # an import may add old entries last
        return entries[-limit:] if limit > 0 else []

    def forget(self, id: str) -> None:
        """Delete an entry, and blank the answers that replied to it or drew on it. The id may be a preference's."""
        with self.table.locked():
            gone, previous = {id}, {}
            for entry in self.table.all():
                is_reply = entry.role == "assistant" and previous.get(entry.conversation_id) == (id, "user")
                if is_reply or gone.intersection(entry.draws_on):
                    gone.add(entry.id)
                    self.table.update(entry.id, content=FORGOTTEN, details={}, vector="")
                previous[entry.conversation_id] = (entry.id, entry.role)
            if self.table.get(id):
                self.table.delete(id)
