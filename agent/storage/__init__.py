"""Where state lives: a LangGraph saver and store, with named locks around them."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any
from weakref import WeakValueDictionary

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.store.base import BaseStore, Item, Op, Result
from langgraph.store.memory import InMemoryStore

from agent.storage.awaitable import AwaitableStore
from agent.storage.indexes import Indexes
from agent.storage.records import EVERYTHING, HEADS, R, Table

ProcessLock = Callable[[str], AbstractContextManager[object]]


class ThreadSafeStore(AwaitableStore, InMemoryStore):
    """`InMemoryStore`, whose own search fails if another thread writes meanwhile."""

    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()

    def get(self, namespace: tuple[str, ...], key: str, *, refresh_ttl: bool | None = None) -> Item | None:
        """Each read of a table first gets its head, and a batch for that one item would take most of the time."""
        with self._lock:
            return self._data.get(namespace, {}).get(key)

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        with self._lock:
            return super().batch(ops)


class _NamedLock:
    def __init__(self) -> None:
        self.threads = threading.RLock()
        self.held = False


class Storage:
    """In memory by default. A workspace passes its own saver, store, indexes and a lock that other processes respect.

    Graph state holds only plain values and messages, so that any saver can keep it with no registered types.
    """

    def __init__(
        self,
        saver: BaseCheckpointSaver | None = None,
        store: BaseStore | None = None,
        process_lock: ProcessLock = nullcontext,
        resources: ExitStack | None = None,
        indexes: Indexes | None = None,
    ) -> None:
        self.saver = saver or InMemorySaver()
        self.store = store or ThreadSafeStore()
        self._process_lock = process_lock
        self._resources = resources or ExitStack()
        self._indexes = indexes
        self._guard = threading.Lock()
        self._locks: WeakValueDictionary[str, _NamedLock] = WeakValueDictionary()
        self._tables: dict[str, Table[Any]] = {}

    def table(self, name: str, model: type[R]) -> Table[R]:
        with self._guard:
            if name not in self._tables:
                self._tables[name] = Table(self.store, name, model, self.lock, self._indexes)
            return self._tables[name]

    def revisions(self) -> dict[str, int]:
        """The revision of each table that was ever written."""
        return {head.key: head.value["revision"] for head in self.store.search(HEADS, limit=EVERYTHING)}

    @contextmanager
    def lock(self, name: str) -> Iterator[None]:
        """Exclude other threads and processes. A thread may take a lock that it already holds."""
        with self._guard:
            lock = self._locks.setdefault(name, _NamedLock())
        with lock.threads:
            if lock.held:
                yield
                return
            with self._process_lock(name):
                lock.held = True
                try:
                    yield
                finally:
                    lock.held = False

    def close(self) -> None:
        self._resources.close()
