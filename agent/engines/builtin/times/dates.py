"""Single days: dates, weekdays, today and tomorrow."""

import re
from contextlib import suppress
from datetime import date, timedelta
from typing import NamedTuple

from agent.engines.builtin.times.scanner import MONTH, D, Phrases, Scan
from agent.scheduling.requests import days_from
from agent.settings import WEEKDAYS

MONTHS: list[str] = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
WEEKDAY = r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|mon|tues?|weds?|thu(?:rs?)?|fri|(?:sat|sun)(?! [a-z]{2}))"
SHORT_WEEKEND_DAY = r"(?:sat|sun)(?= (?:morning|afternoon|evening|night|or|at \d)\b)"
NUMBER = r"\d\d?(?:st|nd|rd|th)?(?![:.]\d|\d| ?(?:[ap]m|min|hour|hr|o'clock|%))"
NUMBERS = rf"{NUMBER}(?:(?: ?- ?| to | through ){NUMBER}|(?:, {NUMBER}){{0,4}},? (?:or|and|&) (?:the )?{NUMBER})?"
YEAR = r"(?:,? (?P<year>20\d\d))?"
NTH = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": -1}
OF_MONTH = rf"(?:of|in) (?P<month>{MONTH}|(?:the|this|next) month)"
RECENT = timedelta(120)  # a date without a year that fell this lately is past, not next year's
ORDINALS = [
    *("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth", "eleventh"),
    *("twelfth", "thirteenth", "fourteenth", "fifteenth", "sixteenth", "seventeenth", "eighteenth", "nineteenth"),
    "twentieth",
]
ORDINAL = rf"(?:(?P<tens>twenty|thirty)[ -])?(?P<nth>{'|'.join(ORDINALS)}|thirtieth)"
SOON = timedelta(31)
COUNTED = (
    r"floor|level|stor|st\b|ave|time|try|attempt|quarter|round|edition|draft|page|grade|year|anniv|birthd|party|of"
)
NEAR_DAYS = {"yesterday": -1, "today": 0, "this": 0, "day after tomorrow": 2}

PHRASES = Phrases()


class Days(NamedTuple):
    dates: tuple[date, ...]
    weekdays: tuple[int, ...] = ()  # if only weekdays were named, so that a week named nearby may move them
    is_span: bool = False  # such as "next week", which a day named nearby narrows
    doubt: str = ""
    is_deadline: bool = False  # such as "by Friday"


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def coming(weekday: int, after: date) -> date:
    return after + timedelta((weekday - after.weekday() - 1) % 7 + 1)


def month_named(name: str, today: date) -> list[date]:
    """The days of "March", or of "this", "next" or "last" month."""
    shifts = {"nex": 1, "las": -1} | {month: (number - today.month) % 12 for number, month in enumerate(MONTHS, 1)}
    years, month = divmod(today.month - 1 + shifts.get(name[:3], 0), 12)
    first = date(today.year + years, month + 1, 1)
    return [day for day in days_from(first, first + timedelta(30)) if day.month == first.month]


def weekday_named(name: str) -> int:
    return [day[:3].lower() for day in WEEKDAYS].index(name[:3])


def _date(today: date, month: int, day: int, year: str | None = None) -> date | None:
    for number in [int(year) % 100 + 2000] if year else range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            if (found := date(number, month, day)) >= today - RECENT or year:
                return found
    return None


@PHRASES.reads("D", r"(?P<year>20\d\d)[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)", "20")
def _iso_date(match: re.Match[str], scan: Scan) -> Days | None:
    day = _date(scan.today, int(match["month"]), int(match["day"]), match["year"])
    return day and Days((day,))


