"""A workspace in a folder: one SQLite file, and a lock file for each lock while it is held."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.store.sqlite import SqliteStore

from agent.errors import InputError, ServiceError
from agent.storage import Storage
from agent.storage.awaitable import AwaitableSaver, AwaitableStore
from agent.storage.format import FORMAT, check_format, damaged, foreign
from agent.storage.sqlite_indexes import SqliteIndexes

DATABASE = "steward.sqlite"
IN_USE = ".in-use-"
APPLICATION_ID = int.from_bytes(b"Stwd")
TABLES = {"store", "checkpoints", "writes"}
CHECKED_AT_OPEN = 4 * 2**20  # bytes; the check reads the whole file, so a larger one is left to doctor and backup


class _Store(AwaitableStore, SqliteStore):
    @contextmanager
    def _cursor(self, *, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        """Rolls back a batch that fails. LangGraph's own commits the part that was done."""
        with _explained(), self.lock, self.conn, closing(self.conn.cursor()) as cursor:
            cursor.execute("BEGIN")
            yield cursor


class _Saver(AwaitableSaver, SqliteSaver):
    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with _explained(), self.lock, self.conn, closing(self.conn.cursor()) as cursor:
            yield cursor


def open_folder(folder: Path) -> Storage:
    path = folder / DATABASE
    with ExitStack() as resources:
        try:
            make_private_folder(folder)
            with file_lock(folder, "open"), _explained():
                if not path.exists() and not _log_of(path).exists():
                    _create(path)
                inspect(path)
                is_in_use(folder)  # clears away the marks of processes that died
                resources.enter_context(_holding(folder / f"{IN_USE}{uuid4().hex}.lock"))
                store = _Store(resources.enter_context(closing(_connect(path, synchronous="FULL"))))
                # Checkpoints share the store's log, so the store's next flush to disk takes them along.
                saver = _Saver(resources.enter_context(closing(_connect(path, synchronous="NORMAL"))))
                store.setup()
                saver.setup()
        except OSError as error:
            raise InputError(
                f"{folder} cannot be a workspace: {error.strerror}. Choose a folder that you can write to."
            ) from None
        return Storage(
            saver, store, partial(_explained_lock, folder), resources.pop_all(), SqliteIndexes(store._cursor)
        )


def make_private_folder(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    if not any(folder.iterdir()):  # a folder with other things in it is not ours to change
        folder.chmod(0o700)


def empty_log(storage: Storage) -> None:
    """SQLite's write-ahead log holds the old text of deleted rows until it is folded into the database and cut."""
    if isinstance(store := storage.store, _Store):
        with _explained(), store.lock:
            is_busy, *_ = store.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        if is_busy:
            raise ServiceError(
                "It is gone, but another program is reading the workspace, so a copy is still in the database's "
                "log. Close that program, and the copy goes when Steward closes."
            )


def _create(path: Path) -> None:
    """Built under another name, so that a crash leaves a whole workspace or none."""
    for leftover in path.parent.glob(f"{DATABASE}.new*"):
        leftover.unlink()
    new = path.with_name(f"{DATABASE}.new")
    new.touch(mode=0o600)  # SQLite gives its log files the same mode
    with closing(_connect(new, synchronous="FULL")) as connection:
        connection.executescript(f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};")
        SqliteStore(connection).setup()
        SqliteSaver(connection).setup()
    new.replace(path)


def inspect(path: Path, thoroughly: bool = False, where: str = "") -> None:
    """Refuse a file that is not a sound workspace, without changing it."""
    where = where or str(path.parent)
    if not path.exists():
        raise damaged(where, f"{DATABASE} is missing")
    try:
        with closing(read_only(path)) as connection:
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
            if tables and connection.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
                raise foreign(str(path))
            check_format(connection.execute("PRAGMA user_version").fetchone()[0], where)
            in_full = thoroughly or path.stat().st_size <= CHECKED_AT_OPEN
            if not tables >= TABLES or (in_full and connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",)):
                raise damaged(where, f"parts of {DATABASE} are missing or garbled")
    except sqlite3.OperationalError:  # busy or unreadable, which is not damage
        raise
    except sqlite3.DatabaseError as error:
        raise damaged(where, str(error)) from None


def read_only(path: Path) -> sqlite3.Connection:
    # Even a read-only connection makes log files, unless it is told that nobody else is writing.
    mode = "mode=ro" if _log_of(path).exists() else "immutable=1"
    return sqlite3.connect(f"{path.as_uri()}?{mode}", uri=True, timeout=60)


def _connect(path: Path, synchronous: str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
    connection.executescript(f"PRAGMA synchronous = {synchronous}; PRAGMA secure_delete = ON;")
    return connection


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def is_in_use(folder: Path) -> bool:
    """Whether any process has the workspace open. Hold the lock named "open".

    SQLite's own locks cannot tell, since a process loses them as soon as it reads the database's file by itself.
    """
    try:
        for mark in folder.glob(f"{IN_USE}*.lock"):
            with _holding(mark, timeout=0):
                pass
    except Timeout:
        return True
    return False


def file_lock(folder: Path, name: str) -> AbstractContextManager[None]:
    """The system frees it when its process dies. Each name has its own file, so unrelated locks never meet."""
    return _holding(folder / f".{hashlib.sha256(name.encode()).hexdigest()[:24]}.lock")


@contextmanager
def _holding(path: Path, timeout: float = -1) -> Iterator[None]:
    with FileLock(path, timeout, mode=0o600, thread_local=False, poll_interval=0.005):
        try:
            yield
        finally:
            with suppress(OSError):  # a waiter notices that its file has gone, and makes another
                path.unlink()


@contextmanager
def _explained_lock(folder: Path, name: str) -> Iterator[None]:
    with ExitStack() as held:
        try:
            held.enter_context(file_lock(folder, name))
        except OSError as error:
            raise ServiceError(
                f"The workspace could not be written: {error.strerror}. Check the disk, and your rights to {folder}."
            ) from None
        yield


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CORRUPT:
            raise ServiceError(f"The workspace is damaged: {error}. Restore a backup.") from error
        raise ServiceError(f"The workspace could not be read or written: {error}. Check the disk.") from error
