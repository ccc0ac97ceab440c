"""Days, times, lengths and deadlines, as a reply words them."""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta
from typing import NamedTuple

from agent.engines.builtin.replies.asks import find_asks
from agent.engines.builtin.replies.brief import Brief
from agent.engines.builtin.replies.mentions import MONTHS, find_days
from agent.settings import WEEKDAYS

SHORTHAND = {
    "eod": "end of the day",
    "cob": "close of business",
    "eow": "end of the week",
    "end of day": "end of the day",
}
SHORTHAND |= {"end of week": "end of the week", "end of month": "end of the month"}
SAME_DAY = re.compile(r"end of the day|close of business|noon|midday|\d")
CLOCK_24 = re.compile(r"\b(?:0\d|1[3-9]|2[0-3]):\d\d\b")


class Deadline(NamedTuple):
    words: str  # right for a reply written now, such as "by Friday"
    day: date | None
    has_passed: bool


def deadline_of(brief: Brief) -> Deadline | None:
    words, today = find_asks(brief.email).deadline, brief.now.date()
    if not words:
        return None
    words = re.sub(rf"\b(?:{'|'.join(SHORTHAND)})\b", lambda found: SHORTHAND[found[0].lower()], words, flags=re.I)
    words = re.sub(r"^(\w+) end\b", r"\1 the end", words)
    named = next(iter(find_days(words, brief.sent_on)), None)
    if not named:
        day = _end_of_period(words.lower(), brief.sent_on)
        return Deadline(words, day, bool(day and day < today))
    if not named.on:
        return Deadline("by your deadline", None, False)
    if "next " in words.lower():  # people disagree on which day this is, so it is repeated and not worked out
        return Deadline(words, None, False)
    if named.is_dated:
        words = words.replace(named.words, day_words(named.on, brief))
    elif named.weekday is not None:
        words = words.replace(named.words, WEEKDAYS[named.weekday])
    elif brief.sent_on != today:  # the sender's "tomorrow" is no longer tomorrow
        words = words.replace(named.words, "today" if named.on == today else WEEKDAYS[named.on.weekday()])
    return Deadline(words.replace("by today", "by the end of today"), named.on, named.on < today)


def _end_of_period(words: str, sent: date) -> date | None:
    if words.endswith(("the week", "this week")):
        return sent + timedelta(6 - sent.weekday())
    if words.endswith(("the month", "this month")):
        return sent.replace(day=monthrange(sent.year, sent.month)[1])
    return sent if SAME_DAY.search(words) else None


def day_words(day: date, brief: Brief) -> str:
    weekday, month = WEEKDAYS[day.weekday()], MONTHS[day.month - 1]
    is_american = str(brief.now.tzinfo).startswith(("America/", "US/"))
    words = f"{weekday}, {month} {day.day}" if is_american else f"{weekday} {day.day} {month}"
    return words if abs((day - brief.now.date()).days) < 60 else f"{words}{',' * is_american} {day.year}"


def moment_words(moment: datetime, brief: Brief) -> str:
    """In the owner's zone, on the 24-hour clock if the sender uses it."""
    moment = brief.local(moment)
    clock = f"{moment.hour % 12 or 12}:{moment:%M} {'am' if moment.hour < 12 else 'pm'}"
    if CLOCK_24.search(brief.email.latest_text[:4000]):
        clock = f"{moment:%H:%M}"
    zone = moment.tzname() or ""
    return f"{day_words(moment.date(), brief)} at {clock} {zone if zone.isalpha() else f'UTC{moment:%z}'}"


def length_words(minutes: int) -> str:
    return f"{minutes} minutes" if minutes % 60 else "one hour" if minutes == 60 else f"{minutes // 60} hours"