@PHRASES.reads("D", r"(?<![./-])(?P<a>\d\d?)[.-](?P<b>\d\d?)[.-](?P<year>20\d\d)", "20")
@PHRASES.reads("D", r"(?<![./-])(?P<a>\d\d?)/(?P<b>\d\d?)(?:/(?P<year>(?:20)?\d\d))?(?![/-]\d| (?:an )?h(?:ou)?r)", "/")
@PHRASES.reads("D", r"(?<![./-])(?P<a>\d\d?)\.(?P<b>\d\d?)\.(?P<year>\d\d)(?!\.\d)", ".")
@PHRASES.reads(
    "D", rf"(?:on|{WEEKDAY},?) (?P<it>(?P<a>\d\d?)\.(?P<b>\d\d?)\.(?P<year>)(?=,| (?:at|from|between|\d)))", "."
)
def _numeric_date(match: re.Match[str], scan: Scan) -> Days | None:
    a, b = int(match["a"]), int(match["b"])
    orders = [(b, a)] if "." in match[0] else [(a, b), (b, a)]  # dots always put the day first
    readings = sorted({day for order in orders if (day := _date(scan.today, *order, match["year"]))})
    if not readings or match[0] == "24/7":
        return None
    near = [day for day in readings if scan.today <= day <= scan.today + RECENT]
    if len(near) == 1 and near[0] <= scan.today + SOON:  # the other reading is past or months away
        readings = near
    return Days(tuple(readings), doubt=f"“{match[0]}” could be either of two dates." if len(readings) > 1 else "")


@PHRASES.reads("D", rf"(?:the )?(?P<nth>{'|'.join(NTH)}) (?P<day>{WEEKDAY}|(?:working |business )?day) {OF_MONTH}")
def _counted_in_month(match: re.Match[str], scan: Scan) -> Days:
    weekdays = {"day": range(7), "working day": range(5), "business day": range(5)}.get(match["day"])
    wanted = weekdays or [weekday_named(match["day"])]
    return Days(
        ([day for day in month_named(match["month"], scan.today) if day.weekday() in wanted][NTH[match["nth"]]],)
    )


@PHRASES.reads("D", rf"(?P<month>{MONTH})\.? (?:the )?(?P<days>{NUMBERS}){YEAR}")
@PHRASES.reads("D", rf"(?:the )?(?<![:.])(?<!\bat )(?P<days>{NUMBERS})(?: of |[ -]|\. )?(?P<month>{MONTH}){YEAR}")
def _date_with_month(match: re.Match[str], scan: Scan) -> Days:
    month = MONTHS.index(match["month"][:3]) + 1
    found = [_date(scan.today, month, int(day), match["year"]) for day in re.findall(r"\d+", match["days"])]
    dates = [day for day in found if day]
    if dates != found or dates != sorted(dates):
        return Days(tuple(dates), doubt=f"“{match[0]}” is not a clear date.")
    if re.search(r"-| to | through ", match["days"]):
        return Days(tuple(days_from(*dates)), is_span=True)
    return Days(tuple(dates))


@PHRASES.reads("D", rf"(?P<month>{MONTH}) (?:the )?{ORDINAL}")
@PHRASES.reads("D", rf"the {ORDINAL} of (?P<month>{MONTH})")
@PHRASES.reads("D", rf"(?:on|{WEEKDAY},?) (?P<it>the {ORDINAL})(?P<month>)(?=[,.?]| at | from | in the )", " the ")
def _date_in_words(match: re.Match[str], scan: Scan) -> Days | None:
    number = {"twenty": 20, "thirty": 30}.get(match["tens"], 0)
    number += ORDINALS.index(match["nth"]) + 1 if match["nth"] in ORDINALS else 30
    days = month_named(match["month"], scan.today) if match["month"] else days_from(scan.today, scan.today + RECENT)
    return next((Days((day,)) for day in days if day.day == number), None)


