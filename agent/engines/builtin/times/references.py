"""Phrases that refer to an earlier time, such as "an hour later", and phrases that look like a time but are unclear."""

import re
from datetime import timedelta

from agent.engines.builtin.times.lengths import AMOUNT, amount
from agent.engines.builtin.times.scanner import MOVE_UNDER_WAY, D, H, Phrases, Scan
from agent.scheduling.requests import DAY, Hours

SHIFT = rf"(?P<amount>{AMOUNT})[ -](?P<unit>min|hour|day|week)(?:ute)?s?"
UNITS = {"min": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(1), "week": timedelta(7)}
SAME_TIME = r"same (?:time|slot|hour)(?! ?zone)"

SHIFTS = Phrases()  # read before lengths, which they look like
PHRASES = Phrases()
LEFTOVERS = Phrases()  # read last


@SHIFTS.reads("S", rf"(?P<way>back|out|forward|up|by)(?: by)? {SHIFT}")
@SHIFTS.reads("S", rf"(?P<way>(?<=it )|(?<=us )){SHIFT}(?! [a-z])")
@SHIFTS.reads("S", rf"(?<!to ){SHIFT} (?P<way>later|earlier|sooner)(?! than| D| H| in| on)")
def _shift(match: re.Match[str], scan: Scan) -> timedelta | None:
    if match.start("way") == match.start() and not MOVE_UNDER_WAY.search(scan.before(match, 80)):
        return None
    sign = -1 if match["way"] in ("forward", "up", "earlier", "sooner") else 1
    return sign * amount(match["amount"]) * UNITS[match["unit"]]


def _earlier_hours(match: re.Match[str], scan: Scan) -> Hours | None:
    position = scan.outline.rfind("H", 0, match.start())
    return scan.values[position] if position >= 0 else None


@PHRASES.reads("H", SAME_TIME)
def _same_time(match: re.Match[str], scan: Scan) -> Hours | None:
    earlier = _earlier_hours(match, scan)
    return earlier if earlier and earlier.exact else scan.old_hours or earlier


@PHRASES.reads("H", r"(?:(?P<after>after|from)|before|until) (?:that|then)(?!'| (?:meeting|call|date))")
def _beside_earlier(match: re.Match[str], scan: Scan) -> Hours | None:
    if not (earlier := _earlier_hours(match, scan)) or "H" not in scan.before(match, 90):
        return None
    if match["after"]:
        return None if earlier.exact else Hours(earlier.end if earlier.end < DAY else earlier.start, DAY)
    return Hours(0, earlier.start or earlier.end)


@PHRASES.reads("X", rf"after (?:my|our|your|the) (?:(?:[a-z]+ ){{1,3}}at )?{H}", "after")
@PHRASES.reads("X", rf"{H}[^.?!H]{{0,60}} (?P<it>after(?: that|wards?|(?! \w)))", "after")
def _after_something(match: re.Match[str], scan: Scan) -> str:
    return "It is to follow something whose end is not given."


@LEFTOVERS.reads("X", rf"(?P<it>(?<!at the ){SAME_TIME}|usual (?:time|slot)|(?<=keep )the time)")
@LEFTOVERS.reads(
    "X", rf"{D} (?P<it>but one|after(?![ ,]*[A-Z]| (?:that|all|i|we|you)\b)|of (?:the|that) week|in a few)", "D"
)
@LEFTOVERS.reads("X", rf"(?P<it>(?:every )?other|second|third|previous) {D}(?! option)", "D")
@LEFTOVERS.reads(
    "X",
    rf"{D},? (?:at the )?(?P<it>{SAME_TIME})",
    "D",
)
def _not_understood(match: re.Match[str], scan: Scan) -> str:
    return f"“{match['it']}” was not understood."
