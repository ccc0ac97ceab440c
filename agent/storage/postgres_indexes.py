"""PostgreSQL's indexes on the JSON in the store's table."""

from typing import Any

from psycopg.types.json import Jsonb
from psycopg_pool import ConnectionPool

from agent.storage.indexes import Query

POSITION = "((value -> '_position')::bigint)"


class PostgresIndexes:
    def __init__(self, pool: ConnectionPool[Any]) -> None:
        self._pool = pool
        self._made: set[str] = set()

    def ids(self, query: Query, newest_first: bool, limit: int, skip: int) -> list[str]:
        order = f"ORDER BY {POSITION} {'DESC' if newest_first else 'ASC'} LIMIT {limit:d} OFFSET {skip:d}"
        return [row["key"] for row in self._select("key", query, order)]

    def count(self, query: Query) -> int:
        return self._select("count(*)", query)[0]["count"]

    def _select(self, what: str, query: Query, order: str = "") -> list[dict[str, Any]]:
        own = f"prefix = '{query.prefix}'"
        columns = ", ".join([*map(_field, query.equal), POSITION])
        self._make(query.index_name(*query.equal), f"({columns}) INCLUDE (key) WHERE {own}")
        for name in query.holding:
            self._make(query.index_name(name, "items"), f"USING gin ((value -> '{name}')) WHERE {own}")
        digests = "ARRAY(SELECT md5(it::text) FROM jsonb_array_elements(%s) AS it)"
        tests = [own, *(f"{_field(name)} = ANY({digests})" for name in query.equal)]
        tests += [f"value -> '{name}' ?| %s::text[]" for name in query.holding]
        values = [*map(Jsonb, query.equal.values()), *query.holding.values()]
        with self._pool.connection() as connection:
            return connection.execute(
                f"SELECT {what} FROM store WHERE {' AND '.join(tests)} {order}", values
            ).fetchall()

    def _make(self, name: str, definition: str) -> None:
        if name in self._made:
            return
        with self._pool.connection() as connection, connection.transaction():
            if not connection.execute("SELECT to_regclass(%s) AS index", [name]).fetchone()["index"]:
                connection.execute("LOCK TABLE store IN SHARE ROW EXCLUSIVE MODE")  # one maker at a time
                connection.execute(f"CREATE INDEX IF NOT EXISTS {name} ON store {definition}")
        self._made.add(name)


def _field(name: str) -> str:
    """A digest, since an index refuses a long value and a sender chooses how long a Message-ID is."""
    return f"md5(coalesce(value -> '{name}', 'null')::text)"
