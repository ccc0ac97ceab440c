"""How long a meeting is, in minutes."""

import re

from agent.engines.builtin.times.scanner import COUNTS, Phrases, Scan
from agent.scheduling.requests import HOUR

SHORTEST, LONGEST = 5, 8 * HOUR
AMOUNTS = {
    **{word: number for number, word in enumerate(COUNTS, 1)},
    **{"fifteen": 15, "twenty": 20, "twenty five": 25, "thirty": 30, "forty": 40, "forty five": 45, "fifty": 50},
    **{"sixty": 60, "ninety": 90, "a": 1, "an": 1, "seventy five": 75, "a couple": 2, "a couple of": 2, "1/2": 0.5},
    **{
        "half": 0.5,
        "half an": 0.5,
        "1/2 an": 0.5,
        "quarter": 0.25,
        "quarter of an": 0.25,
        "three quarters of an": 0.75,
    },
}
AMOUNT = "|".join([r"\d{1,3}(?:\.\d\d?)?", *(word.replace(" ", "[ -]") for word in sorted(AMOUNTS, reverse=True))])
UNIT = r"hours?|hrs?|minutes?|mins?|(?<=\d)m|(?<=\d)(?<!\d\d)h"
# "In ten minutes" and "ten minutes late" say when, not how long.
SAYS_WHEN_BEFORE = re.compile(
    r"\b(?:in|by|within|every|saves?(?: \w+)?|spent|lost|wasted|the last|past|than|of|next|back|forward"
    r"|up)(?: about)? $"
)
SAYS_WHEN_AFTER = re.compile(
    r" (?:ago|late|later(?! D)|an? (?:day|week|month)|per|(?:time )?difference|delay|early|earlier|away|ahead|behind"
    r"|drive|walk(?![ -]?through)|notice|flight|before(?:hand| (?:it|that))|from)\b"
)
SAYS_HOW_LONG = re.compile(
    r"(?:(?:more|longer|less) than|(?:meeting|call|slot|session|block|duration|maximum|total|chat) of"
    r"|(?:take|set|setting|free|eat) up"
    r"|(?:lock|pencil|fit|squeeze|book|put|slot|schedule|get)(?: (?:me|us|you))? in|(?:keep|hold) it (?:to )?within"
    r"|(?:done|finished|through|it|this|everything|up|out) (?:with)?in)(?: about)? $"
)

PHRASES = Phrases()


def amount(words: str) -> float:
    return AMOUNTS.get(words.replace("-", " ")) or float(words)


@PHRASES.reads(
    "L",
    rf"(?<![:.])(?:\d\d?(?: ?- ?| to | or ))?(?P<amount>{AMOUNT})(?P<half> and a half)?"
    rf"(?: (?:full|whole|solid|good|clear|quiet|uninterrupted|focused|short|quick|spare|more))?[ -]?(?P<unit>{UNIT})"
    r"(?:(?P<more> and a half)|(?P<quarter> and a quarter)"
    r"|(?: and)? ?(?P<minutes>[1-5][05]|ten|fifteen|twenty|thirty|forty(?:[ -]five)?)(?: ?(?:minutes|mins?|m)"
    r"|(?<=h\d\d)))?",
)
def _length(match: re.Match[str], scan: Scan) -> int | None:
    """The length in minutes. For a range such as "20 to 30 minutes", it is the longer one."""
    before = scan.before(match, 40)
    if (SAYS_WHEN_BEFORE.search(before) and not SAYS_HOW_LONG.search(before)) or SAYS_WHEN_AFTER.match(
        scan.outline, match.end()
    ):
        return None
    units = amount(match["amount"]) + 0.5 * bool(match["half"] or match["more"]) + 0.25 * bool(match["quarter"])
    minutes = round(units * (HOUR if match["unit"].startswith("h") else 1)) + int(amount(match["minutes"] or "0"))
    return minutes if SHORTEST <= minutes <= LONGEST else None


@PHRASES.reads(
    "L", r"(?<!-)hour[ -]long|(?:full|whole|quick|good|solid|usual|spare|free|entire|our|planning) hour", "hour"
)
def _one_hour(match: re.Match[str], scan: Scan) -> int:
    return HOUR


@PHRASES.reads(
    "L",
    r"(?:quick|spare|grab|have|got|find|need|block|steal|take|allow|give (?:me|it)|book|you for"
    r"|(?:make it|for)(?= [2-9]| 15))"
    r" (?P<it>[1-6][05]|90|sixty|ninety|ten|fifteen|twenty|thirty|forty[ -]five)"
    r"(?=[?.,](?!\d)|$| D| (?:on|to(?! \d)|with|for|free|sometime|at|before|after)\b)",
)
def _bare_minutes(match: re.Match[str], scan: Scan) -> int:
    return int(amount(match["it"]))
