"""Copies a folder workspace to one file, and back."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from agent.errors import InputError, ServiceError, StewardError
from agent.storage import Storage
from agent.storage.sqlite import DATABASE, file_lock, inspect, is_in_use, make_private_folder, open_folder, read_only


def back_up(workspace: str, file: Path) -> None:
    """The copy is of one moment, and other processes may go on writing while it is made."""
    source, file = _folder(workspace) / DATABASE, file.expanduser().absolute()
    if not source.exists():
        raise InputError(f"There is no workspace in {source.parent}. Check STEWARD_WORKSPACE.")
    if file.exists():
        raise InputError(f"{file} exists already, and was left untouched. Choose a new name.")
    with _explained(), closing(open_folder(source.parent)), _copy_of(source, file.parent) as copy:
        _move(copy, file)


def restore(workspace: str, file: Path, prepare: Callable[[Storage, Storage], None]) -> Path | None:
    """Put a backup in place once `prepare` has seen it and the former workspace. Gives the former's new file."""
    folder, file = _folder(workspace), file.expanduser().absolute()
    if not file.is_file():
        raise InputError(f"There is no file {file}.")
    with _explained():
        inspect(file, thoroughly=True, where=str(file))
        make_private_folder(folder)
        with _copy_of(file, folder) as copy, file_lock(folder, "open"):  # nobody opens the workspace meanwhile
            _refuse_if_open(folder / DATABASE)
            with closing(open_folder(copy.parent)) as storage, _what_is_left(folder) as left:
                prepare(storage, left)
            former = _set_aside(folder)
            _move(copy, folder / DATABASE)
    return former


@contextmanager
def _what_is_left(folder: Path) -> Iterator[Storage]:
    """A copy of the workspace that is about to be replaced, or an empty one if it is missing or damaged."""
    with ExitStack() as stack:
        try:
            copy = stack.enter_context(_copy_of(folder / DATABASE, folder))
            left = stack.enter_context(closing(open_folder(copy.parent)))
        except (sqlite3.DatabaseError, StewardError):
            left = Storage()
        yield left


def _folder(workspace: str) -> Path:
    if not workspace.strip():
        raise InputError("Set STEWARD_WORKSPACE to the workspace's folder first.")
    if "://" in workspace or "password=" in workspace:
        raise InputError("This is for a workspace in a folder. For PostgreSQL, use pg_dump and pg_restore.")
    return Path(workspace.strip()).expanduser().absolute()


@contextmanager
def _copy_of(source: Path, beside: Path) -> Iterator[Path]:
    """A checked copy in a hidden folder, so that a crash never leaves half a file under the real name."""
    with TemporaryDirectory(prefix=".steward-", dir=beside) as scratch:
        copy = Path(scratch, DATABASE)
        copy.touch(mode=0o600)
        with closing(read_only(source)) as connection:
            connection.execute("VACUUM INTO ?", [str(copy)])
        inspect(copy, thoroughly=True, where=str(source))
        yield copy


def _refuse_if_open(database: Path) -> None:
    refusal = InputError("The workspace is open, and was left untouched. Stop Steward, then restore.")
    if is_in_use(database.parent):
        raise refusal
    if not database.exists():
        return
    try:
        with closing(sqlite3.connect(database, timeout=0)) as connection:
            connection.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    except sqlite3.DatabaseError as error:  # any other error is damage, which is what a restore is for
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise refusal from None


def _set_aside(folder: Path) -> Path | None:
    former = folder / f"before-restore-{datetime.now(UTC):%Y-%m-%d-%H%M%S-%f}.sqlite"
    for suffix in ("", "-wal", "-shm"):
        if (part := folder / f"{DATABASE}{suffix}").exists():
            part.rename(f"{former}{suffix}")
    return former if former.exists() else None


def _move(copy: Path, target: Path) -> None:
    with copy.open("r+b") as written:  # SQLite does not flush what VACUUM INTO writes
        os.fsync(written.fileno())
    copy.replace(target)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        reason = error.strerror if isinstance(error, OSError) else error
        raise ServiceError(f"No copy could be made: {reason}. Check the folder and its disk.") from error
