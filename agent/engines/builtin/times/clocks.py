"""Hours: clock times, ranges, limits and parts of the day."""

import re

from agent.engines.builtin.times.scanner import COUNTS, D, H, Phrases, Scan, count
from agent.scheduling.requests import DAY, HOUR, Hours

NOON = 12 * HOUR
NUMBER = rf"(?:\d\d?|{'|'.join(COUNTS)})"
HALF = r"(?: ?(?:[ap]m|o'?clock)|[ap](?![a-z]))"
MINUTES = {"quarter": 15, "half": 30, "twenty five": 25, "twenty": 20, "fifteen": 15, "thirty": 30, "forty five": 45}
PAST_HOUR = r"(?:[ -](?:fifteen|thirty|forty[ -]five))?"
MARKED = (
    r"(?<![:.$€£#])(?:(?:12 )?noon|midday|(?:half(?: past)?|(?:a )?quarter (?:past|after|to)"
    r"|twenty(?:[ -]five)? (?:past|to)|(?:five|ten) past)"
    rf" {NUMBER}{HALF}?"
    rf"|\d\d?(?::\d\d(?::00)?|h\d\d|h(?<=\d\dh)){HALF}?"
    rf"|(?:\d\d?\.?\d\d|{NUMBER}{PAST_HOUR}){HALF}|\d\d\.?\d\d ?h(?:rs)?)"
)
BARE = rf"(?<![:.$€£#/])(?:\d\d?\.\d\d|[01]\d[0134][05]|{NUMBER}{PAST_HOUR})"
# A bare number is a time only if it counts nothing: "at 3 on Monday", but not "at 3 sites".
ENDS = (
    r"(?:-?ish)?(?: h(?= |[.?,]))?(?![%:/]\d|%|[.,]\d|-[a-z]"
    r"| (?:(?!works|suits|is|as|has|was|seems|opens|plus|sounds|does|looks|fits|unless|perhaps|onwards|this)"
    r"[a-z]+s|people|percent|of|more|other|different|point|\w+ (?:street|st|road|rd|avenue|ave|lane|square))\b)"
)
# After a word that seldom brings in a time, as in "do 3", little may follow.
STOPS = (
    r"(?=$|[?!;)\n]|[.,](?!\d)| [A-Z]| (?:on|or|in|instead|works?|suits?|ok|okay|then|please|to H|rather|is|would|if"
    r"|onwards|though|for (?:me|you|L)|the next|th(?:at|is) (?:H|day|morning|afternoon|evening))\b)"
)
SUITS = (
    r"(?:also )?(?:works|suits|be (?:ok|okay|better|possible|alright)"
    r"|(?:is|would)(?: \w+){0,2} (?:work|suit|fine|good|ok|okay|best|better|ideal|great))\b"
)
CLOCK = rf"(?:{MARKED}|{BARE})"
DIGITS = re.compile(r"(\d\d?)[:.h]?(\d\d)(?!\d)|(\d\d?)")
BESIDE_HOUR = re.compile(rf"(?P<minutes>{'|'.join(MINUTES).replace(' ', '[ -]')}|(?:five|ten)(?= past))(?P<to> to)?")
IS_MARKED = re.compile(MARKED)
NUMBERED_THING = re.compile(r"(?:\b(?:page|slide|section|item|room|line|step|chapter|version|week|part|for|of)s? |-)$")
OR_EVENING = re.compile(r",? or (\d\d?)(?::\d\d)? ?pm")
ANOTHER_MATTER = re.compile(r" or | but |[.?!\n]")
NEAR_EVENING = re.compile(r"evening|night|dinner")
PARTS_OF_DAY = {
    r"(?:any ?time|all day|whenever|all of(?= D))(?! (?:after|before|between|from|until|in the|except|but)\b)": (0, 24),
    r"first thing(?: in the morning)?|early (?:in the )?morning|start of (?:the )?day": (6, 10),
    r"mid[ -]?morning": (10, 11.5),
    r"later? (?:in the )?morning": (10.5, 12),
    r"early (?:in the )?afternoon": (12, 15),
    r"mid[ -]?afternoon": (14, 16),
    r"later? (?:in the )?afternoon|later? in the day|end of the afternoon": (15, 18),
    r"(?<!by )(?<!by the )(?<!before )end of (?:the )?day": (16, 18),
    r"before lunch(?:time)?|early in the day|first half of the day": (6, 12),
    r"after lunch(?:time)?|post[ -]lunch|(?:second|latter) half of the day": (13, 18),
    r"lunch ?time|lunch (?:hour|break)|(?<=not )over lunch|during lunch": (12, 14),
    r"(?<!good )(?<!^)mornings?|^mornings": (6, 12),
    r"(?<!good )(?<!^)afternoons?|arvo|^afternoons": (12, 18),
    r"(?<!good )(?:evenings?|night)|after work": (17, 23),
}

