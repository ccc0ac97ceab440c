"""The kinds of reply. A phrase that suits one, such as "I look forward to it", is kept out of the others."""

from agent.mail.message import Mail
from agent.memory.rules import ReplyKind


def kind_of_reply(mail: Mail, is_booked: bool) -> ReplyKind:
    if is_booked:
        return "confirmation"
    if mail.reading and mail.reading.meeting:
        return "arrangement"
    return "answer" if mail.reading and mail.reading.asks else "note"
