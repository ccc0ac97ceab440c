"""Typed tables on top of a LangGraph store."""

import json
import re
import threading
from collections.abc import Callable, Iterable, Iterator, KeysView, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any, Generic, Self, TypeVar, get_origin
from uuid import uuid4

from langgraph.store.base import BaseStore, GetOp, Item, PutOp
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from agent.errors import InputError, explain
from agent.storage.indexes import Indexes, Query
from agent.text import storable

HEADS = ("steward", "heads")
CHANGES_KEPT = 64
BATCH = 1000  # records in one statement; databases limit its parameters
CACHED = 1000  # records that a table keeps in memory, unless `all` was called
PAGE = 200  # records that `scan` holds at a time
EVERYTHING = 10**9  # a store's search gives ten items unless told otherwise
UNSTORABLE = re.compile(r"\\u(?:0000|d[89a-f])")  # as JSON writes a NUL or a surrogate


def new_id() -> str:
    return uuid4().hex[:16]


class Record(BaseModel):
    """One row of a table. Records never change in place, so threads can share them."""

    model_config = ConfigDict(frozen=True)

    id: str = Field(default_factory=new_id)

    @field_validator("*")
    @classmethod
    def _clean(cls, value: Any) -> Any:
        return _storable(value)

    def changed(self, changes: Mapping[str, Any]) -> Self:
        """A copy with other values. Only those are validated, since a whole mail takes much longer."""
        fields = type(self).model_fields
        required = {name: getattr(self, name) for name in _required(type(self))}
        checked = self.model_validate({**required, **changes})
        return self.model_copy(update={name: getattr(checked, name) for name in changes if name in fields})


@cache
def _required(model: type[Record]) -> list[str]:
    return [name for name, field in model.model_fields.items() if field.is_required()]


def _storable(value: Any) -> Any:
    """The value with every text in it cleaned."""
    if isinstance(value, str):
        return storable(value)
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return value


R = TypeVar("R", bound=Record)
T = TypeVar("T")


