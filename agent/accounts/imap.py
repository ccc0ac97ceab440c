"""The few IMAP commands that Steward uses. None of them can delete, move or expunge mail."""

import imaplib
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from email import message_from_bytes, policy
from email.message import Message
from typing import Literal

from imap_tools import AND, BaseMailBox, Header, ImapToolsError, MailBox, MailboxLoginError, MailBoxStartTls

from agent.accounts.servers import TIMEOUT, Server, imap_server, provider
from agent.settings import Settings

Role = Literal["Sent", "Drafts"]

FAILURES = (OSError, UnicodeError, imaplib.IMAP4.error, ImapToolsError)
UIDS_AT_ONCE = 500
USUAL_NAMES = {"Sent": ("sent", "sent messages", "sent items", "sent mail"), "Drafts": ("drafts",)}

SIZE = re.compile(rb"\bRFC822\.SIZE (\d+)")
OTHER_CAUSE = re.compile(r"\[(?!AUTHENTICATIONFAILED)")  # a response code of RFC 5530, such as [UNAVAILABLE]


class Imap:
    def __init__(self, box: BaseMailBox, server: Server) -> None:
        self._box, self._server = box, server

    def open_inbox(self, readonly: bool = True) -> int:
        """Open the inbox and return its UIDVALIDITY. When that number changes, all earlier UIDs are invalid."""
        with self._explained():
            self._box.folder.set("INBOX", readonly)
            return int(self._box.client.response("UIDVALIDITY")[1][-1] or 0)

    def unanswered(self, after_uid: int, since: date, also: Sequence[int] = ()) -> list[int]:
        """The UIDs of the open folder's mail that is not flagged as answered, deleted or a draft, oldest first."""
        with self._explained():
            first = min([after_uid + 1, *also])
            wanted = AND(f"UID {first}:*", date_gte=since, answered=False, deleted=False, draft=False)
            # The range n:* always takes in the newest mail, even when its UID is below n.
            return sorted(uid for uid in self._search(wanted) if uid > after_uid or uid in also)

    def size(self, uid: int) -> int:
        with self._explained():
            lines = [line for line in self._fetch([uid], "RFC822.SIZE") if isinstance(line, bytes)]
        return next((int(found[1]) for line in lines if (found := SIZE.search(line))), 0)

    def flagged_answered(self, since: date) -> set[int]:
        with self._explained():
            return set(self._search(AND(date_gte=since, answered=True)))

    def download(self, uid: int) -> bytes | None:
        """The message, left unread, or None if it has gone meanwhile."""
        return next(iter(self._sections([uid], "")), None)

    def subject(self, uid: int) -> str:
        header = b"".join(self._sections([uid], "HEADER.FIELDS (SUBJECT)"))
        return " ".join(str(message_from_bytes(header[:1000], policy=policy.default).get("Subject", "")).split())

    def add_flags(self, uid: int, flags: list[str]) -> None:
        # The library's own flag() also expunges, which would destroy mail that the owner has marked as deleted.
        with self._explained():
            self._command("STORE", str(uid), "+FLAGS.SILENT", f"({' '.join(flags)})")

    def sent_since(self, since: date) -> list[Message]:
        """The headers of recent mail in Sent. Afterwards the inbox is no longer the open folder."""
        if not (sent := self.find_folder("Sent")):
            return []
        with self._explained():
            self._box.folder.set(sent, readonly=True)
            uids = self._search(AND(date_gte=since - timedelta(days=1)))
        headers = self._sections(uids, "HEADER.FIELDS (MESSAGE-ID IN-REPLY-TO REFERENCES SUBJECT TO CC)")
        return [message_from_bytes(header) for header in headers]

    def sent_copies(self, message_id: str) -> list[bytes]:
        """The messages in Sent that have this Message-ID. Afterwards the inbox is no longer the open folder."""
        if not (message_id.isascii() and message_id.isprintable() and (sent := self.find_folder("Sent"))):
            return []
        with self._explained():
            self._box.folder.set(sent, readonly=True)
            uids = self._search(AND(header=Header("Message-ID", message_id)))
        return self._sections(uids[:3], "")

    def open_past(self, folder: str, since: date, before: date) -> list[int]:
        """Open a folder for reading, and give the UIDs of its mail from those days, newest first."""
        with self._explained():
            self._box.folder.set(folder, readonly=True)
            return sorted(self._search(AND(date_gte=since, date_lt=before, deleted=False, draft=False)), reverse=True)

    def file_once(self, role: Role, message: bytes, message_id: str) -> None:
        """Put the message in Sent or Drafts, unless it is there already."""
        folder = self.folder(role)
        with self._explained():
            self._box.folder.set(folder, readonly=True)
            if not self._search(AND(header=Header("Message-ID", f"<{message_id}>"))):
                self._box.append(message, folder, flag_set=["\\Seen", "\\Draft"] if role == "Drafts" else ["\\Seen"])

    def folder(self, role: Role) -> str:
        if name := self.find_folder(role):
            return name
        raise self._server.error(f"has no {role} folder. Create one, or make it visible to IMAP.")

    def find_folder(self, role: Role) -> str | None:
        """Find a folder by its special-use flag, which is the same in every language, or else by a common name."""
        with self._explained():
            folders = self._box.folder.list()
        flagged = [f.name for f in folders if f"\\{role}".lower() in map(str.lower, f.flags)]
        named = [f.name for f in folders if f.name.lower().removeprefix(f"inbox{f.delim}") in USUAL_NAMES[role]]
        return next(iter(flagged + named), None)

    def _search(self, criteria: AND) -> list[int]:
        return [int(uid) for uid in self._box.uids(criteria, charset=None)]

    def _sections(self, uids: list[int], section: str) -> list[bytes]:
        with self._explained():
            return [part[1] for part in self._fetch(uids, f"BODY.PEEK[{section}]") if isinstance(part, tuple)]

    def _fetch(self, uids: list[int], item: str) -> Iterator[object]:
        for start in range(0, len(uids), UIDS_AT_ONCE):
            yield from self._command("FETCH", ",".join(map(str, uids[start : start + UIDS_AT_ONCE])), f"(UID {item})")

    def _command(self, name: str, *arguments: str) -> list[object]:
        status, data = self._box.client.uid(name, *arguments)
        if status != "OK":
            raise self._server.error(f"refused a {name} command: {data[-1].decode(errors='replace')}")
        return data

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FAILURES as error:
            raise self._server.error(f"failed after the login: {self._server.quote(error)}") from None