PHRASES = Phrases()


class Range(Hours):
    """Hours written with both their ends, which may be those of the meeting itself."""


def _written(words: str) -> tuple[int, bool] | None:
    """Minutes after midnight as written, and whether the words settle which half of the day it is."""
    if "noon" in words or "midday" in words:
        return NOON, True
    beside = BESIDE_HOUR.search(words)
    words = words.replace(beside[0], "") if beside else words
    if digits := DIGITS.search(words):
        hour, minute = int(digits[1] or digits[3]), int(digits[2] or 0)
    else:
        hour, minute = count(next(word for word in re.findall(NUMBER, words))), 0
    if beside:
        said = beside["minutes"].replace("-", " ")
        minute += (MINUTES.get(said) or count(said)) * (-1 if beside["to"] else 1)
    half = re.search(r"([ap])m?$", words)
    if hour > 23 or minute > 59 or (half and half[1] == "a" and hour > 12):
        return None
    if half:
        return (hour % 12 + 12 * (half[1] == "p")) * HOUR + minute, True
    return hour * HOUR + minute, hour > 12 or words.startswith("0")


def _clock(match: re.Match[str], scan: Scan, group: str = "clock") -> int | None:
    """Without am or pm, 8 to 11 are in the morning and the rest later, unless the words around say otherwise."""
    if not (written := _written(match[group])):
        return None
    minutes, is_settled = written
    if is_settled or minutes >= NOON:
        return minutes
    start, end = match.span(group)
    before, after = scan.text[max(0, start - 25) : start], scan.text[end : end + 22]
    near = ANOTHER_MATTER.split(before)[-1] + ANOTHER_MATTER.split(after)[0]
    if minutes >= 5 * HOUR and ("morning" in near or scan.meal == "breakfast"):
        return minutes
    is_evening = scan.meal == "dinner" or NEAR_EVENING.search(near)
    return minutes + NOON if minutes < 7.5 * HOUR or is_evening else minutes


@PHRASES.reads(
    "H", rf"(?:from )?(?P<first>{CLOCK})(?: ?- ?| (?:to|until|till?) )(?P<last>{MARKED}|{BARE}{ENDS})(?!-\d)"
)
@PHRASES.reads(
    "H",
    rf"start(?:ing)? at (?P<first>{CLOCK}) and (?:finish|end|run|go)(?:n?ing)? (?:at|to|until) (?P<last>{CLOCK})",
    "start",
)
@PHRASES.reads("H", rf"between (?P<first>{CLOCK})(?: and | ?[-&] ?| to )(?P<last>{MARKED}|{BARE}{ENDS})", "between")
def _range(match: re.Match[str], scan: Scan) -> Hours | None:
    if scan.is_moving(match) or (NUMBERED_THING.search(scan.before(match, 12)) and not IS_MARKED.search(match[0])):
        return None
    first, last = _written(match["first"]), _written(match["last"])
    start, end = _clock(match, scan, "first"), _clock(match, scan, "last")
    if not first or not last or start is None or end is None:
        return None
    # The end that lacks am or pm lies within twelve hours of the other: "11-1pm", "7-9pm", "9am to 5".
    if last[1] and not first[1]:
        start = end - ((end - start) % NOON or NOON)
    elif not last[1]:
        end = start + ((end - start) % NOON or NOON)
    return Range(start, min(end, DAY)) if 0 <= start < end else None


@PHRASES.reads("H", rf"(?P<it>(?P<clock>{MARKED})) [a-z]+(?: time)? or later", "or later")  # a zone stands between
@PHRASES.reads("H", rf"(?:from |at )?(?P<clock>{CLOCK}) (?:onwards?|or later|or after|on(?! ?\w))")
@PHRASES.reads("H", rf"(?P<it>(?P<clock>{CLOCK})) at the earliest", "earliest")
@PHRASES.reads(
    "H",
    r"(?:after|no earlier than|later than(?<!no later than)"
    r"|past(?<!half past)(?<!quarter past)(?<!ten past)(?<!five past)(?<!twenty past)|from"
    r"|(?:get in|arrive|land|start work|(?<=\bi )start|out of [a-z]+|back|free up"
    r"|(?:done|finished) with(?: [a-z]+){1,3}|get out(?: [a-z]+){0,3}) (?:at|around)"
    r"|(?:back(?: [a-z]+){0,3}|at my desk|(?<=be )(?:in|there|with you)) by|earliest(?: [a-z]+){0,4} (?:is|be))"
    rf"(?<!quarter after) (?:about |around )?(?P<clock>{MARKED}|{BARE}{ENDS})(?! to {CLOCK})",
)
@PHRASES.reads("H", rf"(?:flight|train|plane)(?: [a-z]+){{0,2}} at (?P<it>(?P<clock>{MARKED}|{BARE}{ENDS}))", " at ")
def _after(match: re.Match[str], scan: Scan) -> Hours | None:
    return None if (start := _clock(match, scan)) is None else Hours(start, DAY)


