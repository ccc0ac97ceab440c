"""A workspace in PostgreSQL, which several processes on several machines can share."""

import hashlib
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.store.postgres import PostgresStore
from psycopg.conninfo import conninfo_to_dict
from psycopg.rows import DictRow, dict_row
from psycopg_pool import ConnectionPool

from agent.errors import InputError, ServiceError
from agent.storage import Storage
from agent.storage.awaitable import AwaitableSaver
from agent.storage.format import FORMAT, check_format, damaged, foreign
from agent.storage.postgres_indexes import PostgresIndexes

Connection = psycopg.Connection[DictRow]

WHERE = "this PostgreSQL database"
MARKER = "steward_workspace"
TABLES = {"store", "checkpoints", "checkpoint_blobs", "checkpoint_writes"}
WAIT_SECONDS = 10

# The driver's messages can quote pieces of the URL, so none is ever passed on.
ADVICE = {
    "password": "It refused the login. Check the user name and password in the URL.",
    "does not exist": "The database or user does not exist. Create it first.",
    "permission denied": "The user needs the right to create and change tables there.",
    "ssl": "Check the TLS options in the URL.",
    "disk": "Its disk may be full.",
    "": "Check that it is running, and the host and port in the URL.",
}


class _Saver(AwaitableSaver, PostgresSaver):
    """The store needs no such help: it is awaitable already."""


class _Pool(ConnectionPool[Connection]):
    @contextmanager
    def connection(self, timeout: float | None = None) -> Iterator[Connection]:
        with _explained(), super().connection(timeout) as connection:
            yield connection


class _AdvisoryLocks:
    """Locks that the server frees when their process dies.

    They share one connection and never block on it, so that nested locks cannot use up the pool.
    """

    def __init__(self, options: dict[str, Any]) -> None:
        self._options = options
        self._guard = threading.Lock()
        self._connection = Connection.connect(**options)

    @contextmanager
    def hold(self, name: str) -> Iterator[None]:
        key = int.from_bytes(hashlib.sha256(f"steward {name}".encode()).digest()[:8], signed=True)
        with _explained():
            while not (connection := self._take(key)):
                time.sleep(0.01)
        try:
            yield
        finally:
            with suppress(psycopg.OperationalError):  # a lost connection has let go already
                connection.execute("SELECT pg_advisory_unlock(%s)", [key])

    def close(self) -> None:
        self._connection.close()

    def _take(self, key: int) -> Connection | None:
        with self._guard:
            try:
                return self._try(key)
            except psycopg.OperationalError:
                if not self._connection.broken:
                    raise
                self._connection = Connection.connect(**self._options)
                return self._try(key)

    def _try(self, key: int) -> Connection | None:
        row = self._connection.execute("SELECT pg_try_advisory_lock(%s) AS taken", [key]).fetchone()
        return self._connection if row and row["taken"] else None


def open_database(url: str) -> Storage:
    try:
        address = {"connect_timeout": WAIT_SECONDS, **conninfo_to_dict(url)}
    except (psycopg.Error, UnicodeError):
        raise InputError(
            "Write the workspace as postgresql://user:password@host:5432/database, "
            "with any special characters in the password percent-encoded."
        ) from None
    options = {**address, "autocommit": True, "row_factory": dict_row}
    with ExitStack() as resources, _explained():
        locks = resources.enter_context(closing(_AdvisoryLocks(options)))
        pool = _Pool(
            kwargs=options, min_size=1, max_size=4, timeout=WAIT_SECONDS, check=_Pool.check_connection, open=True
        )
        resources.callback(pool.close)
        saver, store = _Saver(pool), PostgresStore(pool)
        with locks.hold("open"), pool.connection() as connection:
            _inspect_or_claim(connection)
            saver.setup()
            store.setup()
            connection.execute("UPDATE steward_workspace SET ready = true WHERE NOT ready")
        return Storage(saver, store, locks.hold, resources.pop_all(), PostgresIndexes(pool))


def _inspect_or_claim(connection: Connection) -> None:
    listed = connection.execute("SELECT tablename FROM pg_tables WHERE schemaname = current_schema()")
    tables = {row["tablename"] for row in listed}
    if MARKER not in tables:
        if tables & TABLES:
            raise foreign("This PostgreSQL database")
        with connection.transaction():
            connection.execute("CREATE TABLE steward_workspace (format integer NOT NULL, ready boolean NOT NULL)")
            connection.execute("INSERT INTO steward_workspace VALUES (%s, false)", [FORMAT])
        return
    marker = connection.execute("SELECT * FROM steward_workspace").fetchone() or {}
    check_format(marker.get("format", 0), WHERE)
    if marker.get("ready") and not tables >= TABLES:
        raise damaged(WHERE, f"it has lost the table {min(TABLES - tables)}")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (psycopg.Error, UnicodeError) as error:
        advice = next(advice for sign, advice in ADVICE.items() if sign in str(error).lower())
        raise ServiceError(f"The workspace's PostgreSQL server failed ({type(error).__name__}). {advice}") from None
