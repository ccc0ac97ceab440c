"""The days, clock times, lengths and links that a text mentions."""

import re
from contextlib import suppress
from datetime import date, time, timedelta
from typing import NamedTuple

from agent.settings import WEEKDAYS

MONTHS = (
    *("January", "February", "March", "April", "May", "June"),
    *("July", "August", "September", "October", "November", "December"),
)
# In lower case, "sat" and "wed" are days only beside "by" or a time.
SHORT_DAY = r"tues?|weds|thu(?:rs?)?|fri|(?-i:Mon|Wed|Sat|Sun)|(?<=\bby\ )(?:mon|wed|sat)|(?:mon|wed)(?=\ (?:at\ )?\d)"
WEEKDAY = rf"(?:{'|'.join(WEEKDAYS)}|{SHORT_DAY})\b"
MONTH = rf"(?:(?-i:May)|{'|'.join(f'{name}|{name[:3]}' for name in MONTHS if name != 'May')}|Sept)\b"
NTH = r"\d{1,2}(?:st|nd|rd|th)"
DATE = rf"""(?:the\ )?(?:{NTH}|\d{{1,2}})(?:\ of)?\ {MONTH}(?:,?\ 20\d\d\b)?
    | {MONTH}\.?\ (?:the\ )?(?:{NTH}|\d{{1,2}})\b(?!:\d|\ ?[ap]m)(?:,?\ 20\d\d\b)?
    | 20\d\d-\d\d-\d\d | (?:the\ )?{NTH}\b(?!\ (?:floor|time|draft|version|edition|quarter|party|birthday))"""
DAY = rf"""(?:{WEEKDAY}\.?,?\ \(?)?(?:{DATE})(?:\ \({WEEKDAY}\))? | {WEEKDAY}
    | (?:today|tonight|tomorrow|tmrw?|this\ (?:morning|afternoon|evening))\b"""
HALF = r"\ ?[ap](?:m\b|\.m\.?)"
CLOCK = rf"""\d{{1,2}}(?:[:.]\d\d)?{HALF} | \d{{1,2}}:\d\d\b | \d{{1,2}}\ o['’]clock | (?:noon|midday)\b
    | (?<=\bat\ )\d{{1,2}}\b(?![.,]\d|%|\ (?-i:[A-Z][a-z]+\ (?:St|Road|Ave|Lane))|\ (?:per|min|hour))
    | \d{{1,2}}(?=(?:\ ?[-–]\ ?|\ to\ |\ or\ )\d{{1,2}}(?::\d\d)?{HALF})"""

DAYS = re.compile(rf"\b(?:{DAY})", re.I | re.X)
DATED = re.compile(rf"\b{MONTH}\.?\ \d{{1,2}}(?=\ ?[-–])", re.I | re.X)
CLOCKS = re.compile(rf"(?<![\w:.$€£])(?:{CLOCK})", re.I | re.X)
LENGTHS = re.compile(
    r"""\b(?: (?P<ninety>(?:an|one)\ hour\ and\ a\ half) | (?P<thirty>half[\ -](?:an[\ -])?hour)
    | (?P<quarter>quarter\ of\ an\ hour)
    | (?P<count>\d{1,3}(?:\.\d{1,2})?|an|one|two|three|ten|fifteen|twenty(?:-five)?|thirty|forty[\ -]five|sixty|ninety)
      [\ -]?(?:(?P<hours>hours?|hrs?|h)|minutes?|mins?) )\b""",
    re.I | re.X,
)
COUNTS = {"an": 1, "one": 1, "two": 2, "three": 3, "ten": 10, "fifteen": 15, "twenty": 20, "twenty-five": 25}
COUNTS |= {"thirty": 30, "forty-five": 45, "sixty": 60, "ninety": 90}
_WEEKDAY, _MONTH = re.compile(rf"\b{WEEKDAY}", re.I), re.compile(rf"\b{MONTH}", re.I)


class Day(NamedTuple):
    words: str
    position: int
    on: date | None  # None for a date that does not exist; a bare weekday is its next occurrence
    weekday: int | None  # as written
    is_dated: bool

    @property
    def is_consistent(self) -> bool:
        return self.on is not None and self.weekday in (None, self.on.weekday())

    def could_be(self, day: date) -> bool:
        return day.weekday() == self.weekday if self.weekday is not None and not self.is_dated else day == self.on


class Clock(NamedTuple):
    words: str
    position: int
    readings: frozenset[time]  # "at 3" may be 03:00 or 15:00


def find_days(text: str, today: date) -> list[Day]:
    return [_read_day(match[0], match.start(), today) for match in DAYS.finditer(text)]


def find_clocks(text: str) -> list[Clock]:
    text = DATED.sub(lambda day: "#" * len(day[0]), text)  # "March 11 - 3pm" is no range of hours
    clocks = (Clock(match[0], match.start(), clock_readings(match[0])) for match in CLOCKS.finditer(text))
    return [clock for clock in clocks if clock.readings]


def clock_readings(words: str) -> frozenset[time]:
    hour, minute, *_ = [*map(int, re.findall(r"\d+", words) or ["12"]), 0]
    half = re.search(r"([ap])\.?m", words, re.I)
    if half:
        hours = [hour % 12 + 12 * (half[1].lower() == "p")]
    else:
        hours = [hour, hour + 12] if hour < 12 and not words.startswith("0") else [hour]
    return frozenset(time(hour, minute) for hour in hours if hour < 24 and minute < 60)


def find_lengths(text: str) -> list[int]:
    """In minutes."""
    return [_minutes(match) for match in LENGTHS.finditer(text)]


def _minutes(match: re.Match[str]) -> int:
    if not match["count"]:
        return 90 if match["ninety"] else 30 if match["thirty"] else 15
    count = match["count"].lower().replace(" ", "-")
    return round((COUNTS.get(count) or float(count)) * (60 if match["hours"] else 1))


def _read_day(words: str, position: int, today: date) -> Day:
    weekday, numbers = _index(_WEEKDAY, WEEKDAYS, words), [int(n) for n in re.findall(r"\d+", words)]
    if not numbers:
        ahead = int(words.lower().startswith(("tom", "tmr"))) if weekday is None else (weekday - today.weekday()) % 7
        return Day(words, position, today + timedelta(ahead), weekday, False)
    candidates = _dates(numbers, _index(_MONTH, MONTHS, words), today)
    agreeing = [day for day in candidates if day.weekday() == weekday]
    return Day(words, position, next(iter(agreeing or candidates), None), weekday, True)


def _dates(numbers: list[int], month: int | None, today: date) -> list[date]:
    """The dates that the numbers may mean, likeliest first."""
    if month is None and len(numbers) == 1:
        near = (today + timedelta(ahead) for ahead in (*range(62), *range(-1, -8, -1)))
        return [day for day in near if day.day == numbers[0]][:2]
    with suppress(ValueError):
        if month is None:
            return [date(*numbers[:3])]
        months_ahead = (month + 1 - today.month + 3) % 12 - 3  # up to three months ago counts as the past
        year = numbers[1] if numbers[1:] else today.year + (today.month - 1 + months_ahead) // 12
        return [date(year, month + 1, numbers[0])]
    return []


def _index(pattern: re.Pattern[str], names: tuple[str, ...], words: str) -> int | None:
    found = pattern.search(words)
    return next((n for n, name in enumerate(names) if found and name[:3].lower() == found[0][:3].lower()), None)
