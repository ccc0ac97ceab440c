"""What is noted of each message that arrives or leaves: its warnings, its sender and its follow-ups."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from agent.engines import Skim
from agent.mail.follow_ups.items import restart_wait
from agent.mail.follow_ups.tracking import is_recent, track_received, track_sent
from agent.mail.message import Mail
from agent.mail.outbox import Outgoing
from agent.mail.reading.mime import read_message
from agent.mail.senders.fraud import fails_dmarc, find_warnings, is_own
from agent.mail.senders.known import note_recipients, note_senders, sender_table

if TYPE_CHECKING:
    from agent.context import Context


def note_arrival(context: "Context", mail: Mail, sorted_as: dict[str, Any]) -> dict[str, Any]:
    """The fields that sorting gave a mail, with its warnings added. Repeating this after a crash does no harm."""
    mail = mail.model_copy(update=sorted_as)
    if is_own(context, mail):
        if mail.origin != "fork":
            track_sent(context, mail.id, mail, mail)
        if mail.origin == "upload":  # anyone can put the owner's address on mail to their inbox
            note_recipients(context, mail)
        return sorted_as
    skim = context.engine.skim(context, mail)
    mail = mail.model_copy(update={"warnings": find_warnings(context, mail, skim.risks)})
    if mail.origin != "fork":
        note_senders(context, [mail])
        track_received(context, mail, skim)
    return sorted_as | {"warnings": mail.warnings}


def note_sent(context: "Context", mail: Mail, outgoing: Outgoing) -> None:
    """Track an approved message.

    If `mail` may be a fraud, follow-ups are still opened, but the recipient does not become trusted.
    """
    if mail.origin == "fork":
        return
    if mail.opening and (restart_wait(context, mail.id) or sender_table(context).count(unsubscribe_id=mail.id)):
        return
    email = read_message(outgoing.eml)
    track_sent(context, outgoing.id, email, mail)
    if mail.is_real and not mail.warnings:
        note_recipients(context, email)


def note_past(context: "Context", mails: Sequence[Mail]) -> None:
    """Track imported mail. Recent mail from the owner may open a follow-up, and a recent answer may close one."""
    for mail in mails:
        is_owners = is_own(context, mail)
        if is_owners:
            note_recipients(context, mail)
        if not is_recent(context, mail.date):
            continue
        if is_owners:
            track_sent(context, mail.id, mail, mail)
        elif mail.references:
            track_received(context, mail, Skim(is_holding_reply=context.engine.skim(context, mail).is_holding_reply))
    own = context.settings.own_addresses
    note_senders(context, [it for it in mails if it.sender not in own and not fails_dmarc(it)])
