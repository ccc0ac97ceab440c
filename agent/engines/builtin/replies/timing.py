"""Days, times, lengths and deadlines, as a reply words them. Reading them is left to `times`."""

import re
from datetime import UTC, date, datetime

from agent.engines.builtin.english import sentences, verbose
from agent.engines.builtin.replies.asks import find_asks, written
from agent.engines.builtin.times.requests import find_times, outline_times
from agent.mail.case import Case
from agent.mail.message import Email
from agent.scheduling.wording import day_in_words, zone_label
from agent.settings import WEEKDAYS

ANY_DAY = datetime(2030, 1, 1, tzinfo=UTC)  # for when it matters only that a time is named, and not which
DUE = verbose(
    r"""\b(?P<lead>by|before|no\ later\ than|due|deadline\ is)\ (?P<when>[^,;?!]{1,40}?)
    (?=[,;?!]|\.?$|\ (?:as|so|and|because|if|for|since|please)\b)"""
)
NEED = verbose(r"\b(?:need|due|deadline|know)")
END_OF_DAY = verbose(r"\b(?:eod|cob|(?:the\ )?(?:end|close)\ of\ (?:the\ )?(?:day|business|play))\b")
CLOCK_24 = re.compile(r"\b(?:0\d|1[3-9]|2[0-3]):\d\d\b")


def time_phrases(text: str) -> set[str]:
    """Which kinds of time the text names: D for a day, H for hours, L for a length, and so on."""
    return set(re.findall("[A-Z]", outline_times(text, ANY_DAY)))


def deadline_of(email: Email, sent_at: datetime) -> tuple[str, datetime] | None:
    """The word "by" or "before", and the moment. A deadline that is a whole day has the time 00:00."""
    needs = [sentence for sentence in sentences(written(email)) if NEED.search(sentence)]
    for sentence in [*(ask.text for ask in find_asks(email)), *needs]:
        for due in DUE.finditer(sentence):
            when = END_OF_DAY.sub("", due["when"]).strip() or "today"
            read = find_times(when, sent_at, sent_at.tzinfo or UTC)
            # People disagree on which day "next Friday" is, so no promise is made for it.
            if read.windows and not read.doubt and not when.lower().startswith("next"):
                last = read.windows[-1]
                moment = last.start if last.exact else last.start.replace(hour=0, minute=0)
                return "before" if due["lead"].lower() == "before" else "by", moment
    return None


def deadline_words(case: Case) -> str:
    """Such as "by Friday". Empty if the mail sets no deadline, and "as soon as I can" if it has passed."""
    if not (deadline := deadline_of(case.mail, case.mail.sent_at.astimezone(case.now.tzinfo))):
        return ""
    lead, due = deadline
    ahead = (due.date() - case.now.date()).days
    if ahead < 0 or (due.hour and due < case.now):
        return "as soon as I can"
    near = ("today", "tomorrow")[ahead] if ahead < 2 else ""
    day = near or (WEEKDAYS[due.weekday()] if ahead < 7 else day_words(due.date(), case.now))
    if due.hour:
        return f"{lead} {_clock_words(due, case.mail)} {near or f'on {day}'}"
    return f"{lead} {day}" if ahead else "today"


def day_words(day: date, now: datetime) -> str:
    is_american = str(now.tzinfo).startswith(("America/", "US/"))
    words = f"{day:%A, %B} {day.day}" if is_american else day_in_words(day)
    return words if abs((day - now.date()).days) < 60 else f"{words}{',' * is_american} {day.year}"


def moment_words(moment: datetime, case: Case) -> str:
    return f"{day_words(moment.date(), case.now)} at {_clock_words(moment, case.mail)} {zone_label(moment)}"


def length_words(minutes: int) -> str:
    return f"{minutes} minutes" if minutes % 60 else "one hour" if minutes == 60 else f"{minutes // 60} hours"


def _clock_words(moment: datetime, email: Email) -> str:
    """On the 24-hour clock if the sender uses it."""
    if CLOCK_24.search(written(email)):
        return f"{moment:%H:%M}"
    return f"{moment.hour % 12 or 12}:{moment:%M} {'am' if moment.hour < 12 else 'pm'}"
