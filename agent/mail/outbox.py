"""Approved mail, and the record of what became of each message.

queued ─┬─> sending ─┬─> sent
        │            ├─> unknown   the owner says whether it went
        │            └─> refused   stays, with Retry
        └─> drafted                (and "kept" never leaves the machine)
"""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from email import message_from_string
from email.message import EmailMessage
from typing import Literal

from pydantic import Field

from agent.accounts.imap import connect_imap
from agent.accounts.servers import provider
from agent.accounts.smtp import connect_smtp
from agent.addresses import ids_in
from agent.errors import InputError, ServiceError
from agent.mail.message import Mail
from agent.mail.outgoing import CALENDAR_METHOD, POLICY
from agent.settings import Settings
from agent.storage import Storage
from agent.storage.records import Record

State = Literal["kept", "queued", "sending", "sent", "drafted", "refused", "unknown"]
UNSETTLED = ("queued", "sending", "refused", "unknown")

ASK_THE_OWNER = (
    "Steward stopped, or the connection broke, while this was on its way. It may have been sent. "
    "Look in Sent or ask the recipient, then say whether it went."
)
NOUNS = {b"": "Reply", b"REQUEST": "Invitation", b"CANCEL": "Cancellation", b"REPLY": "Answer"}  # by calendar method
FATES: dict[State, str] = {
    "queued": "not sent",
    "refused": "not sent",
    "sending": "may not have been sent",
    "unknown": "may not have been sent",
    "drafted": "saved to Drafts",
}
PARTLY = "sent to only some"


class Outgoing(Record):
    mail_id: str
    at: datetime
    raw: str = Field(repr=False)
    bcc: list[str] = []  # kept apart from the message, so that no header that is sent can name them
    message_id: str = ""
    delivery: Literal["outbox", "drafts", "send"] = "outbox"  # as the settings stood when it was approved
    state: State = "kept"
    error: str = ""
    unreached: list[str] = []  # recipients for whom no server has taken it yet
    in_flight: list[str] = []  # those of them in the attempt under way
    owes_copy: bool = False  # it went out, and Sent has no copy yet
    claim: str = ""  # how the mail's outcome names it once it has gone, such as "Replied"
    vector: str = Field(default="", repr=False)  # for search

    @property
    def message(self) -> EmailMessage:
        return message_from_string(self.raw, policy=POLICY)

    @property
    def eml(self) -> bytes:
        return self.raw.replace("\n", "\r\n").encode()

    @property
    def draft_eml(self) -> bytes:
        """The message with its Bcc header, for the owner's own mail program to send."""
        header = "Bcc: " + ",\r\n ".join(self.bcc) + "\r\n" if self.bcc else ""
        return header.encode() + self.eml

    @property
    def recipients(self) -> list[str]:
        return _recipients(self.message, self.bcc)

    @property
    def ics(self) -> bytes:
        """The invitation or calendar reply inside, if there is one."""
        if "text/calendar" not in self.raw:  # parsing is slow
            return b""
        parts = [part for part in self.message.walk() if part.get_content_type() == "text/calendar"]
        return parts[0].get_content().encode() if parts and not parts[0].get_filename() else b""

    @property
    def is_settled(self) -> bool:
        return self.state not in UNSETTLED

    @property
    def outcome(self) -> str:
        """The `claim` if the message was sent, and otherwise what happened to it."""
        fate = PARTLY if self.state == "refused" and self.may_have_left else FATES.get(self.state)
        return f"{self.noun} {fate}" if fate else self.claim

    @property
    def noun(self) -> str:
        return NOUNS.get(method[1] if (method := CALENDAR_METHOD.search(self.ics)) else b"", "Message")

    @property
    def may_have_left(self) -> bool:
        """Whether the message may have reached a recipient or a mail folder."""
        if self.state == "refused":
            return len(self.unreached) < len(self.recipients)
        return self.state not in ("kept", "queued")


