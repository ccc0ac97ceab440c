"""SQLite's indexes on the JSON in the store's table."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager

from agent.storage.indexes import Query

POSITION = "json_extract(CAST(value AS TEXT), '$._position')"


class SqliteIndexes:
    def __init__(self, transaction: Callable[[], AbstractContextManager[sqlite3.Cursor]]) -> None:
        self._transaction = transaction
        self._made: set[str] = set()

    def ids(self, query: Query, newest_first: bool, limit: int, skip: int) -> list[str]:
        order = f"ORDER BY {POSITION} {'DESC' if newest_first else 'ASC'} LIMIT {limit:d} OFFSET {skip:d}"
        return [key for (key,) in self._select("key", query, order)]

    def count(self, query: Query) -> int:
        return self._select("count(*)", query)[0][0]

    def _select(self, what: str, query: Query, order: str = "") -> list[tuple]:
        tests = [f"prefix = '{query.prefix}'"]
        tests += [f"{_field(name)} IN (SELECT json_quote(it.value) FROM json_each(?) AS it)" for name in query.equal]
        tests += [
            f"key IN (SELECT id FROM {self._items(query, name)} WHERE item IN (SELECT value FROM json_each(?)))"
            for name in query.holding
        ]
        # With no statistics, the planner would take the store's index on the prefix and read the whole table.
        index = "sqlite_autoindex_store_1" if query.holding else self._index(query)
        values = [json.dumps(wanted) for wanted in (*query.equal.values(), *query.holding.values())]
        with self._transaction() as cursor:
            sql = f"SELECT {what} FROM store INDEXED BY {index} WHERE {' AND '.join(tests)} {order}"
            return cursor.execute(sql, values).fetchall()

    def _index(self, query: Query) -> str:
        name, columns = query.index_name(*query.equal), ", ".join([*map(_field, query.equal), POSITION, "key"])
        return self._make(
            name, f"CREATE INDEX IF NOT EXISTS {name} ON store ({columns}) WHERE prefix = '{query.prefix}'"
        )

    def _items(self, query: Query, field: str) -> str:
        """SQLite cannot index the items of a list, so triggers keep them in a table of their own."""
        name = query.index_name(field, "items")
        return self._make(
            name,
            f"""
            CREATE TABLE IF NOT EXISTS {name} (item, id, PRIMARY KEY (item, id)) WITHOUT ROWID;
            CREATE INDEX IF NOT EXISTS {name}_id ON {name} (id);
            CREATE TRIGGER IF NOT EXISTS {name}_put AFTER INSERT ON store WHEN new.prefix = '{query.prefix}' BEGIN
                DELETE FROM {name} WHERE id = new.key;
                INSERT OR IGNORE INTO {name} SELECT value, new.key FROM json_each(CAST(new.value AS TEXT), '$.{field}');
            END;
            CREATE TRIGGER IF NOT EXISTS {name}_gone AFTER DELETE ON store WHEN old.prefix = '{query.prefix}' BEGIN
                DELETE FROM {name} WHERE id = old.key;
            END;
            INSERT OR IGNORE INTO {name} SELECT it.value, store.key
                FROM store, json_each(CAST(store.value AS TEXT), '$.{field}') AS it WHERE prefix = '{query.prefix}'
            """,
        )

    def _make(self, name: str, script: str) -> str:
        if name not in self._made:
            with self._transaction() as cursor:
                if not cursor.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchall():
                    cursor.connection.commit()  # a reader that turns into a writer does not wait for other writers
                    cursor.executescript(f"BEGIN IMMEDIATE; {script}; COMMIT")
            self._made.add(name)
        return name


def _field(name: str) -> str:
    return f"json_quote(json_extract(CAST(value AS TEXT), '$.{name}'))"
