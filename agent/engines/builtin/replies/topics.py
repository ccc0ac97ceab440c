"""A title for a mail's meeting."""

import re

from agent.engines.builtin.english import verbose
from agent.engines.builtin.replies.asks import written
from agent.engines.builtin.replies.names import first_name
from agent.engines.builtin.replies.timing import ANY_DAY
from agent.engines.builtin.times.requests import outline_times
from agent.mail.message import Email
from agent.mail.writing.checks import LINKS

MAX_WORDS = 8
OCCASION = verbose(r"\b(breakfast|coffee|lunch|dinner|interview|call|catch[ -]up)\b")
PREFIX = verbose(r"^(?:(?:re|fwd?|aw|wg|urgent|invitation|(?:meeting\ )?request)\ ?:\ ?|\[[^\]]{0,40}\]\ ?)+")
TIME_IN_OUTLINE = re.compile(r"(?:\b(?:on|at|for|by) )?[A-Z]")
NO_TITLE = verbose(
    r"""^(?:is|are|do|does|can|could|shall|would|please|let['’]?s|got|remember|ignore|always|when|how|what)\b
    | \b(?:you|me|I)\b | [{}\[\]<>]"""
)
SAYS_NOTHING = frozenset(
    """a an the to for up quick short brief hi hello hey meeting meet call chat sync catch time request question free
    talk availability breakfast coffee lunch dinner soon sometime our or and""".split()  # noqa: SIM905
)


def plain_title(email: Email) -> str:
    """The subject if it makes a title, and otherwise one such as "Lunch with Ines"."""
    title = _without_times(PREFIX.sub("", " ".join(email.subject[:200].split())))
    words = re.findall(r"\w+", title.lower())
    if not (len(words) > MAX_WORDS or SAYS_NOTHING.issuperset(words) or LINKS.search(title) or NO_TITLE.search(title)):
        return title[0].upper() + title[1:]
    found, name = OCCASION.search(f"{email.subject[:200]}\n{written(email)}"), first_name(email)
    occasion = found[1].capitalize().replace(" ", "-") if found else "Meeting"
    return f"{occasion} with {name}" if name else occasion


def _without_times(subject: str) -> str:
    """A meeting can move, so its title names no day or time."""
    outline = outline_times(subject, ANY_DAY)
    if outline != outline.lower():
        kept = set(re.findall(r"\w+", TIME_IN_OUTLINE.sub("", outline)))
        subject = " ".join(word for word in subject.split() if kept.issuperset(re.findall(r"\w+", word.lower())))
    return subject.strip(" ?!.,:;-–—")
