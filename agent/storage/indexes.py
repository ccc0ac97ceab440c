"""How a table asks its database for the ids of some records, so that it need not read them all."""

import hashlib
from dataclasses import dataclass
from typing import Any, Protocol


@dataclass(frozen=True)
class Query:
    """A lookup in one table.

    Its names come from the code and may be written into SQL, but its values must be passed as parameters.
    """

    prefix: str  # the table's namespace, as the store writes it
    equal: dict[str, list[Any]]  # each of these fields has one of its values; None stands for a missing field too
    holding: dict[str, list[Any]]  # each of these fields is a list that holds one of its values

    def index_name(self, *fields: str) -> str:
        return f"steward_{hashlib.sha256(' '.join([self.prefix, *fields]).encode()).hexdigest()[:16]}"


class Indexes(Protocol):
    """An index is made when a query first needs it. From then on the database keeps it right, whoever writes."""

    def ids(self, query: Query, newest_first: bool, limit: int, skip: int) -> list[str]: ...

    def count(self, query: Query) -> int: ...
