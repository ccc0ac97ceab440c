"""The ways that people state a habit about meetings, as against a wish for this one meeting."""

import re
from datetime import UTC

from agent.engines.builtin.english import NEGATION, verbose
from agent.engines.builtin.replies.timing import ANY_DAY, time_phrases
from agent.engines.builtin.times.requests import find_times
from agent.memory.rules import Rule
from agent.settings import WEEKDAYS

HOUR = r"(?:noon|midday|lunch(?:time)?|\d{1,2}(?:[:.]\d\d)?(?:\ ?[ap]\.?m)?\b(?!\ ?(?:min|hour|h\b|(?-i:[A-Z][a-z]))))"
ABOUT_MEETINGS = verbose(r"\b(?:meetings?|calls?|invit\w+|slots?|book\w*|schedul\w+|meet|offer)\b")
GENERAL = verbose(
    r"""\b(?:meetings|calls|never|usually|generally|only|nothing|ever|I\ (?:like|prefer|hate|don't|do\ not)
    |mornings|afternoons|\w{3,6}days)\b"""
)
THIS_ONE = verbose(
    r"\b(?:(?:make|move|push|shift|put|do)\ (?:it|this|that)|this\ week|next\ week|today|tomorrow|that\ day)\b"
)
NEGATIVE = verbose(rf"\b(?:{NEGATION}|avoid|hate|stop|bad|off|out|keep\ [\w ]{{1,30}}\ (?:free|clear))\b")
REJECTED = verbose(
    r"""\b(?:rather\ than|instead\ of|not|from)\ (?:an?\ hour|[\d.]+(?:[ -]?(?:min\w*|hours?|h\b))?)
    |\b\d+\ min\w*\ is\ too\ \w+"""
)
BARE_LENGTH = verbose(r"\b(?:make\ it|to|only|just)\ (\d[05])\b(?!:|\ ?[ap]m)")
BETWEEN = verbose(rf"\b(?:between|from)\ ({HOUR})\ (?:and|to|until)\ ({HOUR})")
BOUND = verbose(rf"\b(?:(?P<after>after|later\ than|from|past)|before|earlier\ than|by|until)\ (?P<hour>{HOUR})")
HALF_DAY = verbose(r"\b(?:(morning)|afternoon)s?\b")
WEEKDAY = verbose(rf"\b({'|'.join(WEEKDAYS)})s?\b")
TITLE = verbose(r"\b(?:title|name|call|prefix)\b[^“”]{0,40}“([^“”]{1,100})”")
NAME_IN_TITLE = verbose(r"\b(?:put|include|add)\ (?:the\ )?(?:\w+(?:'s)?\ )?name\ in\ (?:the\ )?(?:title|subject)")
ALLOWED_AGAIN = verbose(r"\b(?:fine|ok|okay|good)\b.*\b(?:again|now|after\ all)\b")
ANY_TIME = verbose(r"\bany\ time(?:\ of\ day)?\ (?:is|works)\b")
WHEN_WORDS = verbose(
    r"""\b(?:shorter|longer|earlier|later|sooner|morning|afternoon|evening|(?:next|this|following)\ week|after\ lunch
    |another\ (?:day|time))\b"""
)


def read_habits(wish: str, is_invitation: bool, is_always: bool) -> list[Rule]:
    is_general = is_always or bool(GENERAL.search(wish))
    if not (is_invitation or ABOUT_MEETINGS.search(wish) or is_general or THIS_ONE.search(wish)):
        return []
    names_a_day = "D" in time_phrases(wish)
    found = [] if names_a_day and not is_general else _length(wish)
    if is_general and not THIS_ONE.search(wish):
        hours, days = _hours(wish), _days(wish)
        found += [] if hours and WEEKDAY.search(wish) else [*hours, *days]  # no rule can say "Friday afternoons"
    elif not names_a_day and not THIS_ONE.search(wish) and NEGATIVE.search(wish) and BOUND.search(wish):
        found += _hours(wish)  # "not before 10"
    return [Rule(name=name, value=value) for name, value in [*found, *_title(wish)]]


