"""The tools that read mail. They change nothing."""

from datetime import date
from textwrap import shorten

from agent.chat.tools.lists import page_of
from agent.chat.turn import Call, ToolResult, Turn
from agent.mail.archive.passages import find_passages, source_of
from agent.mail.message import Mail
from agent.mail.urgency import Need, most_urgent_first
from agent.notes import note
from agent.scheduling.wording import day_words
from agent.text import counted, sentences

WAITING_SHOWN, FOUND_SHOWN = 8, 3  # on one page
MAX_FOUND = 500
NO_MAIL = "I found nothing about that in your mail."
WAITS_FOR = {
    "write_email": "a reply to approve",
    "schedule_meeting": "an invitation to approve",
    "answer_invitation": "an invitation to answer",
    "Question": "a question for you",
    "notify": "for your information",
}


def search_mail(turn: Turn, call: Call) -> ToolResult:
    """Look up a fact in received and sent mail. `query` has the names and key words, with synonyms."""
    passages = find_passages(turn.context, call.query or turn.text)[: call.limit]
    newest_first = sorted(passages, key=lambda it: it.sent_at, reverse=True)
    text = "\n".join(f"• {it.source}: “{it.long}”" for it in newest_first)
    if not passages:
        return ToolResult(text=NO_MAIL, is_empty=True)
    note("memory read", text)
    return ToolResult(text=f"The closest mail, newest first:\n{text}", passages=passages)


def read_inbox(turn: Turn, call: Call) -> ToolResult:
    """List mail. `query` is a sender's name, a topic, or empty for what waits for the owner."""
    if call.query:
        return _found(turn, call)
    table = turn.context.mails
    unfinished = [mail for mail in table.where(status=("waiting", "working", "failed")) if mail.origin != "chat"]
    needs = [need for need in most_urgent_first(turn.context) if need.mail.origin != "chat"]
    needs += [Need(mail, False, None) for mail in unfinished if mail.status == "failed" and not mail.approval]
    waiting = [need for need in needs if need.mail.classification != "notify" or not call.needs_reply]
    what = "a reply" if call.needs_reply else "you"
    errands = table.count(origin="chat", status="waiting")
    also = f"\nWaiting on the Approvals page, at your own request: {errands}." if errands else ""
    if len(table) == table.count(origin="chat"):
        return ToolResult(text=f"Your inbox is empty. You can add mail on the Inbox page.{also}")
    if not waiting:
        still = f" I am still working on {_count(unfinished)}." if unfinished else ""
        return ToolResult(text=f"{'No mail needs' if also else 'Nothing needs'} {what} right now.{still}{also}")
    many = f"{len(waiting)} mails need {what}, the most urgent first:"
    heading, today = many if waiting[1:] else f"1 mail needs {what}:", turn.context.local_day()
    result = page_of(call, heading, waiting, WAITING_SHOWN, lambda it: _waiting_line(it, today), lambda it: it.mail.id)
    result.text += "" if call.skip else also
    return result


def _found(turn: Turn, call: Call) -> ToolResult:
    archive, name = turn.context.archive, call.query.replace('"', " ")
    sent = archive.search(f'from:"{name}"', MAX_FOUND)
    mails = sent or archive.search(call.query, MAX_FOUND)
    if not mails:
        return ToolResult(text=f"I found no mail from or about “{call.query}”.", is_empty=True)

    def line(mail: Mail) -> str:
        asks = [ask.quote for ask in mail.reading.asks] if mail.reading else []
        said = sentences(mail.latest_text[:2000])
        words = " … ".join(asks) or " ".join(said[1:] if said and said[0][-1] == "," else said)
        return f"{source_of(turn.context, mail)}: “{shorten(words, 140 if mails[1:] else 400, placeholder=' …')}”"

    how = "" if sent else f" that may be about “{call.query}”"
    heading = f"I found {'at least ' * (len(mails) == MAX_FOUND)}{_count(mails)}{how}:"
    return page_of(call, heading, mails, FOUND_SHOWN, line, lambda mail: mail.id)


def _waiting_line(need: Need, today: date) -> str:
    mail = need.mail
    state = WAITS_FOR.get(mail.approval.action, "an action to approve") if mail.approval else "failed; retry it"
    marks = ["urgent"] * need.is_urgent + ([f"due {day_words(need.deadline, today)}"] if need.deadline else [])
    return f"{mail.sender_name[:60]}: {mail.subject[:100] or '(no subject)'} ({', '.join([*marks, state])})"


def _count(mails: list[Mail]) -> str:
    return counted(len(mails), "mail")
