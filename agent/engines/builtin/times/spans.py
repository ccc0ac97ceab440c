"""Runs of days: weeks, months, ranges, and days before or after others."""

import re
from datetime import date, timedelta

from agent.engines.builtin.times.dates import (
    NTH,
    OF_MONTH,
    WEEKDAY,
    Days,
    coming,
    monday_of,
    month_named,
    weekday_named,
)
from agent.engines.builtin.times.scanner import COUNTS, MONTH, D, Phrases, Scan, count
from agent.scheduling.requests import days_from

OPEN_END = timedelta(14)  # how far "after Monday" reaches
LONGEST = timedelta(366)
COUNT = rf"(?:\d\d?|an?|{'|'.join(COUNTS)})"
PART = (
    r"(?:(?P<part>early|earlier|start|beginning|mid|middle|late|later|end|first half|second half|rest)"
    r"(?: part)?(?: of| in| on in)?[ -]?)?"
)
# Which weekdays of a week, and which days of a month, a part of it means.
PARTS = [
    (("early", "earlier", "start", "beginning"), slice(0, 2), slice(0, 10)),
    (("mid", "middle"), slice(1, 4), slice(10, 20)),
    (("late", "later"), slice(3, 5), slice(20, 31)),
    (("end",), slice(3, 5), slice(-7, 31)),
    (("first half",), slice(0, 3), slice(0, 15)),
    (("second half",), slice(2, 5), slice(15, 31)),
]
AHEAD = {"last": -1, "next": 1, "the coming": 1, "this coming": 1, "the following": 1, "the next": 1}
EVENT = r"(?:the|our|my|your|their|i|we|you) (?:(?!or |and )[a-z][\w'-]* ){1,4}"

PHRASES = Phrases()


def _span(first: date, last: date, doubt: str = "") -> Days:
    return Days(tuple(days_from(first, min(last, first + LONGEST))), is_span=True, doubt=doubt)


def _week(day: date, part: str | None) -> Days:
    chosen = next((days for words, days, _ in PARTS if part in words), slice(7))
    return Days(tuple(days_from(monday_of(day), monday_of(day) + timedelta(6))[chosen]), is_span=True)


def _earlier_days(match: re.Match[str], scan: Scan) -> Days | None:
    position = scan.outline.rfind("D", 0, match.start())
    return scan.values[position] if position >= 0 and scan.values[position].dates else None


def _bound(match: re.Match[str], scan: Scan) -> Days:
    """In "next week, before Thursday", it is the Thursday of that week."""
    days, week = scan.at(match, "day"), _earlier_days(match, scan)
    if not (days.weekdays and week and week.is_span and len(week.dates) == 7):
        return days
    return Days(tuple(day for day in week.dates if day.weekday() in days.weekdays and day >= scan.today) or days.dates)


@PHRASES.reads("D", rf"{PART}(?:the )?(?:week (?:of|commencing|beginning|starting)(?: on)?|w/c) (?P<day>{D})", "w")
def _week_of(match: re.Match[str], scan: Scan) -> Days:
    days: Days = scan.at(match, "day")
    return _week(days.dates[0] + timedelta(1), match["part"])._replace(doubt=days.doubt) if days.dates else days


@PHRASES.reads("D", rf"(?P<count>{COUNT}) (?P<unit>week|day)s? (?:from |on |after |(?<=a week ))(?P<day>{D})", "D")
@PHRASES.reads("D", r"(?P<day>D_*) (?P<count>)(?P<unit>week)(?=[,?]| at )", "D")
def _counted_from(match: re.Match[str], scan: Scan) -> Days:
    days: Days = scan.at(match, "day")
    shift = timedelta(count(match["count"]) * (7 if match["unit"] == "week" else 1))
    return Days(tuple(day + shift for day in days.dates), doubt=days.doubt)


@PHRASES.reads("D", rf"(?P<count>{COUNT}) (?P<unit>week|day)s? from now", "from now")
@PHRASES.reads("D", rf"in (?P<count>{COUNT}) (?P<unit>week|day)s?(?:'? time)?")
def _counted_ahead(match: re.Match[str], scan: Scan) -> Days:
    day = scan.today + timedelta(count(match["count"]) * (7 if match["unit"] == "week" else 1))
    return _week(day, None) if match["unit"] == "week" and match[0].startswith("in") else Days((day,))


