"""Days of the week, and whether a listing's opening hours include one."""

import re

from agent.dining.wishes import DAYS, Day
from agent.dining.words import words

# A guide writes days as "M–Sa", "Tue to Sun" or "closed Mondays".
_DAY = r"\b(?:m|mon?|tu|tues?|w|wed?|th|thu|thr|thurs?|f|fri?|sat?|sun?|(?:mon|tues|wednes|thurs|fri|satur|sun)days?)\b"
SPAN = re.compile(rf"({_DAY})\.?(?: ?(?:[-–—]|to|through) ?({_DAY}))?")
_SPANS = rf"(?:{_DAY}(?:[-–—.,/& ]|and|to)*)+"
CLOSED = re.compile(rf"(?:closed|except):? (?:on |every )?{_SPANS}(?![-–—.,/& ]*\w)|{_SPANS}:? ?closed(?! ?\w)")
GROUPS = {"daily": "m-su", "every day": "m-su", "7 days": "m-su", "weekdays": "m-f", "weekends": "sa-su"}
MAX_HOURS = 300  # characters


def day_named(text: str, weekday: int) -> Day | None:
    """The day that a request names. `weekday` is today's, counted from Monday."""
    days: dict[str, Day] = {day.lower() + ending: day for day in DAYS for ending in ("", "s")}
    days |= {"today": DAYS[weekday], "tonight": DAYS[weekday], "tomorrow": DAYS[(weekday + 1) % 7]}
    return next((days[word] for word in words(text) if word in days), None)


def is_open(hours: str, day: Day) -> bool | None:
    """Whether a place opens on a day, or None if its hours do not plainly say."""
    text = re.sub(r"\b[ap]\.m\b", "", hours[:MAX_HOURS].lower())
    for group, span in GROUPS.items():
        text = text.replace(group, span)
    closed, rest = _days(" ".join(CLOSED.findall(text))), CLOSED.sub(" ", text)
    if day in closed:
        return False
    if "closed" in rest or "except" in rest:  # such as "closed Su evening", or "closed in August"
        return None
    opened = _days(rest)
    if day in opened or not opened:
        return bool(opened or closed) or None
    # Times that come before any day may hold for every day, as in "19:00-23:00 (later on F-Sa)".
    return None if any(map(str.isdigit, SPAN.split(rest)[0])) else False


def _days(text: str) -> set[Day]:
    def number(name: str) -> int:
        return next(number for number, day in enumerate(DAYS) if day.lower().startswith(name[:2]))

    spans = [(number(first), number(last or first)) for first, last in SPAN.findall(text)]
    return {DAYS[(first + step) % 7] for first, last in spans for step in range((last - first) % 7 + 1)}