@PHRASES.reads("D", rf"{WEEKDAY},? (?P<it>(?P<day>\d\d?))(?= at \d)")
@PHRASES.reads("D", rf"(?:{WEEKDAY},?|on) (?P<it>(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th))(?![ -](?:{COUNTED}))")
@PHRASES.reads("D", rf"{WEEKDAY},? (?P<it>(?P<day>1[3-9]|2\d|3[01]))(?= at |[,?]| or )")
@PHRASES.reads(
    "D",
    r"(?:the )?(?P<day>\d\d?)(?:st|nd|rd|th)(?P<next> of next month)?"
    r"(?=[^\w -]|$| ?- ?\d| (?:[^a-z]|(?:at|or|and|to|in|on|for|from|if|is|works?|would|between|after|before|around"
    r"|through|then|instead|will|could|might|looks?|with|about|sometime|when|too|either|please|after|first|late|early"
    r"|of this|but|so|any\w*|morning|afternoon|evening|suits?|does\w*|no|onwards?|as|until)\b))",
)
def _day_of_month(match: re.Match[str], scan: Scan) -> Days | None:
    is_next_month = match.groupdict().get("next")
    ahead = month_named("next", scan.today) if is_next_month else days_from(scan.today, scan.today + RECENT)
    return next((Days((day,)) for day in ahead if day.day == int(match["day"])), None)


@PHRASES.reads("D", r"(?:the )?(?P<word>day after tomorrow|tomorrow|tmrw?|today|yesterday)")
@PHRASES.reads("D", r"(?P<word>this)(?= (?:morning|afternoon|evening|lunchtime)\b)", "this")
def _near_day(match: re.Match[str], scan: Scan) -> Days:
    return Days((scan.today + timedelta(NEAR_DAYS.get(match["word"], 1)),))


@PHRASES.reads("D", rf"(?P<date>{D}),? \((?P<name>{WEEKDAY})\)", "(")
@PHRASES.reads("D", rf"(?P<date>{D}),? (?P<name>{WEEKDAY})(?=[,?]| at )(?!,? D)", "D")
@PHRASES.reads("D", rf"(?:(?:this|next) )?(?P<name>{WEEKDAY})\.?,? (?P<open>\()?(?P<date>{D})(?(open)\)?)", "D")
def _weekday_with_date(match: re.Match[str], scan: Scan) -> Days | None:
    """The weekday settles a date that reads two ways, and casts doubt on one that it disagrees with."""
    days: Days = scan.at(match, "date")
    agreeing = tuple(day for day in days.dates if day.weekday() == weekday_named(match["name"]))
    if len(agreeing) == 1:
        return Days(agreeing) if days.doubt else days
    words = scan.text[match.start() : match.end()].title()
    if "Tomorrow" in words and "(" not in words and words.count(" ") == 1 and "," in words:
        return None  # a list: "tomorrow, Friday, or Monday"
    return days._replace(doubt=days.doubt or f"In “{words}”, the weekday and the date disagree.")


@PHRASES.reads("D", rf"(?:(?:every|each|any) (?P<one>{WEEKDAY})|(?P<all>{WEEKDAY})s(?<=days))")
def _every_weekday(match: re.Match[str], scan: Scan) -> Days:
    weekday = weekday_named(match["one"] or match["all"])
    return Days(tuple(coming(weekday, scan.today) + timedelta(weeks=count) for count in range(12)), (weekday,))


@PHRASES.reads(
    "D",
    rf"(?<!following )(?:(?P<which>this coming|this past|this|next|last|coming) )?(?P<name>{WEEKDAY}"
    rf"|{SHORT_WEEKEND_DAY})"
    r"(?P<later> after next| week(?! [a-z]))?(?:(?<!day)\.(?= \d| at | or ))?",
)
def _named_weekday(match: re.Match[str], scan: Scan) -> Days:
    """'Next Thursday' is the Thursday of next week. Plain 'Thursday' is the first one after today."""
    weekday, today = weekday_named(match["name"]), scan.today
    first, in_next_week = coming(weekday, today), monday_of(today) + timedelta(7 + weekday)
    if match["later"]:
        return Days(((first if match["later"] == " week" else in_next_week) + timedelta(7),))
    if not match["which"]:
        return Days((first,), (weekday,))
    last = coming(weekday, today - timedelta(8))
    meanings = {"next": in_next_week, "this": coming(weekday, today - timedelta(1)), "last": last, "this past": last}
    return Days((meanings.get(match["which"], first),))
