"""Read one message in Internet format, as an .eml file, an mbox or a mail server gives it."""

import hashlib
import re
from itertools import accumulate
from typing import Literal

from agent.errors import InputError
from agent.mail.message import Email
from agent.mail.reading.body import Body, BodyReader
from agent.mail.reading.headers import MESSAGE_ID, decode_words, read_addresses, read_date, read_message_id
from agent.mail.reading.history import split_history
from agent.mail.reading.limits import MAX_MESSAGE_BYTES, MAX_REFERENCES, MAX_TEXT_CHARS, TOO_LARGE
from agent.mail.reading.parts import Part, parse
from agent.mail.reading.text import clean_body

NOT_MAIL = "It is not an email: it has no From, To or Subject header. Bring an .eml, mbox, JSON or JSON Lines file."
UNKNOWN_AUTHOR = "Unknown sender"
AUTHOR_HEADERS = ("from", "sender", "reply-to", "return-path")
MOST_KEPT_HEADERS = 40

KEPT_HEADER = re.compile(
    r"""list-[\w-]{1,30} | (?:x-)?mailing-list | precedence | (?:x-)?feedback-id | x-(?:campaign|mc-|sg-)[\w-]{0,30}
      | auto-submitted | x-auto[\w-]{1,30} | x-failed-recipients | x-(?:github|gitlab|jira)-[\w-]{1,30}
      | sender | return-path | x-mailer | importance | x-priority | x-spam-(?:flag|status)""",
    re.VERBOSE | re.ASCII,
)
MAIL_SYSTEM = re.compile(r"mailer-daemon|postmaster@|mail delivery", re.IGNORECASE)
FAILURE = re.compile(r"undeliver|returned|fail|delivery (?:status|delay)|unzustellbar|non remis", re.IGNORECASE)
ASKS_TO_ATTEND = re.compile(r"^METHOD:REQUEST", re.IGNORECASE | re.MULTILINE)


def read_message(raw: bytes) -> Email:
    """The message in `raw`. Raises InputError if it is not one, or is past a limit."""
    if len(raw) > MAX_MESSAGE_BYTES:
        raise InputError(TOO_LARGE)
    message = parse(raw.removeprefix(b"\xef\xbb\xbf").lstrip())
    if not message.headers.keys() & {"from", "to", "subject"}:
        raise InputError(NOT_MAIL)
    body = BodyReader().read(message)
    authors = (author for name in AUTHOR_HEADERS for author in read_addresses(message.header(name)))
    author, subject = next(authors, UNKNOWN_AUTHOR), decode_words(message.header("subject"))
    text = clean_body("\n\n".join([*body.texts, *body.enclosed]))
    new_text, is_forward = _new_text(text, body, subject)
    kept_headers = [name for name in message.headers if KEPT_HEADER.fullmatch(name)][:MOST_KEPT_HEADERS]
    email = Email(
        author=author,
        to=_people(message, "to"),
        cc=_people(message, "cc"),
        reply_to=_people(message, "reply-to"),
        subject=subject,
        date=read_date(message.header("date")),
        text=text,
        new_text=new_text,
        kind=_kind(message, body, is_forward),
        message_id=read_message_id(message.header("message-id")),
        references=_references(message),
        headers={name: decode_words(message.header(name)) for name in kept_headers},
        attachments=body.attachments,
        calendar=body.calendar,
    )
    return identified(email)


def identified(email: Email) -> Email:
    """The email with its id, which is the same however it came. A copied Message-ID alone does not give that id."""
    facts = [email.message_id, email.sender or email.author, email.subject, " ".join(email.text.split())]
    return email.model_copy(update={"id": hashlib.sha256("\0".join(facts).encode()).hexdigest()[:16]})


def _new_text(text: str, body: Body, subject: str) -> tuple[str, bool]:
    if not body.enclosed:
        return split_history(text, subject)
    # Attached mail is new even when it follows the letter's own history. What a bounce returns is not.
    letters = ["\n\n".join(body.texts), *([] if body.is_report else body.enclosed)]
    starts = accumulate(map(len, letters), initial=0)
    kept = (letter for letter, start in zip(letters, starts, strict=False) if start <= MAX_TEXT_CHARS)
    return clean_body("\n\n".join(split_history(clean_body(letter)).new_text for letter in kept)), True


def _kind(message: Part, body: Body, is_forward: bool) -> Literal["message", "forward", "bounce", "invitation"]:
    reads_as_bounce = MAIL_SYSTEM.search(message.header("from")) and FAILURE.search(message.header("subject"))
    if body.is_report or reads_as_bounce or "x-failed-recipients" in message.headers:
        return "bounce"
    if ASKS_TO_ATTEND.search(body.calendar):
        return "invitation"
    return "forward" if is_forward else "message"


def _people(message: Part, header: str) -> list[str]:
    return read_addresses("; ".join(message.headers.get(header, [])))


def _references(message: Part) -> list[str]:
    ids = [*MESSAGE_ID.findall(message.header("references")), read_message_id(message.header("in-reply-to"))]
    ids = list(dict.fromkeys(filter(None, ids)))
    return ids[:1] + ids[1:][1 - MAX_REFERENCES :]  # the thread's first and its latest
