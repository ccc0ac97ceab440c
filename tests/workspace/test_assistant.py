"""Workspaces as the owner meets them, through the Assistant."""

import multiprocessing
from pathlib import Path

import pytest

from agent import Assistant, InputError, Settings
from agent.models.embedder import Embedder
from agent.storage.workspace import save_as_workspace
from tests.support.certificates import Certificate
from tests.support.mail import ACCEPT, MEETING, NOW, OWNER, REVIEW, respond
from tests.support.postgres import PASSWORD, run_sql
from tests.support.smtp import SmtpServer

forked = multiprocessing.get_context("fork")


def test_reopening_keeps_everything_and_embeds_nothing_again(workspace, make_assistant, monkeypatch):
    with make_assistant(workspace=workspace) as first:
        first.receive(MEETING)
        first.receive(REVIEW)
        first.decide(first.pending()[0].id, ACCEPT)
        first.decide(first.pending()[0].id, respond('Always sign off with "Warm regards".'))
        first.remember("user", "The ladder is behind the boathouse.")
        first.wait()
        before = first.pending(), first.preferences(), [bytes(message) for message in first.sent()]
    embedded, embed = [], Embedder.embed
    monkeypatch.setattr(Embedder, "embed", lambda self, text: embedded.append(text) or embed(self, text))
    again = make_assistant(workspace=workspace)
    again.receive(MEETING)
    again.wait()
    assert (again.pending(), again.preferences(), [bytes(message) for message in again.sent()]) == before
    assert embedded == []
    assert "boathouse" in again.recall("Where is the ladder?")[0].content
    assert not any("boathouse" in text for text in embedded)


def test_a_saved_session_reopens_with_its_waiting_approvals(workspace, assistant, make_assistant):
    assistant.receive(MEETING)
    assistant.decide(assistant.pending()[0].id, ACCEPT)
    assistant.wait()
    save_as_workspace(assistant.context.storage, workspace)
    reopened = make_assistant(workspace=workspace)
    assert reopened.pending() == assistant.pending()
    reopened.decide(reopened.pending()[0].id, ACCEPT)
    assert [message["Subject"].split()[0] for message in reopened.sent()] == ["Invitation:", "Re:"]
    assert (reopened.pending(), len(assistant.pending())) == ([], 1)


def test_two_processes_that_accept_one_approval_send_it_once(workspace, make_assistant, tmp_path):
    def accept():
        with Assistant(settings, now=lambda: NOW) as assistant:
            [approval] = assistant.pending()
            both_have_seen_it.wait(60)
            try:
                assistant.decide(approval.id, ACCEPT)
                results.put("accepted")
            except InputError as error:
                results.put(str(error))

    both_have_seen_it, results = forked.Barrier(2), forked.Queue()
    with SmtpServer(Certificate(tmp_path)) as smtp:
        with make_assistant(workspace=workspace, **smtp.settings) as first:
            first.receive(REVIEW)
        settings = first.context.settings
        processes = [forked.Process(target=accept, daemon=True) for _ in range(2)]
        for process in processes:
            process.start()
        assert {results.get(timeout=120) for _ in processes} == {"accepted", "That approval has already been decided."}
        for process in processes:
            process.join()
    assert len(smtp.envelopes) == len(make_assistant(workspace=workspace).sent()) == 1


def test_each_process_finds_what_the_other_wrote(workspace, make_assistant):
    def other_process():
        with Assistant(Settings(owner=OWNER, workspace=workspace)) as there:
            there.recall("anything")  # so that its index is already built
            there.remember("user", "The ladder is behind the boathouse.")
            turn.wait(60)
            turn.wait(60)
            found.put(there.recall("When does the ferry go?")[0].content)

    turn, found = forked.Barrier(2), forked.Queue()
    process = forked.Process(target=other_process, daemon=True)
    process.start()
    here = make_assistant(workspace=workspace)
    here.recall("anything")
    turn.wait(60)
    assert "boathouse" in here.recall("Where is the ladder?")[0].content
    here.remember("user", "The ferry leaves at noon.")
    turn.wait(60)
    assert found.get(timeout=60) == "The ferry leaves at noon."
    process.join()


@pytest.mark.parametrize("engine", ["built-in", "language model"])
def test_no_password_or_key_is_in_a_workspace(workspace, make_assistant, model_server, engine, tmp_path, caplog):
    secrets = {
        name: f"Hush-{name}" for name in ("mail_password", "caldav_password", "reddit_client_secret", "password")
    }
    if engine == "language model":
        secrets |= {"api_key": "Hush-key", "base_url": model_server.url}
    with (
        SmtpServer(Certificate(tmp_path)) as smtp,
        make_assistant(workspace=workspace, **{**smtp.settings, **secrets}) as assistant,
    ):
        assistant.receive(MEETING)
        for _ in range(2):
            for approval in assistant.pending():
                assistant.decide(approval.id, ACCEPT)
        assistant.remember("user", "The ladder is behind the boathouse.")
        assistant.wait()
        kept = _bytes_of(workspace)
    assert smtp.logins or model_server.requests  # a secret was really used, and was refused
    assert b"boathouse" in kept
    assert [secret for secret in ("Hush-", PASSWORD) if secret.encode() in kept or secret in caplog.text] == []


def _bytes_of(workspace):
    if "://" not in workspace:
        return b"".join(path.read_bytes() for path in Path(workspace).iterdir())
    tables = run_sql(workspace, "SELECT tablename FROM pg_tables WHERE schemaname = current_schema")
    return repr([run_sql(workspace, f"SELECT * FROM {table}") for (table,) in tables]).encode()
