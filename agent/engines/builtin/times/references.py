"""Phrases that lean on an earlier time, and what is left over that looks like a time but was not understood."""

import re
from datetime import timedelta

from agent.engines.builtin.times.lengths import AMOUNT, amount
from agent.engines.builtin.times.scanner import MOVE_UNDER_WAY, D, H, Phrases, Scan
from agent.scheduling.requests import DAY, Hours

SHIFT = rf"(?P<amount>{AMOUNT})[ -](?P<unit>min|hour|day|week)(?:ute)?s?"
UNITS = {"min": timedelta(minutes=1), "hour": timedelta(hours=1), "day": timedelta(1), "week": timedelta(7)}
SAME_TIME = r"same (?:time|slot|hour)(?! ?zone)|(?<=keep )the time|time (?:stays|remains) the same|time unchanged"
UNKNOWN_END = "It is to follow something whose end is not given."
HOLIDAYS = r"easter|christmas|thanksgiving|passover|diwali|eid|the (?:\w+ )?(?:holidays?|break)|half[ -]term"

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
@PHRASES.reads(
    "H",
    r"(?:call|talk|chat|meet|free|yours|time|open|around|clear|available) (?P<it>(?P<after>after(?:wards?)?))(?! \w)",
)
@PHRASES.reads("H", r"(?:(?<=[;,] )|(?<=but ))(?P<after>afterwards?)", "afterward")
def _beside_earlier(match: re.Match[str], scan: Scan) -> Hours | None:
    if not (earlier := _earlier_hours(match, scan)) or "H" not in scan.before(match, 90):
        return None
    if match["after"]:
        return None if earlier.exact else Hours(earlier.end if earlier.end < DAY else earlier.start, DAY)
    return Hours(0, earlier.start or earlier.end)


@PHRASES.reads("X", rf"after (?:my|our|your|the) (?:(?:[a-z]+ ){{1,3}}at )?{H}", "after")
@PHRASES.reads("X", rf"{H}[^.?!H]{{0,60}} (?P<it>after that)", "after that")
def _after_something(match: re.Match[str], scan: Scan) -> str:
    return UNKNOWN_END


@LEFTOVERS.reads("X", rf"{SAME_TIME}|usual (?:time|slot)")
def _unnamed_time(match: re.Match[str], scan: Scan) -> str | None:
    is_figurative = scan.before(match, 7) == "at the " and "D" not in scan.before(match, 30)
    is_named = is_figurative or "H" in scan.outline
    return None if is_named else "It refers to a time that it does not name."


@LEFTOVERS.reads("X", rf"{D}(?: [a-z]+)? (?P<it>(?:after|before) (?:{HOLIDAYS}))(?<!lunch break)", "D")
@LEFTOVERS.reads(
    "X",
    rf"{D},? (?P<it>(?:at|around|from|between|after|before) (?:\d[\d:.]{{0,4}}|half|quarter))"
    r"(?<![:.])(?![ -](?!to |about |for |and |so )[a-z])",
    "D",
)
@LEFTOVERS.reads("X", rf"(?P<it>(?:every )?other|second|third|previous) {D}(?! option)", "D")
@LEFTOVERS.reads("X", rf"{D} (?P<it>but one|after(?=[?.,])|of (?:the|that) week|in (?:a few|a couple of) weeks)", "D")
def _not_understood(match: re.Match[str], scan: Scan) -> str:
    return f"“{match['it']}” was not understood."
