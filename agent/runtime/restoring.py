"""Restoring a backup. Work that was under way in the backup may have been finished since, so it waits for the owner."""

from pathlib import Path

from agent.mail.message import Mail
from agent.mail.outbox import Outgoing
from agent.storage import Storage
from agent.storage.backup import restore

MAY_BE_DONE = "This was under way when the backup was made, and may have been done since. Check before you retry."
MAY_BE_SENT = "This was about to go when the backup was made. Look in Sent, then say whether it went."


def restore_workspace(workspace: str, file: Path) -> Path | None:
    """Gives the file in which the former workspace is kept, if there was one."""
    return restore(workspace, file, _hold_approved_work)


def _hold_approved_work(storage: Storage) -> None:
    mails, outbox = storage.table("mails", Mail), storage.table("outbox", Outgoing)
    for mail in mails.where(status="working"):
        if mail.approval:
            mails.update(mail.id, status="failed", outcome=MAY_BE_DONE)
    for outgoing in outbox.where(state="queued"):
        outbox.update(outgoing.id, state="unknown", in_flight=outgoing.unreached, error=MAY_BE_SENT)