@PHRASES.reads("H", rf"(?P<clock>{CLOCK}) (?:or earlier|or before|at the latest)")
@PHRASES.reads(
    "H",
    r"(?:before|(?:gone |out |off |away )?by|until|till?|up to|no later than|earlier than"
    r"|before (?:i|we|my|our|the) (?:[a-z]+ ){1,3}at)"
    rf" (?:about |around |my |our |your |the )?(?P<clock>{MARKED}|{BARE}{ENDS})",
)
@PHRASES.reads(
    "H",
    r"(?:(?:hard stop|finish(?:es)?|to go|to run|ends|is over|wraps up|lets out) (?:is )?"
    r"|(?:leave|leaving|head out|heading|(?:log|clock|knock) off) (?:[a-z]+ ){0,3})at"
    rf" (?P<it>(?P<clock>{MARKED}|{BARE}{ENDS}))",
    " at ",
)
def _before(match: re.Match[str], scan: Scan) -> Hours | None:
    return Hours(0, end) if (end := _clock(match, scan)) and not scan.ends_a_verb(match) else None


@PHRASES.reads("H", rf"(?:{H},? (?:or|and) (?:maybe |else )?|{D} at )(?P<it>(?P<clock>{BARE}){ENDS})", "H")
@PHRASES.reads("H", rf"(?:{H},|{D},?) (?P<it>(?P<clock>{BARE}){ENDS})", "_")
@PHRASES.reads("H", rf"(?P<it>(?P<clock>{BARE}))(?:,? or|,| to) {H}", "H")
@PHRASES.reads(
    "H",
    r"(?:say|about|go with|go for|make (?:it|that)|do|does|would|is|to|from|our|how's|thinking|meant?|try|prefer"
    r"|maybe|ideally)"
    rf" (?P<it>(?P<clock>{BARE})){STOPS}",
)
@PHRASES.reads("H", rf"(?:(?<=[.?!,;] )|(?<=but )|(?<=would )|(?<=\n))(?P<clock>{BARE})(?=(?: or {BARE})? {SUITS})")
@PHRASES.reads("H", rf"(?:(?<=, )|(?<=or ))(?P<clock>{BARE})(?= on D)", " on D")
@PHRASES.reads("H", rf"(?:at|around|@) (?P<it>(?P<clock>{BARE}){ENDS})")
@PHRASES.reads("H", rf"(?P<clock>{MARKED}|{BARE}(?=-?ish))(?:-?ish)?")
def _exact(match: re.Match[str], scan: Scan) -> Hours | None:
    is_pronoun = match["clock"] == "one" and not match[0].startswith(("at", "around"))
    is_not_moved = match[0].startswith("to ") and not re.search(r"mov|push|shift|chang|resched", scan.before(match, 60))
    if is_pronoun or is_not_moved or (start := _clock(match, scan)) is None:
        return None
    other = OR_EVENING.match(scan.text, match.end("clock"))
    if other and not match["clock"].endswith("m") and start < int(other[1]) % 12 * HOUR:
        start += NOON  # "8 or 9pm", but not "11 or 2pm"
    return Hours(start, start + 30, exact=True)


@PHRASES.reads("H", rf"(?:{D}|in the) (?P<it>[ap]m)", "m")
def _half_of_day(match: re.Match[str], scan: Scan) -> Hours:
    return Hours(6 * HOUR, NOON) if match["it"] == "am" else Hours(NOON, 18 * HOUR)


@PHRASES.reads("H", "|".join(f"({words})" for words in PARTS_OF_DAY))
def _part_of_day(match: re.Match[str], scan: Scan) -> Hours:
    start, end = list(PARTS_OF_DAY.values())[(match.lastindex or 1) - 1]
    return Hours(int(start * HOUR), int(end * HOUR))
