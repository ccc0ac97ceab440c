"""The workspace fails in the middle of a call, or is closed during one."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from pathlib import Path

import pytest

from agent import ServiceError
from agent.runtime.batches import admit_source, advance_all
from agent.runtime.mail_runner import MailRunner
from tests.support.mail import ACCEPT, MEETING, REVIEW
from tests.support.postgres import run_sql


@contextmanager
def writes_refused(assistant, workspace):
    """The database itself refuses, as it does when its disk is full."""
    if "://" in workspace:
        run_sql(workspace, "ALTER TABLE store ADD CONSTRAINT is_full CHECK (false) NOT VALID")
        yield
        run_sql(workspace, "ALTER TABLE store DROP CONSTRAINT is_full")
    else:
        assistant.context.storage.store.conn.execute("PRAGMA query_only = ON")
        yield
        assistant.context.storage.store.conn.execute("PRAGMA query_only = OFF")


def test_mail_cut_off_by_an_outage_can_be_retried(make_assistant, workspace):
    assistant = make_assistant(workspace=workspace)
    assistant.wait()
    mails = admit_source(assistant.runner, REVIEW) + admit_source(assistant.runner, MEETING)
    with writes_refused(assistant, workspace), pytest.raises(ServiceError):
        advance_all(assistant.runner, mails)
    assert assistant.pending() == []
    assert {(mail.status, "workspace" in mail.outcome) for mail in assistant.context.mails.all()} == {("failed", True)}
    assert [mail.status for mail in assistant.retry(*(mail.id for mail in mails))] == ["waiting"] * 2


def test_a_decision_cut_off_by_an_outage_is_carried_out_once(make_assistant, workspace):
    assistant = make_assistant(workspace=workspace)
    assistant.wait()
    [mail] = assistant.receive(REVIEW)
    assistant.runner.decide(mail.approval.id, ACCEPT)
    with writes_refused(assistant, workspace), pytest.raises(ServiceError):
        assistant.runner.advance(mail.id)
    assert (assistant.pending(), assistant.runner.mail(mail.id).status) == ([], "failed")
    assert (assistant.retry(mail.id)[0].status, len(assistant.sent())) == ("done", 1)


def test_closing_waits_for_another_threads_decision(make_assistant, workspace, monkeypatch):
    assistant = make_assistant(workspace=workspace)
    assistant.wait()
    [mail] = assistant.receive(REVIEW)
    begun, go_on, advance = threading.Event(), threading.Event(), MailRunner.advance
    monkeypatch.setattr(MailRunner, "advance", lambda *args: (begun.set(), go_on.wait(), advance(*args))[-1])
    with ThreadPoolExecutor() as pool:
        deciding = pool.submit(assistant.decide, mail.approval.id, ACCEPT)
        begun.wait()
        closed_early = wait([pool.submit(assistant.close)], 0.3).done
        go_on.set()
    deciding.result()
    assert not closed_early
    assert len(make_assistant(workspace=workspace).sent()) == 1


def test_a_folder_that_cannot_be_written_any_more_is_explained(make_assistant, new_workspace):
    assistant = make_assistant(workspace=(folder := new_workspace("sqlite")))
    assistant.wait()
    shutil.rmtree(folder)
    Path(folder).touch()  # a mode would not stop root
    with pytest.raises(ServiceError, match="your rights to"):
        assistant.receive(REVIEW)
