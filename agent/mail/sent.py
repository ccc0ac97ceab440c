"""Tells from the Sent folder which mail the owner has answered in another program."""

from collections import defaultdict
from email.message import Message
from email.utils import getaddresses

from agent.mail.account.imap import ids_in
from agent.mail.deleted import deleted_table
from agent.mail.message import Email, Mail
from agent.mail.outbox import Outgoing
from agent.mail.reading.headers import decode_words
from agent.settings import Settings
from agent.storage import Storage


class SentMail:
    """The recent mail in the Sent folder.

    A Message-ID alone is not trusted, because a stranger can reuse one and a server such as Outlook replaces Steward's.
    """

    def __init__(self, folder: list[Message], storage: Storage, settings: Settings) -> None:
        self._own = set(settings.own_addresses)
        self._mails, self._outbox = storage.table("mails", Mail), storage.table("outbox", Outgoing)
        self._deleted = deleted_table(storage)
        self._recipients: defaultdict[str, set[str]] = defaultdict(set)  # of the answers to each Message-ID
        for message in folder:
            id, answered = ("".join(ids_in(message, name)[:1]) for name in ("Message-ID", "In-Reply-To"))
            if not self._is_in_outbox(id, f"<{answered}>", decode_words(str(message.get("Subject", "")))):
                named = getaddresses([str(value) for name in ("To", "Cc") for value in message.get_all(name, [])])
                for id in ids_in(message, "In-Reply-To", "References"):
                    self._recipients[id] |= {address.lower() for _, address in named if address} - self._own

    def is_stewards(self, email: Email) -> bool:
        """Whether Steward itself sent this mail, which has come back to the inbox."""
        return email.sender in self._own and self._is_in_outbox(
            email.message_id.strip("<>"), "".join(email.references[-1:]), email.subject
        )

    def answers(self, message_id: str, people: set[str]) -> bool:
        """Whether a later message of the thread was sent. One that went only to other people does not count."""
        recipients = self._recipients.get(message_id.strip("<>"))
        return recipients is not None and (not recipients or not people or not recipients.isdisjoint(people))

    def _is_in_outbox(self, message_id: str, answered: str, subject: str) -> bool:
        """Whether Steward sent this message.

        It is recognised by its Message-ID, or else by its subject and the mail that it answers.
        """
        if message_id and (self._outbox.count(message_id=message_id) or self._deleted.get(message_id)):
            return True
        answers = self._outbox.where(mail_id=self._mails.ids(message_id=answered)) if answered else []
        return any(it.may_have_left and str(it.message["Subject"]).split() == subject.split() for it in answers)
