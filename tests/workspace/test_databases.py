"""What is particular to a folder or a PostgreSQL database: refusals, privacy, failures and other processes."""

import multiprocessing
import sqlite3
import sys
import time
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from agent.errors import InputError, ServiceError, StewardError
from agent.storage.records import Record
from agent.storage.workspace import open_storage
from tests.support.postgres import run_sql
from tests.support.servers import free_port

FOLDER, DATABASE = Path("kept"), Path("kept/steward.sqlite")
forked = multiprocessing.get_context("fork")


class Row(Record):
    text: str = ""


def run_sqlite(script):
    with closing(sqlite3.connect(DATABASE)) as connection:
        connection.executescript(script)


def contents():
    return {path.name: path.read_bytes() for path in FOLDER.iterdir()}


def fill(workspace):
    with closing(open_storage(workspace)) as storage:
        storage.table("rows", Row).put_all([Row(id=str(n), text="words " * 50) for n in range(200)])


def overwrite_the_middle():
    data = bytearray(DATABASE.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 12000] = b"\xff" * 12000
    DATABASE.write_bytes(data)


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        (lambda: run_sqlite("PRAGMA user_version = 99"), "newer Steward"),
        (lambda: run_sqlite("PRAGMA application_id = 0"), "another program"),
        (lambda: run_sqlite("DROP TABLE checkpoints"), "damaged"),
        (lambda: DATABASE.write_bytes(b"not a database " * 99), "damaged"),
        (lambda: DATABASE.write_bytes(DATABASE.read_bytes()[:30000]), "damaged"),
        (lambda: DATABASE.write_bytes(b""), "damaged"),
        (lambda: DATABASE.rename(f"{DATABASE}-wal"), "damaged"),
        (overwrite_the_middle, "damaged"),
    ],
)
def test_a_spoiled_folder_is_refused_and_left_untouched(spoil, says):
    fill("kept")
    spoil()
    before = contents()
    with pytest.raises(InputError, match=says):
        open_storage("kept")
    assert contents() == before


@pytest.mark.parametrize(
    ("spoil", "says"),
    [
        ("UPDATE steward_workspace SET format = 99", "newer Steward"),
        ("DROP TABLE steward_workspace", "another program"),
        ("DELETE FROM steward_workspace", "damaged"),
        ("DROP TABLE checkpoints", "damaged"),
    ],
)
def test_a_spoiled_database_is_refused_and_left_untouched(postgres, spoil, says):
    url = postgres.new_database()
    fill(url)
    run_sql(url, spoil)
    listing = (
        "SELECT tablename, (SELECT count(*) FROM store) FROM pg_tables WHERE schemaname = current_schema ORDER BY 1"
    )
    before = run_sql(url, listing)
    with pytest.raises(InputError, match=says):
        open_storage(url)
    assert run_sql(url, listing) == before


def test_a_record_of_the_wrong_shape_is_reported_as_damage(workspace, opened):
    fill(workspace)
    storage = opened(workspace)
    storage.store.put(("steward", "rows"), "7", {"text": 7, "_position": 7})
    with pytest.raises(InputError, match="damaged"):
        storage.table("rows", Row).all()


def test_files_are_private_and_locks_leave_none_behind(opened):
    storage = opened("kept")
    for n in range(50):
        with storage.lock(f"mail-{n}"):
            storage.table("rows", Row).put(Row())
            assert {path.stat().st_mode & 0o777 for path in FOLDER.iterdir()} == {0o600}
    assert FOLDER.stat().st_mode & 0o777 == 0o700
    [in_use] = FOLDER.glob(".in-use-*")
    assert set(contents()) == {"steward.sqlite", "steward.sqlite-wal", "steward.sqlite-shm", in_use.name}
    storage.close()
    assert not in_use.exists()


def test_what_is_deleted_leaves_the_file():
    with closing(open_storage("kept")) as storage:
        storage.table("rows", Row).put(Row(id="a", text="under the blue pot"))
        storage.table("rows", Row).delete("a")
    assert b"blue pot" not in b"".join(contents().values())


def test_a_file_is_not_a_workspace():
    FOLDER.write_text("notes")
    with pytest.raises(InputError, match="Choose a folder"):
        open_storage("kept")


@pytest.mark.parametrize("write", [lambda table: table.put(Row(id="new")), lambda table: table.delete("7")])
def test_a_write_is_undone_if_its_head_cannot_be_written(workspace, opened, write):
    fill(workspace)
    if "://" in workspace:
        run_sql(workspace, "ALTER TABLE store ADD CHECK (prefix <> 'steward.heads') NOT VALID")
    else:
        with closing(sqlite3.connect(Path(workspace, DATABASE.name))) as connection:
            connection.execute(
                "CREATE TRIGGER full BEFORE INSERT ON store WHEN NEW.prefix = 'steward.heads' "
                "BEGIN SELECT RAISE(ABORT, 'disk is full'); END"
            )
    table = opened(workspace).table("rows", Row)
    before = table.all()
    with pytest.raises(ServiceError):
        write(table)
    assert table.all() == opened(workspace).table("rows", Row).all() == before


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://steward:Secret@127.0.0.1:{port}/postgres",
        "postgresql://steward:Secret@127.0.0.1:{closed}/postgres",
        "postgresql://steward:Secret%zz@127.0.0.1:{port}/postgres",
        "postgresql://127.0.0.1:Secret/postgres",
        "postgresql://127.0.0.1:{port}/postgres?user=steward&Secret=1",
        "postgresql+psycopg://steward:Secret@127.0.0.1:{port}/postgres",
        "postgresql:/steward:Secret@127.0.0.1:{port}/postgres",
        "host=127.0.0.1 port={port} password=Secret",
    ],
)
def test_no_error_shows_the_password(postgres, address, caplog):
    with pytest.raises(StewardError) as caught:
        open_storage(address.format(port=postgres.port, closed=free_port()))
    assert "Secret" not in "".join(traceback.format_exception(caught.value)) + caplog.text
    assert list(Path().iterdir()) == []


def test_the_missing_extra_is_named(monkeypatch):
    monkeypatch.delitem(sys.modules, "agent.storage.postgres", raising=False)
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(InputError, match=r"pip install -e .*\[postgres\]"):
        open_storage(f"postgresql://127.0.0.1:{free_port()}/steward")


def test_work_goes_on_after_the_database_drops_every_connection(postgres, opened):
    url = postgres.new_database()
    table = opened(url).table("rows", Row)
    table.put(Row())
    others = "datname = current_database() AND pid <> pg_backend_pid()"
    run_sql(url, f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE {others}")
    table.put(Row())
    assert len(table) == 2


def test_several_may_create_one_workspace_at_once(workspace):
    def open_and_write(_):
        with closing(open_storage(workspace)) as storage:
            storage.table("rows", Row).put(Row())
            return len(storage.table("rows", Row))

    with ThreadPoolExecutor(4) as pool:
        assert max(pool.map(open_and_write, range(4))) == 4


def test_a_lock_keeps_another_process_out_until_its_holder_is_killed(workspace, opened):
    def hold():
        with open_storage(workspace).lock("mail"):
            held.set()
            time.sleep(60)

    def take():
        with opened(workspace).lock("mail"):
            return "taken"

    held = forked.Event()
    holder = forked.Process(target=hold, daemon=True)
    holder.start()
    assert held.wait(60)
    with ThreadPoolExecutor() as pool:
        waiter = pool.submit(take)
        with pytest.raises(TimeoutError):
            waiter.result(timeout=0.4)
        holder.kill()
        assert waiter.result(timeout=60) == "taken"
