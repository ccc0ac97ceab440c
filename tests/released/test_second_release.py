"""format-1-6885719.sqlite was written by commit 6885719. It must open whole, and its paused mail must finish."""

import shutil
from pathlib import Path

import pytest
from icalendar import Calendar

from agent.mail.message import Mail
from agent.storage.workspace import open_storage
from tests.released.test_released import OWNER, SAVED_AT
from tests.support.mail import ACCEPT, respond

WAITING = ["schedule_meeting", "write_email", "create_ticket", "write_email"]


@pytest.fixture
def tickets():
    return []


@pytest.fixture
def reopen(make_assistant, tmp_path, tickets):
    shutil.copyfile(Path(__file__).with_name("format-1-6885719.sqlite"), tmp_path / "steward.sqlite")

    def create_ticket(title: str, priority: int = 3) -> str:
        """Open a ticket."""
        tickets.append(title)
        return "Ticket 7"

    def reopen(has_tool=True):
        assistant = make_assistant(SAVED_AT, {"tools": [create_ticket] * has_tool}, owner=OWNER, workspace=tmp_path)
        assistant.wait()
        return assistant

    return reopen


def test_it_opens_whole(reopen):
    assistant = reopen()
    assert [it.action for it in assistant.pending()] == WAITING
    assert sorted(it.kind for it in assistant.follow_ups()) == ["due", "due", "due", "waiting"]
    assert assistant.search("invoice 88")[0].labels == ["Billing"]
    assert assistant.search("wire bank account")[0].warnings
    assert any("peanuts" in it.text for it in assistant.preferences())


def test_each_approval_is_finished_once_even_after_opening_without_the_tool(reopen, tickets):
    reopen(has_tool=False).close()
    assistant = reopen()
    for approval in assistant.pending():
        assistant.decide(approval.id, ACCEPT)
    parts = [it for mail in assistant.sent() for it in mail.walk() if it.get_content_type() == "text/calendar"]
    uids = {event["UID"] for it in parts for event in Calendar.from_ical(it.get_content()).walk("VEVENT")}
    assert (len(assistant.sent()), tickets, len(uids)) == (5, ["Export"], 1)


def test_an_old_card_gets_the_new_controls(reopen):
    assistant = reopen()
    move = assistant.pending()[0]
    assert move.details["week"]["booked"]
    assistant.decide(move.id, respond({"meeting": "cancel"}))
    assert "cancel_meeting" in [it.action for it in assistant.pending()]


def test_mail_that_had_failed_is_brought_back_to_its_pause(reopen, tmp_path):
    storage = open_storage(str(tmp_path))
    mails = storage.table("mails", Mail)
    failed = next(it for it in mails.where(status="waiting") if it.approval.action == "write_email")
    mails.update(failed.id, status="failed", outcome="The server was down.")
    storage.close()
    assistant = reopen()
    [mail] = assistant.retry(failed.id)
    assert mail.approval.args == failed.approval.args
    assistant.decide(mail.approval.id, ACCEPT)
    assert assistant.context.mails.get(mail.id).status == "done"
