"""Finds the meal and the place of a meeting."""

import re

from agent.scheduling.requests import Meal

MEALS: dict[str, Meal] = {
    **{"breakfast": "breakfast", "coffee": "coffee", "tea": "coffee", "lunch": "lunch", "brunch": "lunch"},
    **{"dinner": "dinner", "supper": "dinner", "drink": "dinner", "drinks": "dinner"},
}
MEAL = "|".join(MEALS)
MEAL_ASKED = re.compile(
    rf"""(?P<other>\b(?:after|before|the|(?<!how\ )(?<!what\ )about|team|client|at|no|not|of|during|until|my)\ |
    \b(?:pre|post)[ -])?
    \b(?P<meal>{MEAL})\b(?![ -]?(?:time|hour|break|machine|order|and\ learn
                               |(?:is|will\ be)\ (?:provided|served|included)))""",
    re.VERBOSE,
)
OTHER_MEAL = re.compile(r"\b(?:thanks?|was|enjoyed|had|last|yesterday|i have|i've got|i'm at|out for|except|avoid)\b")
NAME = r"(?:[A-ZÀ-Þ][\w'&-]*|\d+[A-Z]?\b(?![:.]\d))"
VENUE = re.compile(
    rf"""\b(?:at|in(?=\ (?:the\ )?(?:\w+\ )?[Rr]oom))
      \ (?P<place>(?:the\ |\d+\ )?(?=[A-ZÀ-Þ]){NAME}(?:\ (?:(?:of|the|de|la|du|and|&|on)\ )?{NAME}){{0,5}}
                  (?:\ (?:room|office|caf[eé]))?)
    | \b(?:at|in)\ (?P<own>(?:my|our|your)\ office|room\ \w+)
    | \b(?:on|over|via)\ (?P<service>Zoom|Teams|Google\ Meet|Skype|Webex)\b""",
    re.VERBOSE,
)
TIME_AFTER_NAME = re.compile(
    r"""(?:\ (?:on|and|the))?\ ?\b
    (?:(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Noon|[AP]M|I\b
      |(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\w*\ \d).*
    | ^\d+\ (?:[A-Z]{2,4}|Eastern|Central|Pacific)$""",
    re.VERBOSE,
)
MEETS = re.compile(rf"\b(?:meet\w*|{MEAL}|table|(?:how|what) about|catch up|talk|chat|call|see you|say|make it)\b")
EMPLOYER = re.compile(
    r"\b(?:work\w*|team|role|position|job|look\w*|folks|us|thanks?|met|was|manager|director|engineer|recruiter) $"
)


def find_meal(text: str) -> Meal:
    """The meal that is proposed, rather than thanked for or worked around."""
    for clause in re.split(r"[.?!\n]|, | but ", text.lower()):
        meals = [found["meal"] for found in MEAL_ASKED.finditer(clause) if not found["other"]]
        if meals and not OTHER_MEAL.search(clause):
            return MEALS[meals[0]]
    return ""


def find_venue(text: str) -> str:
    """A place named in a sentence about meeting, but not an employer, as in "the role at Norvale"."""
    for sentence in re.split(r"(?<=[.?!])\s+|\n", text):
        for found in VENUE.finditer(sentence):
            before = sentence[max(0, found.start() - 100) : found.start()].lower()
            name = TIME_AFTER_NAME.sub("", found[found.lastgroup or 0])
            if MEETS.search(before) and not EMPLOYER.search(before) and name and not name.isdecimal():
                return name
    return ""
