import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from typer.testing import CliRunner

from agent import Assistant, Settings
from agent.cli import cli
from agent.errors import InputError, StewardError
from agent.mail.outbox import Outgoing
from agent.runtime.restoring import MAY_BE_DONE, restore_workspace
from agent.storage.backup import back_up
from agent.storage.records import Record
from agent.storage.sqlite import DATABASE
from tests.support.letters import MEETING, NOW, OWNER
from tests.support.mail import ACCEPT

FOLDER, FILE = "work space #1?", Path("copy é.sqlite")


def started(workspace=FOLDER):
    assistant = Assistant(Settings(owner=OWNER, timezone="UTC", workspace=workspace), now=lambda: NOW)
    assistant.wait()
    return assistant


def test_the_commands_bring_back_a_waiting_approval_and_keep_what_they_replace(monkeypatch):
    monkeypatch.setenv("STEWARD_WORKSPACE", FOLDER)
    with started() as assistant:
        assistant.receive(MEETING)
        [waiting] = assistant.pending()
        assert CliRunner().invoke(cli, ["backup", str(FILE)]).exit_code == 0
        assistant.decide(waiting.id, {"type": "ignore"})
        with pytest.raises(InputError, match="Stop Steward"):
            restore_workspace(FOLDER, FILE)
        assistant.remember("user", "The app still writes.")
    assert FILE.stat().st_mode & 0o777 == 0o600
    said = CliRunner().invoke(cli, ["restore", str(FILE)]).output
    with started() as assistant:
        assert (assistant.pending(), assistant.recent()) == ([waiting], [])
        assistant.decide(waiting.id, ACCEPT)
        assert len(assistant.sent()) == 1
    [former] = Path(FOLDER).glob("before-restore-*")
    assert former.name in said
    restore_workspace("elsewhere", former)
    with started("elsewhere") as assistant:
        assert [entry.content for entry in assistant.recent()] == ["The app still writes."]


def test_a_backup_made_during_writes_is_of_one_moment(opened):
    table, stop = opened(FOLDER).table("rows", Record), threading.Event()

    def write():
        while not stop.is_set():
            table.put_all([Record() for _ in range(7)])

    writer = threading.Thread(target=write)
    writer.start()
    try:
        for number in range(5):
            back_up(FOLDER, Path(f"{number}.sqlite"))
    finally:
        stop.set()
        writer.join()
    for number in range(5):
        restore_workspace(f"copy {number}", Path(f"{number}.sqlite"))
        copy = opened(f"copy {number}").table("rows", Record)
        assert len(copy) % 7 == 0
        assert copy.ids() == table.ids()[: copy.revision]


def test_what_was_under_way_at_the_backup_is_not_done_again_unasked():
    with started() as assistant:
        [mail] = assistant.receive(MEETING)
        assistant.runner.decide(mail.approval.id, ACCEPT)
        queued = Outgoing(id="q", mail_id="", at=NOW, raw="", delivery="send", state="queued")
        assistant.context.outbox.table.put(queued)
        back_up(FOLDER, FILE)
    restore_workspace(FOLDER, FILE)
    with started() as assistant:
        assert [outgoing.state for outgoing in assistant.context.outbox.table.all()] == ["unknown"]
        assert assistant.context.mails.get(mail.id).outcome == MAY_BE_DONE
        assistant.retry(mail.id)
        assert len(assistant.sent()) == 2


def test_a_damaged_workspace_is_replaced_by_one_from_the_first_release():
    started().close()
    Path(FOLDER, DATABASE).write_bytes(b"not a database " * 99)
    shutil.copyfile(Path(__file__).parents[1] / "released/format-1.sqlite", FILE)
    before = FILE.read_bytes()
    assert restore_workspace(FOLDER, FILE).read_bytes().startswith(b"not a database")
    with started() as assistant:
        assert (len(assistant.pending()), FILE.read_bytes()) == (5, before)


@pytest.mark.parametrize("spoil", [lambda _: b"", lambda _: b"words " * 999, lambda whole: whole[: len(whole) // 2]])
def test_a_bad_backup_is_refused_and_the_workspace_stays(spoil):
    started().close()
    back_up(FOLDER, FILE)
    FILE.write_bytes(spoil(FILE.read_bytes()))
    before = {path: path.read_bytes() for path in Path(FOLDER).iterdir()}
    with pytest.raises(InputError, match=f"{FILE} is damaged"):
        restore_workspace(FOLDER, FILE)
    assert {path: path.read_bytes() for path in Path(FOLDER).iterdir()} == before


@pytest.mark.parametrize(
    ("workspace", "file", "advice"),
    [
        ("", "new", "Set STEWARD_WORKSPACE"),
        ("postgresql://kim:secret@db.example/mail", "new", "pg_dump"),
        ("mistyped", "new", "There is no workspace"),
        (FOLDER, f"{FOLDER}/{DATABASE}", "exists already"),
        (FOLDER, "missing/new", "No such file or directory"),
    ],
)
def test_a_backup_that_cannot_be_made_says_why(workspace, file, advice):
    started().close()
    with pytest.raises(StewardError, match=advice):
        back_up(workspace, Path(file))
    assert [path.name for path in Path().iterdir()] == [FOLDER]


@pytest.mark.parametrize("is_lost", [False, True])
def test_what_was_approved_since_the_backup_is_not_offered_as_new(is_lost):
    with started() as assistant:
        [mail] = assistant.receive(MEETING)
        back_up(FOLDER, FILE)
        assistant.decide(mail.approval.id, ACCEPT)
    if is_lost:
        shutil.rmtree(FOLDER)
    restore_workspace(FOLDER, FILE)
    with started() as assistant:
        assert ["may have answered" in it.details["notice"] for it in assistant.pending()] == [True] * is_lost
        assert len(assistant.sent()) == (not is_lost)


def test_a_workspace_counts_as_open_even_after_its_process_has_read_the_file():
    with started():
        back_up(FOLDER, FILE)
        Path(FOLDER, DATABASE).read_bytes()  # closing it drops the locks of SQLite
        command = [sys.executable, "-m", "agent", "restore", str(FILE)]
        env = os.environ | {"STEWARD_WORKSPACE": FOLDER, "PYTHONPATH": str(Path(__file__).parents[2])}
        result = subprocess.run(command, env=env, capture_output=True, text=True, check=False)
        assert result.returncode and "Stop Steward" in result.stdout + result.stderr