class Outbox:
    def __init__(self, storage: Storage, settings: Settings, now: Callable[[], datetime]) -> None:
        self.table = storage.table("outbox", Outgoing)
        self._mails = storage.table("mails", Mail)
        self._storage, self._settings, self._now = storage, settings, now

    def add(self, id: str, mail: Mail, message: EmailMessage, bcc: Sequence[str] = ()) -> Outgoing:
        """Record an approved message. A second call with the same id changes nothing."""
        delivery = self._settings.delivery if mail.is_real else "outbox"
        outgoing = Outgoing(
            id=id,
            mail_id=mail.id,
            at=self._now(),
            raw=message.as_string(policy=POLICY),
            message_id="".join(ids_in(message, "Message-ID")),
            bcc=list(bcc),
            delivery=delivery,
            state="kept" if delivery == "outbox" else "queued",
            unreached=_recipients(message, bcc),
        )
        with self.table.locked():
            return self.table.get(id) or self.table.put(outgoing)

    def deliver(self, id: str) -> Outgoing:
        """Do what was approved, once however often this is called. A failure is recorded, not raised."""
        with self._alone(id):
            if self._find(id).state == "queued":
                self._attempt(self._find(id))
            if self._find(id).state == "sending":  # a live attempt would hold the lock, so this one was cut off
                self.table.update(id, state="unknown", error=ASK_THE_OWNER)
            if self._find(id).owes_copy:
                self._file_copy(self._find(id))
            self._correct_outcome(self._find(id))
            return self._find(id)

    def outcome(self, id: str, claim: str) -> str:
        """The outcome to show for a step.

        It is `claim`, such as "Replied", unless the step's message has not been sent.
        """
        if not (outgoing := self.table.get(id)) or outgoing.state == "kept":
            return claim
        return (outgoing if outgoing.claim else self.table.update(id, claim=claim)).outcome

    def is_stuck(self, id: str) -> bool:
        """Whether the step with this id has a message that was refused, or that may not have gone."""
        return bool((outgoing := self.table.get(id)) and not outgoing.is_settled)

    def retry(self, id: str) -> Outgoing:
        """Try a refused message again, for those recipients who do not have it."""
        with self._alone(id):
            if self._find(id).state != "refused":
                raise InputError("Only a message that was refused can be tried again.")
            self.table.update(id, state="queued", error="")
            return self.deliver(id)

    def resolve(self, id: str, was_sent: bool) -> Outgoing:
        """Record whether the owner found that the message was sent.

        This sends nothing, so an unsent message waits for Retry.
        """
        with self._alone(id):
            outgoing = self._find(id)
            if outgoing.state != "unknown":
                raise InputError("The result of this message is already known.")
            if was_sent:
                self._record_sent(outgoing, "The server refused some of the recipients.")
            else:
                self.table.update(id, state="refused", in_flight=[], error="You said that this was not sent.")
            return self.deliver(id)

    def recover(self) -> None:
        """Finish the deliveries that a crash interrupted.

        One that another process is still making is waited for, and not repeated.
        """
        for id in dict.fromkeys([*self.table.ids(state=("queued", "sending")), *self.table.ids(owes_copy=True)]):
            self.deliver(id)

    def check(self) -> str:
        """Log in wherever approved mail would go, and say what approval does. Raises ServiceError."""
        if self._settings.delivery == "outbox":
            return "Approved mail stays in the local outbox."
        if self._settings.delivery == "drafts":
            with connect_imap(self._settings) as imap:
                return f"Approved mail is saved to {imap.folder('Drafts')}."
        with connect_smtp(self._settings):
            if not self._settings.has_mailbox:
                return "Approved mail is sent. With no IMAP server set, the only copy is in the local outbox."
        with connect_imap(self._settings) as imap:
            return f"Approved mail is sent, with a copy in {imap.folder('Sent')}."

    def _correct_outcome(self, outgoing: Outgoing) -> None:
        """Update the outcome that a finished mail shows, after one of its messages was tried again."""
        if not outgoing.claim:
            return
        with self._mails.locked():
            if (mail := self._mails.get(outgoing.mail_id)) and outgoing.id.startswith(mail.run):
                outdated = {f"{outgoing.noun} {fate}" for fate in (*FATES.values(), PARTLY)}
                parts = [outgoing.outcome if part in outdated else part for part in mail.outcome.split(" · ")]
                if " · ".join(parts) != mail.outcome:
                    self._mails.update(mail.id, outcome=" · ".join(parts))

    def _attempt(self, outgoing: Outgoing) -> None:
        try:
            (self._send if outgoing.delivery == "send" else self._save_draft)(outgoing)
        except ServiceError as error:
            if self._find(outgoing.id).state == "queued":  # in any later state, it may have been sent
                self.table.update(outgoing.id, state="refused", error=str(error))

    def _save_draft(self, outgoing: Outgoing) -> None:
        with connect_imap(self._settings) as imap:
            imap.file_once("Drafts", outgoing.draft_eml, outgoing.message_id)
        self.table.update(outgoing.id, state="drafted")

    def _send(self, outgoing: Outgoing) -> None:
        with connect_smtp(self._settings) as smtp:
            refused = smtp.address(outgoing.message["From"].addresses[0].addr_spec, outgoing.unreached)
            reasons = self._settings.redact(" ".join(f"{to} was refused: {why}" for to, why in refused.items()))
            accepted = [recipient for recipient in outgoing.unreached if recipient not in refused]
            if not accepted:
                raise ServiceError(_partly_sent(outgoing, outgoing.unreached, reasons))
            with self.table.locked():
                # A database restart drops its locks, and another process may have come in since.
                if self._find(outgoing.id) != outgoing:
                    return
                outgoing = self.table.update(outgoing.id, state="sending", in_flight=accepted)
            if refusal := smtp.transmit(outgoing.eml):
                self.table.update(outgoing.id, state="refused", in_flight=[], error=refusal)
            else:
                self._record_sent(outgoing, reasons)

    def _record_sent(self, outgoing: Outgoing, refusals: str) -> None:
        left = [recipient for recipient in outgoing.unreached if recipient not in outgoing.in_flight]
        self.table.update(
            outgoing.id,
            state="refused" if left else "sent",
            error=_partly_sent(outgoing, left, refusals) if left else "",
            unreached=left,
            in_flight=[],
            owes_copy=self._settings.has_mailbox and not provider(self._settings).files_sent_mail,
        )

    def _file_copy(self, outgoing: Outgoing) -> None:
        try:
            with connect_imap(self._settings) as imap:
                imap.file_once("Sent", outgoing.eml, outgoing.message_id)
        except ServiceError as error:
            if outgoing.state == "sent":
                self.table.update(outgoing.id, error=f"Sent, but the copy is not in your Sent folder yet. {error}")
        else:
            self.table.update(outgoing.id, owes_copy=False, error="" if outgoing.state == "sent" else outgoing.error)

    def _alone(self, id: str) -> AbstractContextManager[None]:
        return self._storage.lock(f"outgoing-{id}")

    def _find(self, id: str) -> Outgoing:
        if found := self.table.get(id):
            return found
        raise InputError("That message is not in the outbox.")


def _recipients(message: EmailMessage, bcc: Sequence[str]) -> list[str]:
    named = [it.addr_spec for name in ("To", "Cc") for header in message.get_all(name, []) for it in header.addresses]
    return list({address.lower(): address for address in (*named, *bcc)}.values())


def _partly_sent(outgoing: Outgoing, unreached: list[str], refusals: str) -> str:
    reached = [recipient for recipient in outgoing.recipients if recipient not in unreached]
    return f"Sent to {', '.join(reached)}. {refusals}" if reached else refusals