def lifted_habits(wish: str) -> list[str]:
    """The subjects of the rules that "Fridays are fine again" withdraws."""
    if ANY_TIME.search(wish):
        return ["earliest", "latest"]
    if not ALLOWED_AGAIN.search(wish) or NEGATIVE.search(wish) or not GENERAL.search(wish):
        return []
    days = [Rule(name="avoid_day", value=day.capitalize()).subject for day in WEEKDAY.findall(wish)]
    return [*days, *("earliest" if morning else "latest" for morning in HALF_DAY.findall(wish))]


def is_about_this_meeting(wish: str) -> bool:
    """Whether a wish sets a day, time or length for this meeting only, so that nothing is learned from it."""
    names_a_time = time_phrases(wish) or WHEN_WORDS.search(wish)
    return bool(names_a_time and (THIS_ONE.search(wish) or not GENERAL.search(wish)))


def _length(wish: str) -> list[tuple[str, str]]:
    wanted = REJECTED.sub("", wish)
    if re.search(r"\b(?:earlier|later|before|after|between|back|buffer|gap)\b", wanted, re.I) and not _hours(wanted):
        return []  # "30 minutes later" is no length
    minutes = find_times(wanted, ANY_DAY, UTC).minutes
    lengths = [minutes] if minutes else [int(number) for number in BARE_LENGTH.findall(wanted) if int(number) >= 15]
    return [("minutes", str(lengths[-1]))] if lengths and 5 <= lengths[-1] <= 480 else []


def _hours(wish: str) -> list[tuple[str, str]]:
    if between := BETWEEN.search(wish):
        start, end = _clock(between[1]), _clock(between[2])
        return [("earliest", start), ("latest", end)] if "" < start < end and not NEGATIVE.search(wish) else []
    is_negative = bool(NEGATIVE.search(wish))
    bounds = [
        ("earliest" if bool(b["after"]) != is_negative else "latest", _clock(b["hour"], bool(b["after"])))
        for b in BOUND.finditer(wish)
    ]
    if bounds or not (half := HALF_DAY.search(wish)):
        return [(name, clock) for name, clock in bounds if clock]
    is_negative = bool(
        NEGATIVE.search(wish[: half.start()])
        or re.match(r" (?:are|is|do)(?:n't| not| bad| out)| free| clear", wish[half.end() :])
    )
    return [("latest" if bool(half[1]) != is_negative else "earliest", "12:00")]


def _days(wish: str) -> list[tuple[str, str]]:
    named = [day.capitalize() for day in WEEKDAY.findall(wish)]
    if NEGATIVE.search(wish):
        return [("avoid_day", day) for day in named]
    return [("avoid_day", day) for day in WEEKDAYS[:5] if named and day not in named and "only" in wish.lower()]


def _title(wish: str) -> list[tuple[str, str]]:
    if NAME_IN_TITLE.search(wish):
        return [("title", "{name}: {subject}")]
    if not (found := TITLE.search(wish)):
        return []
    template = re.sub(
        r"[<\[{]?\b(?:(name)|subject|topic)\b[>\]}]?",
        lambda word: "{name}" if word[1] else "{subject}",
        found[1],
        flags=re.I,
    )
    template = f"{template.strip()} {{subject}}" if "prefix" in wish.lower() else template
    return [("title", template)] if "{" in template else []


def _clock(words: str, is_after: bool = False) -> str:
    """A time of day as HH:MM. An hour without am or pm is taken to lie in the working day."""
    if words.lower().startswith("lunch"):
        return "13:00" if is_after else "12:00"
    windows = find_times(f"tomorrow at {words}", ANY_DAY, UTC).windows
    return f"{windows[0].start:%H:%M}" if windows else ""
