"""Finds the earlier messages of a thread, and decides which message in a thread is the newest."""

from collections.abc import Iterator, Sequence
from datetime import UTC
from email.utils import getaddresses
from functools import lru_cache
from typing import TYPE_CHECKING

from agent.mail.message import Email, Mail
from agent.mail.reading.mime import read_message
from agent.scheduling.invitations import read_invitation
from agent.storage.records import Table

if TYPE_CHECKING:
    from agent.context import Context

RECENT = 300  # mails searched for an update to an invitation, when the update came first

_read_invitation = lru_cache(maxsize=256)(read_invitation)  # each new invitation is compared with all that wait


def earlier_messages(context: "Context", mail: Mail) -> list[Email]:
    """What came before a mail in its thread, oldest first, with the owner's replies.

    Anyone can name any Message-ID, so only messages that the sender wrote or was sent are given.
    """
    if not (ids := set(mail.references)):
        return []
    received = context.mails.where(message_id=ids)
    received += [other for other in context.mails.where(references=ids) if other.sent_at < mail.sent_at]
    outbox = context.outbox.table.where(mail_id={other.id for other in received})
    outbox += context.outbox.table.where(message_id={id.strip("<>") for id in ids})
    sent = [read_message(outgoing.eml) for outgoing in outbox if outgoing.is_settled]
    found = {it.message_id: it for it in (*sent, *received) if it.id != mail.id and mail.sender in _people(it)}
    return sorted(found.values(), key=lambda message: message.date or mail.sent_at)


def _people(email: Email) -> set[str]:
    return {address.lower() for _, address in getaddresses([email.author, *email.reply_to, *email.to, *email.cc])}


def has_draft(mail: Mail) -> bool:
    return bool(mail.status == "waiting" and mail.approval and mail.approval.action != "notify")


def rivals(mails: Table[Mail], mail: Mail) -> list[Mail]:
    """The mails that could overtake this one or be overtaken by it, found without reading the whole inbox."""
    found = mails.where(status="waiting") if mail.references or mail.calendar else []
    if has_draft(mail):
        found += mails.where(references={mail.message_id, *mail.references[:1]})
        found += mails.latest(RECENT) if mail.calendar else []
    return list({other.id: other for other in found}.values())


def overtaken(mail: Mail, inbox: Sequence[Mail]) -> Iterator[tuple[Mail, Mail]]:
    """Pairs of an older mail whose draft is out of date and the newer one, whichever of the two `mail` is."""
    for other in inbox:
        if (other.references or other.calendar or mail.references) and other.id != mail.id:
            pairs = ((other, mail), (mail, other))
            yield from ((older, newer) for older, newer in pairs if has_draft(older) and _follows(newer, older))


def _follows(newer: Mail, older: Mail) -> bool:
    # A mail that has yet to be sorted will look for itself.
    if newer.status == "working" or newer.kind == "bounce":
        return False
    if newer.calendar and older.calendar:
        return newer.sent_at > older.sent_at and _meeting(newer) == _meeting(older)
    if not newer.references or newer.headers.get("auto-submitted", "no") != "no":
        return False
    same_thread = older.references[:1] == newer.references[:1]
    return older.message_id in newer.references or (same_thread and newer.sent_at > older.sent_at)


def _meeting(mail: Mail) -> object:
    invitation = _read_invitation(mail.calendar, UTC)
    return invitation.key(mail.sender) if invitation else mail.id