@PHRASES.reads("D", rf"(?:the )?(?:next|coming) (?P<count>{COUNT}|few|couple(?: of)?) (?P<unit>week|day)s", "s")
def _coming_days(match: re.Match[str], scan: Scan) -> Days:
    number = {"few": 3, "couple": 2, "couple of": 2}.get(match["count"]) or count(match["count"])
    return _span(scan.today + timedelta(1), scan.today + timedelta(number * (7 if match["unit"] == "week" else 1)))


@PHRASES.reads("D", r"(?:(?P<which>this|next|last|the) )weekend", "weekend")
def _weekend(match: re.Match[str], scan: Scan) -> Days:
    saturday = monday_of(scan.today) + timedelta(5 + 7 * AHEAD.get(match["which"], 0))
    return _span(saturday, saturday + timedelta(1))


@PHRASES.reads("D", rf"(?:the )?(?P<nth>{'|'.join(NTH)}) week {OF_MONTH}", "week")
def _week_of_month(match: re.Match[str], scan: Scan) -> Days:
    month = month_named(match["month"], scan.today)
    wednesdays = [day for day in month if day.weekday() == 2]
    week = _week(wednesdays[NTH[match["nth"]]], None)
    return week._replace(dates=tuple(day for day in week.dates if day in month))


@PHRASES.reads("D", rf"{PART}(?:the )?week after next", "after next")
def _week_after_next(match: re.Match[str], scan: Scan) -> Days:
    return _week(scan.today + timedelta(14), match["part"])


@PHRASES.reads(
    "D",
    rf"(?:the )?{PART}(?P<which>(?:this|the) coming|this|next|last|all|the|(?<=mid)|(?<=mid-)|(?<=of )) ?week"
    r"(?P<both> (?:or|and) (?:the )?next(?! [a-zD]{3,}day| D| week))?(?! after)",
    "week",
)
def _named_week(match: re.Match[str], scan: Scan) -> Days | None:
    part, ahead = match["part"], AHEAD.get(match["which"], 0)
    if match["which"] in ("the", ""):
        if not part:
            return None
        named = [scan.values[found.start()] for found in re.finditer("D", scan.outline[: match.start()])]
        weeks = [days.dates[0] for days in named if days.is_span and days.dates]
        if weeks or "next week" in scan.text[: match.start()]:
            return _week(weeks[-1] if weeks else scan.today + timedelta(7), part)
    if match["both"]:
        return _span(scan.today, monday_of(scan.today) + timedelta(13))
    week = _week(scan.today + timedelta(weeks=ahead), part)
    if not ahead and part in ("later", "rest"):
        return _span(scan.today + timedelta(1), monday_of(scan.today) + timedelta(6))
    # Said at the weekend, "this week" is the one about to begin.
    return _week(scan.today + timedelta(7), part) if not ahead and scan.today.weekday() > 4 else week


@PHRASES.reads("D", rf"(?:the )?{PART}(?(part)|(?:in|during) )(?P<name>{MONTH})(?! \d)")
@PHRASES.reads("D", rf"(?:the )?{PART}(?P<name>this|next|last|(?(part)(?:the)?|this)) ?month", "month")
def _named_month(match: re.Match[str], scan: Scan) -> Days:
    chosen = next((days for words, _, days in PARTS if match["part"] in words), slice(31))
    return Days(tuple(month_named(match["name"], scan.today)[chosen]), is_span=True)


@PHRASES.reads("D", r"the (?:following|next)(?P<unit>)(?= (?:morning|afternoon|evening)\b)", "the ")
@PHRASES.reads("D", r"the (?P<unit>day|week) after(?: that)?(?! (?:the|my|our|your|we|you|i|[a-z]{6,})\b)", "the ")
@PHRASES.reads("D", r"the (?:following|next) (?P<unit>day|week)", "the ")
def _following(match: re.Match[str], scan: Scan) -> Days | None:
    earlier = _earlier_days(match, scan)
    if match["unit"] != "week":
        return earlier and Days((earlier.dates[-1] + timedelta(1),), doubt=earlier.doubt)
    if earlier:
        return _week(earlier.dates[-1] + timedelta(7), None)
    return _span(scan.today + timedelta(1), scan.today + timedelta(7))


