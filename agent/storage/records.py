"""Typed tables on top of a LangGraph store."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any, Generic, TypeVar
from uuid import uuid4

from langgraph.store.base import BaseStore, Item, PutOp
from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator

from agent.errors import InputError, explain

HEADS = ("steward", "heads")
CHANGES_KEPT = 64
BATCH = 1000  # records in one statement; databases limit its parameters
EVERYTHING = 10**9  # a store's search gives ten items unless told otherwise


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


def _storable(value: Any) -> Any:
    """Without what a database cannot keep in JSON: a NUL, or half of a surrogate pair."""
    if isinstance(value, str):
        return value.replace("\0", "").encode(errors="replace").decode()
    if isinstance(value, dict):
        return {_storable(key): _storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_storable(item) for item in value]
    return value


R = TypeVar("R", bound=Record)


class Table(Generic[R]):
    """The records of one store namespace, in the order they were first put.

    The store is the truth, and this is a cache of it. Every write also moves the table's *head*: a revision
    number with the ids last changed. A read compares heads, and so sees the writes of other processes.
    """

    def __init__(
        self, store: BaseStore, name: str, model: type[R], lock: Callable[[str], AbstractContextManager[object]]
    ) -> None:
        self._store, self._name, self._model, self._shared_lock = store, name, model, lock
        self._namespace = ("steward", name)
        self._cache_lock = threading.RLock()
        self._records: dict[str, R] = {}
        self._positions: dict[str, int] = {}
        self._revision = 0
        self._changed: list[str] = []

    def get(self, id: str) -> R | None:
        with self._fresh():
            return self._records.get(id)

    def all(self) -> list[R]:
        with self._fresh():
            return list(self._records.values())

    def __len__(self) -> int:
        with self._fresh():
            return len(self._records)

    def put(self, record: R) -> R:
        self._write({record.id: record})
        return record

    def put_all(self, records: list[R]) -> None:
        """Write several records. Each `BATCH` of them is kept whole or not at all."""
        with self.locked():
            for start in range(0, len(records), BATCH):
                self._write({record.id: record for record in records[start : start + BATCH]})

    def update(self, id: str, /, **fields: Any) -> R:
        with self.locked(), self._fresh():
            return self.put(self._model.model_validate({**dict(self._records[id]), **fields}))

    def delete(self, id: str) -> None:
        self._write({id: None})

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

    @contextmanager
    def _fresh(self) -> Iterator[None]:
        with self._cache_lock:
            head = self._store.get(HEADS, self._name)
            if head and head.value["revision"] != self._revision:
                self._load(_last(head.value["changed"], head.value["revision"] - self._revision))
                self._revision, self._changed = head.value["revision"], head.value["changed"]
            yield

    def _load(self, ids: list[str] | None) -> None:
        if ids is None:
            items = self._store.search(self._namespace, limit=EVERYTHING)
            self._records.clear()
            self._positions.clear()
        else:
            found = {id: self._store.get(self._namespace, id) for id in ids}
            items = [item for item in found.values() if item]
            for id in (id for id, item in found.items() if not item):
                self._cache(id, None, 0)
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

    def _write(self, records: dict[str, R | None]) -> None:
        with self.locked(), self._fresh():
            positions = {id: self._positions.get(id, n) for n, id in enumerate(records, self._revision)}
            revision, changed = self._revision + len(records), [*self._changed, *records][-CHANGES_KEPT:]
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
    # Cleaned again, for the sake of nested models and of copies, which skip validation.
    return {**_storable(record.model_dump(mode="json")), "_position": position}


def _last(ids: list[str], count: int) -> list[str] | None:
    return ids[len(ids) - count :] if 0 <= count <= len(ids) else None
