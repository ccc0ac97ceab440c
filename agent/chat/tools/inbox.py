"""The tool that reads the inbox. It changes nothing."""

from textwrap import shorten

from agent.chat.turn import Call, ToolResult, Turn
from agent.mail.message import Mail
from agent.memory.words import stems

MAX_LISTED = 8
WAITS_FOR = {
    "write_email": "a reply to approve",
    "schedule_meeting": "an invitation to approve",
    "answer_invitation": "an invitation to answer",
    "Question": "a question for you",
    "notify": "for your information",
}


def read_inbox(turn: Turn, call: Call) -> ToolResult:
    """With an empty `query`, the mail that waits for the owner. Otherwise `query` is a name or a subject's word."""
    mails = turn.context.mails.all()
    if not mails:
        return ToolResult(text="Your inbox is empty, so nothing needs you. You can add mail on the Inbox page.")
    if words := set(stems(call.query)):
        found = [mail for mail in reversed(mails) if words <= set(stems(f"{mail.author} {mail.subject}"))]
        if found:
            lines = [f"{_line(mail)}\n  “{shorten(mail.new_text[:2000], 160, placeholder=' …')}”" for mail in found[:5]]
            return _listed(f"I found {_count(found)}:", lines, len(found))
    heading = f"No sender or subject matches “{call.query}”. " if words else ""
    waiting = [mail for mail in mails if mail.approval or mail.status == "failed"]
    if not waiting:
        working = [mail for mail in mails if mail.status == "working"]
        still = f" I am still working on {_count(working)}." if working else ""
        return ToolResult(text=f"{heading}Nothing needs you right now.{still}")
    waiting.sort(key=lambda mail: bool(mail.approval and mail.approval.action == "notify"))
    heading += f"{_count(waiting)} {'waits' if len(waiting) == 1 else 'wait'} for you:"
    return _listed(heading, [_line(mail) for mail in waiting[:MAX_LISTED]], len(waiting))


def _line(mail: Mail) -> str:
    if mail.approval:
        state = WAITS_FOR.get(mail.approval.action, "an action to approve")
    else:
        state = {"failed": "failed; retry it in the Inbox", "working": "being read"}.get(mail.status, "dealt with")
    return f"• {mail.sender_name[:60]}: {mail.subject[:100] or '(no subject)'} ({state})"


def _listed(heading: str, lines: list[str], total: int) -> ToolResult:
    more = [f"… and {total - len(lines)} more."] if total > len(lines) else []
    return ToolResult(text="\n".join([heading, *lines, *more]))


def _count(mails: list[Mail]) -> str:
    return "1 mail" if len(mails) == 1 else f"{len(mails)} mails"
