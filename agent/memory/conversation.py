"""The log of everything said in chat, and search over it."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any, Literal, get_args
from weakref import WeakKeyDictionary

from pydantic import AwareDatetime, Field

from agent.errors import InputError
from agent.memory.search import SearchIndex
from agent.models.embedder import Vector, pack, unpack
from agent.storage import Storage
from agent.storage.records import Record, Table

MAX_CONTENT = 20_000  # characters in one entry
MAX_QUERY = 1_000  # characters of a query that are read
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
        """The ids of the entries and preferences that this answer may repeat."""
        return [*self.details.get("memories", ()), *self.details.get("learned", ())]


Filter = Callable[[Entry], bool]


def storable(text: str) -> str:
    """The text as the log keeps it. Neither a database nor the embedder takes a NUL or half of a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


class _TableIndex:
    """A search index that follows a table. Entries carry their vectors, so catching up embeds nothing."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._index = SearchIndex()
        self._entries: dict[str, Entry] = {}
        self._revision = 0

    def search(self, table: Table[Entry], query: str, vector: Vector, limit: int, keep: Filter) -> list[Entry]:
        with self._lock:
            self._catch_up(table)
            ids = self._index.search(query, vector, limit, lambda id: keep(self._entries[id]))
            return [self._entries[id] for id in ids]

    def _catch_up(self, table: Table[Entry]) -> None:
        self._revision, ids = table.changes_since(self._revision)
        if ids is None:
            changed = dict.fromkeys(self._entries) | {entry.id: entry for entry in table.all()}
        else:
            changed = {id: table.get(id) for id in ids}
        for id, entry in changed.items():
            if entry and entry.vector:
                if id not in self._entries:
                    self._index.add(id, entry.content, unpack(entry.vector), entry.conversation_id)
                self._entries[id] = entry
            elif self._entries.pop(id, None):
                self._index.remove(id)


# A log is a cheap view that may be built again, so its index lives as long as the table does.
_indexes: WeakKeyDictionary[Table[Entry], _TableIndex] = WeakKeyDictionary()


class ConversationLog:
    def __init__(self, storage: Storage, embed: Callable[[str], Vector], now: Callable[[], datetime]) -> None:
        self.table = storage.table("conversation", Entry)
        self._embed, self._now = embed, now
        self._index = _indexes.setdefault(self.table, _TableIndex())

    def add(
        self,
        role: str,
        text: str,
        conversation_id: str = "",
        details: dict[str, Any] | None = None,
        timestamp: datetime | None = None,
    ) -> Entry:
        if role not in get_args(Role):
            raise InputError('The role must be "user" or "assistant".')
        text = storable(text)
        if not text.strip():
            raise InputError("The message is empty. Write something first.")
        if len(text) > MAX_CONTENT:
            raise InputError(f"A message can have at most {MAX_CONTENT:,} characters. Send a shorter one.")
        fields = {"role": role, "content": text, "conversation_id": conversation_id, "details": details or {}}
        fields |= {"timestamp": timestamp or self._now(), "vector": pack(self._embed(text))}
        return self.table.put(Entry.model_validate(fields))

    def search(self, query: str, limit: int = 5, keep: Filter = lambda _: True) -> list[Entry]:
        """The entries that bear on the query, best first. It is empty when none does."""
        if limit < 1 or not query.strip() or not len(self.table):
            return []
        return self._index.search(self.table, query[:MAX_QUERY], self._embed(storable(query)), limit, keep)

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