@PHRASES.reads("D", rf"(?:the )?following (?P<name>{WEEKDAY})", "following")
def _following_weekday(match: re.Match[str], scan: Scan) -> Days:
    earlier = _earlier_days(match, scan)
    return Days(
        (monday_of(earlier.dates[-1] if earlier else scan.today) + timedelta(7 + weekday_named(match["name"])),)
    )


@PHRASES.reads("D", rf"between (?P<first>{D}) and (?P<last>{D})", "between")
@PHRASES.reads("D", rf"(?:from )?(?P<first>{D})(?: ?- ?| (?:to|through|thru|until|till) )(?P<last>{D})", "D")
def _range(match: re.Match[str], scan: Scan) -> Days | None:
    first, last = scan.at(match, "first"), scan.at(match, "last")
    is_aside = " - " in match[0] and (first.is_span or last.is_span)  # "next week - Tuesday?"
    if is_aside or scan.is_moving(match) or not (first.dates and last.dates):
        return None
    start = first.dates[0]
    end = coming(last.weekdays[0], start - timedelta(1)) if last.weekdays else last.dates[-1]
    days = _span(start, end, first.doubt or last.doubt)
    if first.weekdays and last.weekdays:
        return Days(days.dates, tuple(day.weekday() for day in days.dates))
    return days


@PHRASES.reads("D", r"(?:that|the same) (?:day|week)")
@PHRASES.reads("D", r"that(?= (?:morning|afternoon|evening)\b)", "that")
@PHRASES.reads("D", r"(?:meet|free|available|talk|chat|time|up|around|before|after|until|by) (?P<it>then)", "then")
@PHRASES.reads("D", r"(?<=[a-z] )then(?=[?.])", "then")
@PHRASES.reads("D", r"(?:before|ahead of|after) (?P<it>that|it)(?![ '][a-z])")
def _same_days(match: re.Match[str], scan: Scan) -> Days | None:
    earlier = _earlier_days(match, scan)
    if re.search("after|before|then", match[0]) and re.search(r"\d|noon|lunch|midday", scan.before(match, 70)):
        return None  # it may mean an hour
    if earlier and earlier.is_span and re.search(r"D_* D_*[^D]*$", scan.before(match, 80)):
        return None  # "Friday next week ... then" is no more than that Friday
    return _week(earlier.dates[0], None) if earlier and match[0].endswith("week") else earlier


@PHRASES.reads("D", r"beforehand", "beforehand")
@PHRASES.reads("D", rf"(?:before|ahead of|prior to|in advance of) (?:{EVENT}\(?)?(?P<day>{D})(?!'s \d)(?:'s)?", "D")
@PHRASES.reads("D", rf"(?:(?P<also>by|until|till|through|no later than|on or before)) (?P<day>{D})", "D")
@PHRASES.reads("D", rf"(?P<day>{D}) (?P<also>at the latest|or (?:earlier|before|sooner))", "D")
def _before(match: re.Match[str], scan: Scan) -> Days | None:
    days = _bound(match, scan) if "day" in match.re.groupindex else _earlier_days(match, scan)
    is_moved_to = match[0].startswith(("until", "till")) and re.search("postpone|push|wait", scan.before(match, 50))
    if not days or not days.dates or is_moved_to or scan.ends_a_verb(match):
        return None
    is_inclusive = match.groupdict().get("also") or "end of" in scan.text[match.start() : match.end()]
    last = days.dates[-1] if is_inclusive else days.dates[0] - timedelta(1)
    return _span(scan.today, last, days.doubt)._replace(is_deadline=True)


@PHRASES.reads("D", rf"(?:from )?(?P<day>{D}) (?:onwards?|or later|on(?![ '][a-zA-Z]))", "D")
@PHRASES.reads("D", rf"(?:(?P<after>after)|on or after|starting|as of) (?P<day>{D})(?!'s)", "D")
@PHRASES.reads(
    "D",
    rf"(?:i'm|am|be|get|are|we're) back (?:(?:in|from|at) (?:[a-z]+ ){{1,2}}?)?(?:on |from )?(?P<it>(?P<day>{D}))",
    "back",
)
def _after(match: re.Match[str], scan: Scan) -> Days | None:
    days = _bound(match, scan)
    if not days.dates or (days.is_span and "back" in match[0]):
        return None
    first = days.dates[-1] + timedelta(1) if match.groupdict().get("after") else days.dates[0]
    return _span(first, first + OPEN_END, days.doubt)