class Table(Generic[R]):
    """The records of one store namespace, in the order they were first put.

    A table that grows with the owner's mail is asked for what is needed, as in `mails.where(status="waiting")`.
    A workspace answers from an index and reads only those records. `all` is for small tables.

    The store is the truth, and this is a cache of it. Every write also moves the table's *head*: a revision
    number with the ids last changed. A read compares heads, and so sees the writes of other processes.
    """

    def __init__(
        self,
        store: BaseStore,
        name: str,
        model: type[R],
        lock: Callable[[str], AbstractContextManager[object]],
        indexes: Indexes | None = None,
    ) -> None:
        self._store, self._name, self._model, self._shared_lock, self._indexes = store, name, model, lock, indexes
        self._namespace = ("steward", name)
        self._cache_lock = threading.RLock()
        self._records: dict[str, R] = {}
        self._positions: dict[str, int] = {}
        self._is_whole = False  # whether the cache holds every record, in order
        self._revision = 0
        self._changed: list[str] = []

    def get(self, id: str) -> R | None:
        return next(iter(self.get_all([id])), None)

    def get_all(self, ids: Iterable[str]) -> list[R]:
        """Those of these records that exist, in the order asked for."""
        ids = list(ids)
        with self._fresh():
            self._load_missing(ids)
            return [self._records[id] for id in ids if id in self._records]

    def all(self) -> list[R]:
        """Every record. They stay in memory from then on."""
        with self._fresh():
            self._load_everything()
            return list(self._records.values())

    def where(self, **fields: Any) -> list[R]:
        """The records whose fields have these values, oldest first.

        A value is text, a whole number, a truth value or None, or a set or list of them of which any will do.
        A field that is a list of text matches if it holds the value: `mails.where(references=message_ids)`.
        """
        return self._matching(self.get_all(self.ids(**fields)), fields)

    def latest(self, limit: int, skip: int = 0, **fields: Any) -> list[R]:
        """One page of `where`, newest first."""
        return self._matching(self.get_all(self._find(fields, True, limit, skip)), fields)

    def scan(self, ids: list[str] | None = None, /, **fields: Any) -> Iterator[R]:
        """Like `where`, or `get_all` if given ids, but a few records at a time, so that it needs little memory."""
        ids = self.ids(**fields) if ids is None else ids
        for start in range(0, len(ids), PAGE):
            yield from self._matching(self.get_all(ids[start : start + PAGE]), fields)

    def ids(self, **fields: Any) -> list[str]:
        """The ids of `where`, without reading the records."""
        return self._find(fields, False, EVERYTHING, 0)

    def count(self, **fields: Any) -> int:
        if self._indexes:
            return self._indexes.count(self._query(fields))
        if fields:
            return len(self.ids(**fields))
        with self._fresh():
            return len(self._records)

    def __len__(self) -> int:
        return self.count()

    def put(self, record: R) -> R:
        self._write({record.id: record})
        return record

    def put_all(self, records: list[R]) -> None:
        """Write several records. Each `BATCH` of them is kept whole or not at all."""
        with self.locked():
            for batch in _batches(records):
                self._write({record.id: record for record in batch})

    def update(self, id: str, /, **fields: Any) -> R:
        with self.locked(), self._fresh():
            self._load_missing([id])
            return self.put(self._records[id].changed(fields))

    def delete(self, id: str) -> None:
        self._write({id: None})

    def delete_all(self, ids: Iterable[str], ids_are_private: bool = False) -> None:
        """Delete records.

        With `ids_are_private`, the ids are also kept out of the table's head, so other readers must reload the table.
        """
        for batch in _batches(list(ids)):
            self._write(dict.fromkeys(batch), log=not ids_are_private)

    @property
    def revision(self) -> int:
        """Grows with every write."""
        with self._fresh():
            return self._revision

    def changes_since(self, revision: int) -> tuple[int, list[str] | None]:
        """The current revision and the ids changed after `revision`, or None if that is too long ago to know."""
        with self._fresh():
            return self._revision, _last(self._changed, self._revision - revision)

    def locked(self) -> AbstractContextManager[object]:
        """Keep other writers out, in this process and in others, during a read followed by a write.

        Readers are not held up, so a thread that has locked one table may always read another.
        """
        return self._shared_lock(f"table-{self._name}")

    def _find(self, fields: dict[str, Any], newest_first: bool, limit: int, skip: int) -> list[str]:
        query = self._query(fields)
        if not all((*query.equal.values(), *query.holding.values())):
            return []
        if self._indexes:
            return self._indexes.ids(query, newest_first, limit, skip)
        ids = [record.id for record in self._matching(self.all(), fields)]
        return (ids[::-1] if newest_first else ids)[skip : skip + limit]

    def _query(self, fields: dict[str, Any]) -> Query:
        query = Query(".".join(self._namespace), {}, {})
        for name in sorted(fields):
            field, values = self._model.model_fields[name], _storable(list(_choices(fields[name])))
            if self._is_list(name):
                query.holding[name] = values
            else:  # a record written before the field existed has its default
                query.equal[name] = [*values, None] if field.default in values else values
        return query

    def _matching(self, records: list[R], fields: dict[str, Any]) -> list[R]:
        """Filter records by their fields.

        This also runs on an index's results, since a record may have changed after the query.
        """
        for name, value in fields.items():
            wanted = _choices(value)
            if self._is_list(name):
                records = [record for record in records if not wanted.isdisjoint(getattr(record, name))]
            else:
                records = [record for record in records if getattr(record, name) in wanted]
        return records

    def _is_list(self, name: str) -> bool:
        return get_origin(self._model.model_fields[name].annotation) is list

    @contextmanager
    def _fresh(self) -> Iterator[None]:
        with self._cache_lock:
            head = self._store.get(HEADS, self._name)
            if head and head.value["revision"] != self._revision:
                changed = _last(head.value["changed"], head.value["revision"] - self._revision)
                if changed is None or not self._is_whole:
                    self._empty_cache()
                else:
                    self._load(changed)
                self._revision, self._changed = head.value["revision"], head.value["changed"]
            if not self._indexes:
                self._load_everything()
            yield

    def _empty_cache(self) -> None:
        self._records, self._positions, self._is_whole = {}, {}, False

    def _load_everything(self) -> None:
        if self._is_whole:
            return
        self._empty_cache()
        if self._indexes:
            self._load(self.ids())
        else:
            self._cache_items(self._store.search(self._namespace, limit=EVERYTHING))
        self._is_whole = True

    def _load_missing(self, ids: list[str]) -> None:
        if not self._is_whole:
            if len(self._records) > CACHED:
                self._empty_cache()
            self._load([id for id in ids if id not in self._records and id == _storable(id)])

    def _load(self, ids: list[str]) -> None:
        for batch in _batches(list(dict.fromkeys(ids))):
            found = self._store.batch([GetOp(self._namespace, id, refresh_ttl=False) for id in batch])
            for id in (id for id, item in zip(batch, found, strict=True) if not item):
                self._cache(id, None, 0)
            self._cache_items([item for item in found if isinstance(item, Item)])

    def _cache_items(self, items: Sequence[Item]) -> None:
        for item in sorted(items, key=lambda item: item.value["_position"]):
            if self._positions.get(item.key) != item.value["_position"]:  # deleted and put again: it moves to the end
                self._records.pop(item.key, None)
            self._cache(item.key, self._read(item), item.value["_position"])

    def _read(self, item: Item) -> R:
        try:
            return self._model.model_validate(item.value)
        except ValidationError as error:
            raise InputError(
                f"The workspace is damaged at {self._name}/{item.key}. {explain(error)} Restore a backup."
            ) from None

    def _write(self, records: dict[str, R | None], log: bool = True) -> None:
        with self.locked(), self._fresh():
            self._load_missing(list(records))
            positions = {id: self._positions.get(id, n) for n, id in enumerate(records, self._revision)}
            revision, changed = self._revision + len(records), [*self._changed, *records][-CHANGES_KEPT:] if log else []
            writes = [
                PutOp(self._namespace, id, record and _row(record, positions[id])) for id, record in records.items()
            ]
            self._store.batch([*writes, PutOp(HEADS, self._name, {"revision": revision, "changed": changed})])
            self._revision, self._changed = revision, changed
            for id, record in records.items():
                self._cache(id, record, positions[id])

    def _cache(self, id: str, record: R | None, position: int) -> None:
        if record:
            self._records[id], self._positions[id] = record, position
        else:
            self._records.pop(id, None)
            self._positions.pop(id, None)


def _row(record: Record, position: int) -> dict[str, Any]:
    # Cleaned again, for the sake of nested models and of copies, which skip validation. Looking first is quicker.
    row = {**record.model_dump(mode="json"), "_position": position}
    return _storable(row) if UNSTORABLE.search(json.dumps(row)) else row


def _last(ids: list[str], count: int) -> list[str] | None:
    return ids[len(ids) - count :] if 0 <= count <= len(ids) else None


def _choices(value: Any) -> set[Any]:
    return set(value) if isinstance(value, set | frozenset | list | tuple | KeysView) else {value}


def _batches(items: list[T]) -> Iterator[list[T]]:
    return (items[start : start + BATCH] for start in range(0, len(items), BATCH))