@contextmanager
def connect_imap(settings: Settings) -> Iterator[Imap]:
    server = imap_server(settings)
    try:
        box = (MailBoxStartTls if server.starttls else MailBox)(
            server.host, server.port, timeout=TIMEOUT, ssl_context=server.tls()
        )
    except FAILURES as error:
        raise server.failure(error) from None
    try:
        _log_in(box, server)
        yield Imap(box, server)
    finally:
        with suppress(*FAILURES):
            box.logout()


def _log_in(box: BaseMailBox, server: Server) -> None:
    password = server.password
    credentials = server.username + password
    log_in = box.login if credentials.isascii() and credentials.isprintable() else box.login_utf8
    if server.settings.sign_in:
        log_in = box.xoauth2
    short = [server.username.partition("@")[0]] if provider(server.settings).short_imap_name else []
    words = ""
    for username in [*short, server.username]:
        try:
            log_in(username, password, initial_folder=None)
            return
        except (OSError, imaplib.IMAP4.abort) as error:
            raise server.failure(error) from None
        except MailboxLoginError as error:
            words = server.quote(error.command_result[1][-1])
        except imaplib.IMAP4.error as error:
            words = server.quote(error.args[0])
    raise server.login_refused(words, blames_credentials=not OTHER_CAUSE.match(words))
