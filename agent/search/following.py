"""Keeps an index in step with the tables that it is derived from."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from agent.search.index import Document, SearchIndex
from agent.storage.records import Table


class IndexedTable(NamedTuple):
    table: Table[Any]
    version: Callable[[Any], str | None]  # a record is indexed again when this changes, and left out while it is None
    document: Callable[[Any], Document]
    prefix: str = ""  # sets its ids apart from those of the index's other sources


class FollowingIndex:
    """A search index that follows changes to its tables, whichever process makes them.

    It is built on first use, and holds no records.
    """

    def __init__(self) -> None:
        self._lock = threading.RLock()
        self._index = SearchIndex()
        self._revisions: dict[str, int] = {}
        self._versions: dict[str, dict[str, int]] = {}

    @property
    def is_built(self) -> bool:
        return bool(self._revisions)

    @contextmanager
    def fresh(self, sources: Sequence[IndexedTable]) -> Iterator[SearchIndex]:
        with self._lock:
            for source in sources:
                self._catch_up(source)
            yield self._index

    def _catch_up(self, source: IndexedTable) -> None:
        table, known = source.table, self._versions.setdefault(source.prefix, {})
        revision, ids = table.changes_since(self._revisions.get(source.prefix, 0))
        if ids is None or source.prefix not in self._revisions:
            gone, records = set(known), table.scan()
        else:
            gone, records = set(ids), table.get_all(ids)
        for record in records:
            if (version := source.version(record)) is None:
                continue
            gone.discard(record.id)
            if known.get(record.id) != hash(version):
                self._index.put(source.prefix + record.id, source.document(record))
                known[record.id] = hash(version)
        for id in gone & known.keys():
            self._index.remove(source.prefix + id)
            del known[id]
        self._revisions[source.prefix] = revision


_indexes: WeakKeyDictionary[Table[Any], FollowingIndex] = WeakKeyDictionary()


def index_of(table: Table[Any]) -> FollowingIndex:
    """The index that belongs to a table. It is kept with the table, because a context may be built many times."""
    return _indexes.setdefault(table, FollowingIndex())
