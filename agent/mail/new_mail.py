"""A new mail or a forward that the owner starts by hand. Each is an errand, so it waits for approval."""

from typing import TYPE_CHECKING

from agent.errors import InputError
from agent.mail.attachments import received_files
from agent.mail.errands import start_errand
from agent.mail.message import Mail
from agent.mail.outgoing import parse_recipients
from agent.mail.reading.body import FORWARD_HEADING
from agent.mail.tools.write_email import MAX_CONTENT, WriteEmail

if TYPE_CHECKING:
    from agent.context import Context


def start_mail(context: "Context", to: str, subject: str, content: str) -> Mail:
    """Create the errand for a new mail. The caller runs it to its approval."""
    if not (subject.strip() and content.strip()):
        raise InputError("Write a subject and a text.")
    return _start(context, content, _call(to, subject, content), reason="You wrote this mail.")


def start_forward(context: "Context", mail: Mail, to: str, note: str = "") -> Mail:
    """Create the errand that forwards a mail with its files. The caller runs it to its approval."""
    headers = {
        "From": mail.author,
        "Date": f"{mail.sent_at.astimezone(context.settings.zone):%A %d %B %Y, %H:%M %Z}",
        "Subject": mail.subject,
        "To": ", ".join(mail.to),
        "Cc": ", ".join(mail.cc),
    }
    heading = "\n".join([FORWARD_HEADING, *(f"{name}: {value}" for name, value in headers.items() if value)])
    call = _call(to, f"Fwd: {mail.subject}", f"{note.strip()}\n\n{heading}\n\n{mail.text}")
    files = received_files(context, mail)
    call = call.model_copy(update={"attachments": [file.ref for file in files if file]})
    reason = "You asked to forward a mail."
    if left_out := [it.name for it, file in zip(mail.attachments, files, strict=True) if not file]:
        reason += f" These files are left out, because Steward did not keep them: {', '.join(left_out)[:500]}."
    # An errand's words count as the owner's, so they hold nothing of the forwarded mail.
    origin = "sample" if mail.origin == "sample" else "chat"
    return _start(context, note.strip() or "Forward", call, reason=reason, origin=origin)


def _call(to: str, subject: str, content: str) -> WriteEmail:
    if len(content) > MAX_CONTENT:
        raise InputError(f"The text is over {MAX_CONTENT:,} characters. Send it from your mail program.")
    return WriteEmail(to=", ".join(parse_recipients(to)), subject=" ".join(subject.split())[:1000], content=content)


def _start(context: "Context", words: str, call: WriteEmail, **fields: str) -> Mail:
    errand = start_errand(context, words, call, title=call.subject)
    return context.mails.update(errand.id, is_by_hand=True, **fields)
