"""A mail in its thread, as a prompt shows it. With the instructions, these budgets fit a context of 4,096 tokens."""

from agent.mail.case import Case
from agent.mail.context import MailContext
from agent.mail.headers import is_from_owner
from agent.mail.message import Email, Mail
from agent.mail.threads import earlier_messages
from agent.mail.writing.related import related_mail
from agent.models.prompts import quoted

MAIL_BUDGET = 3500  # characters of the latest message
THREAD_BUDGET = 2500  # characters of all earlier ones, the newest first
RELATED = 3  # passages from other mail
CUT = " [the rest is not shown]"
UNANSWERED = "The sender's earlier mail has no answer yet. What it asks still counts, unless the latest takes it back."


def show_thread(context: MailContext, mail: Mail) -> list[str]:
    return [
        *_history(context, mail),
        *([UNANSWERED] if mail.takes_over else []),
        "The latest message:",
        *_headers(mail),
        shown("Text", mail.latest_text, MAIL_BUDGET),
    ]


def show_related(case: Case) -> list[str]:
    """Related mail for the prompt. Only mail that every recipient already has is shown, so none can leak to them."""
    found = [it for it in related_mail(case) if not it.outsiders]
    lines = [f"{quoted('Mail', it.source, 150)}, {quoted('says', it.text, 300)}" for it in found[:RELATED]]
    heading = "Earlier mail with the same people. Use a fact from it if it answers, and the newest:"
    return [heading, *lines] if lines else []


def shown(label: str, text: str, budget: int) -> str:
    """Outside text within its budget. The model is told when there was more."""
    return quoted(label, text, budget) + CUT * (len(text) > budget)


def _headers(mail: Mail) -> list[str]:
    fields = {"From": mail.author, "Reply-To": ", ".join(mail.reply_to), "To": ", ".join(mail.to)}
    fields |= {"Cc": ", ".join(mail.cc), "Subject": mail.subject}
    fields |= {"Attached": ", ".join(attachment.name for attachment in mail.attachments)}
    return [quoted(name, value, 200) for name, value in fields.items() if value]


def _history(context: MailContext, mail: Mail) -> list[str]:
    """The thread's earlier messages. The text that the mail quotes is added if it holds anything that they do not."""
    earlier, own_lines = earlier_messages(context, mail), set(mail.latest_text.splitlines())
    quotation = "\n".join(line for line in mail.text.splitlines() if line not in own_lines)
    known = " ".join(" ".join(message.text.split()) for message in earlier)
    unknown = [line for line in quotation.splitlines() if line.startswith(">") and line.strip("> ") not in known]
    parts = [(_label(context, message), message.latest_text) for message in earlier]
    if quotation.strip() and (unknown or not earlier):
        parts.append(("Earlier mail, as the latest message quotes it", quotation))
    lines, room = [], THREAD_BUDGET
    for label, text in reversed(parts):
        if room > 0:
            share = min(room, THREAD_BUDGET * 2 // 3) if len(parts) > 1 else room
            lines.insert(0, shown(label, text, share))
            room -= min(len(text), share) + len(label)
    return lines


def _label(context: MailContext, message: Email) -> str:
    is_own = is_from_owner(context, message)
    when = f" on {message.date:%a %Y-%m-%d}" if message.date else ""
    return f"Earlier{when}, {'the owner' if is_own else quoted('from', message.sender_name, 80)} wrote"
