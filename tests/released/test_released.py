"""What the first release stored must open whole. The two files beside this one were written by commit 53a1165."""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from agent.runtime.transfer import import_memory
from tests.support.mail import ACCEPT, raw_mail, respond

HERE = Path(__file__).parent
SAVED_AT = datetime(2027, 1, 12, 12, tzinfo=UTC)
OWNER = "Robin Vale <robin@harbor.example>"


@pytest.fixture
def reopen(make_assistant, tmp_path):
    shutil.copyfile(HERE / "format-1.sqlite", tmp_path / "steward.sqlite")

    def reopen(**settings):
        assistant = make_assistant(SAVED_AT, owner=OWNER, workspace=tmp_path, **settings)
        assistant.wait()
        return assistant

    return reopen


def texts(assistant):
    return [message.get_body(("plain",)).get_content().replace("\r", "") for message in assistant.sent()]


def test_the_workspace_opens_whole(reopen):
    assistant = reopen()
    actions = [approval.action for approval in assistant.pending()]
    assert actions == ["schedule_meeting", "write_email", "Question", "notify", "write_email"]
    assert len(assistant.sent()) == 1
    assert all(any(words in p.text for p in assistant.preferences()) for words in ("30 minutes", "vegetarian"))
    assert "flowerpot" in assistant.recall("spare key")[0].content


def test_each_paused_approval_is_finished_once_and_as_it_was_shown(reopen):
    assistant = reopen()
    shown = assistant.pending()[1].args["content"]
    while waiting := assistant.pending():
        assistant.decide(waiting[0].id, respond("ten years") if waiting[0].action == "Question" else ACCEPT)
    assert len(assistant.sent()) == 6
    assert any(shown in text for text in texts(assistant))
    assert any("ten years" in text.lower() for text in texts(assistant))


def test_a_paused_invitation_takes_feedback(reopen):
    assistant = reopen()
    assistant.decide(assistant.pending()[0].id, respond("Make it 20 minutes"))
    revised = assistant.pending()[-1].args
    assert (revised["start"], revised["duration_minutes"]) == ("2027-01-15T10:00:00+00:00", 20)


def test_a_meeting_that_was_booked_stays_busy(reopen):
    assistant = reopen()
    assistant.receive(raw_mail("Kiln", "Could we meet on Thursday at 2pm?", To=OWNER, Date=SAVED_AT))
    assert assistant.pending()[-1].action != "schedule_meeting"


def test_the_memory_export_is_imported_whole(assistant):
    data = (HERE / "memory-1.json").read_bytes()
    import_memory(assistant.context, data)
    exported = json.loads(data)
    assert {p["text"] for p in exported["preferences"] if not p["retired"]} == {p.text for p in assistant.preferences()}
    assert [entry.content for entry in assistant.recent(100)] == [m["content"] for m in exported["messages"]]
