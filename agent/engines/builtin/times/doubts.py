"""Account for what was not read. A word near the request that could limit the meeting turns an invitation into offers.

Offers cost the sender one more mail. An invitation at the wrong time costs more.
"""

import re
from collections.abc import Iterator
from datetime import date

from agent.engines.builtin.times.choices import AFTERWARDS
from agent.engines.builtin.times.clocks import BARE, ENDS, NUMBERED_THING, STOPS
from agent.engines.builtin.times.cues import ERRAND, FIRM, PAST, SOMETHING_TAKES, STATEMENT
from agent.engines.builtin.times.dates import MONTH
from agent.engines.builtin.times.scanner import any_of
from agent.engines.builtin.times.stances import SENTENCE, Mention
from agent.scheduling.requests import DAY, HOUR, Choice, Hours, MeetingRequest

NEARBY = 200  # characters from a proposed time
VAGUE = (0, 6 * HOUR, 12 * HOUR, 18 * HOUR, 24 * HOUR)  # where days, mornings and afternoons meet
# All are matched against an outline, so they find only what no phrase took.
A_TIME = any_of(
    rf"(?:at|to|till?|until|by|from|after|before|around|that's|that is|would|is|say|make it|or) {BARE}(?<!one){ENDS}"
    r"(?<![^:.\d][3-9]\d)"
    rf"(?:{STOPS}|(?= (?:be|for|here|there|my|your|at|and|but|so|when)\b))",
    rf"{BARE}(?<!one)(?= (?:on )?D| or H)|(?<=D ){BARE}(?<!one){ENDS}{STOPS}",
    r"(?<![$€£.])\d\d?:\d\d|o'clock|(?:half|quarter) (?:past|to)|(?:top|bottom) of the hour",
)
A_DAY = any_of(
    r"(?:following|previous) (?:day|week|one)|(?:day|week|one) (?:after|before)(?! \w)|week (?:later|\d+)",
    rf"D (?:of|in) (?:{MONTH}|the new year)|(?:that|same) week|D after(?= at|[,.?])",
)
A_LENGTH = any_of(
    r"(?:the|that|one|whole|full|couple of) hours?|hour or (?:so|two)|half[ -](?:a |the )?day(?!s)",
    r"(?:of|to|up) (?:\w+[ -]){1,2}(?:minutes|mins|hours?)(?! (?:ago|late|earl|before|ahead|behind|from))",
    r"(?:whole|full|entire|most of the) (?:day|H)(?= (?:for|to|on it)\b)|(?:double|longer) (?:slot|session|one)",
    r"(?:twice as|how) long as|longer than (?:usual|normal|last)|double the",
    r"(?:\d\d|ten|fifteen|twenty|thirty|forty(?:[ -]five)?|sixty|ninety)"
    r" (?:tops|max|at most|(?:should|will|would|ought to) (?:do|be|cover)|is (?:plenty|enough|fine))",
)
A_ZONE = any_of(
    r"(?:ahead of|behind) (?:you|me|us)|time ?zones?|time difference|(?:my|our|your) (?:end|side|H)|local|over here",
    r"H (?:\([a-z ]+\)|here|in (?!the|my|our|your|room)[a-z]+)|(?:i'm|i am|we're|we are|i'll be|based) in",
)
# These matter only if Steward has to pick the hour or the day.
A_PART_OF_DAY = any_of(
    r"(?:half|part|end|start|middle|top) of (?:the|my) (?:\w+ )?(?:day|H)|(?:the|in) [ap]m",
    r"(?:after|before|post|pre|around|over)[ -](?:lunch|school|breakfast|class|hours|noon)|school run|half[ -]days?",
    r"(?<!is )(?<!running )(?<!the )(?<!week )(?:early|late)(?:-?ish)?(?! [a-z]{5})|later(?! D)",
    r"(?:first|second|latter) half|D (?:eod|cob)(?=[,?])|close of \w+|D,? last thing|last thing (?:on )?D|then on",
)
A_PICK = any_of(
    r"the (?:former|latter)|the (?:earlier|later|first|second|third|last|other|middle) (?:one|slot|option|time|date|of)"
)
AN_EVENT_FIRST = any_of(
    r"when (?:\w+ ){1,3}(?:done|over|finished|ends|gets? (?:in|out|here)|arrives?|lands?)",
    r"(?:once|as soon as|after|following) (?:the|my|our|they|it|that|this|he|she|i|we)(?:'\w+)?"
    r"(?! (?:can|could|know|hear|last|might|should|send)\b)",
    r"afterwards?|not (?:\w+ ){0,3}(?:until|till|before)",
)
OUR_END = any_of(r"we|us|room|it|should|H,? (?:\w+ )?H")
COMES_OR_GOES = any_of(
    r"arriv\w+|land\w*|gets? (?:in|into|to|out)|leav\w+|head\w*|depart\w*|finish\w*|ends?|done|fly|flight"
)
ANOTHER_LENGTH = any_of(r"(?:has|have) an? L [a-z]+")
FOLLOWS = any_of(r"back|return\w*|the D|after(?! H)|following|debrief|recap|how it went")
WELCOME = any_of(r"either|both|fine|good|best|better|ideal|free|open|quiet\w*|light\w*|eas\w+|in[ -](?:the )?office")
DETERMINER = re.compile(r"\b(?:my|our|your|an?) $")


def find_doubt(request: MeetingRequest, outline: str, mentions: list[Mention], is_abroad: bool) -> str:
    """Why the reading cannot be trusted, if it cannot. `is_abroad` tells that the sender's clock is not the owner's."""
    proposed = [it for it in mentions if it.stance == "proposed" and it.letter in "DH"]
    hours = [it for choice in request.wanted for it in choice.hours]
    is_pinned = all(choice.hours for choice in request.wanted) and all(it.exact for it in hours)
    has_clock = any(it.start not in VAGUE or it.end not in VAGUE for it in hours)
    has_zone = any(it.letter == "Z" for it in mentions)
    checks = [
        (A_TIME, True, "a time"),
        (A_DAY, True, "a day"),
        (A_LENGTH, not request.minutes, "a length"),
        (A_ZONE, is_abroad and hours and not has_zone, "a time zone"),
        (A_PICK, len(request.windows) > 1, "a choice"),
        (A_PART_OF_DAY, not is_pinned and not has_clock, "a part of the day"),
        (AN_EVENT_FIRST, not is_pinned and not _has_a_start(request, outline), "an event to wait for"),
    ]
    for sentence in _near(proposed, outline):
        for pattern, matters, what in checks:
            found = matters and pattern.search(sentence)
            if found and not NUMBERED_THING.search(sentence[: found.start()]):
                return f"It seems to name {what} that was not understood."
    if is_pinned and not (request.minutes or request.meal) and _may_name_the_end(proposed, outline):
        return "It may say when the meeting ends, so the length is unclear."
    if not request.minutes and any(_may_be_the_length(it, outline) for it in mentions):
        return "It names a length that may be the meeting's."
    if _is_dated_in_passing(proposed, outline) or _may_follow_a_later_day(mentions, outline):
        return "It is unclear which week is meant."
    if any(WELCOME.search(_sentence(it, outline)) for it, _ in _named_in_passing(request, outline, mentions)):
        return "It is unclear whether a day is offered or ruled out."
    if _is_split_in_two(proposed):
        return "It is unclear whether it asks for a time before or after the hour that it names."
    clocks = [it for it in mentions if it.letter == "H"]
    if len(clocks) > 1 and "S" not in outline and any(_may_be_an_appointment(it, outline) for it in proposed):
        return "It is unclear which of its times is meant."
    if not is_pinned and any(_may_limit_the_day(it, request, mentions, outline) for it in clocks):
        return "It names another time on that day, which may limit the meeting."
    return ""


def days_to_spare(request: MeetingRequest, outline: str, mentions: list[Mention]) -> list[Choice]:
    """Of several days, one that is also named in passing ("Monday is our stocktake") is best left alone."""
    passing = {day for _, day in _named_in_passing(request, outline, mentions)}
    return [Choice(days=sorted(passing))] if passing and _open_days(request) - passing else []


def _named_in_passing(request: MeetingRequest, outline: str, mentions: list[Mention]) -> Iterator[tuple[Mention, date]]:
    first = min((it.position for it in mentions if it.letter == "D" and it.stance == "proposed"), default=0)
    open_days = _open_days(request)
    for it in (it for it in mentions if it.letter == "D" and it.stance == "aside" and it.position > first):
        if len(open_days) > 1 and not it.value.is_span and not outline.endswith("back ", 0, it.position):
            yield from ((it, day) for day in open_days if day in it.value.dates or day.weekday() in it.value.weekdays)


def _open_days(request: MeetingRequest) -> set[date]:
    return {day for it in request.wanted if not (it.hours and it.hours[0].exact) for day in it.days}


def _near(proposed: list[Mention], outline: str) -> Iterator[str]:
    for found in SENTENCE.finditer(outline):
        is_near = any(found.start() - NEARBY < it.position < found.end() + NEARBY for it in proposed)
        is_own = any(it.sentence == found.start() for it in proposed)
        if is_own or (is_near and not PAST.search(found[0]) and not ERRAND.search(found[0])):
            yield found[0]


def _has_a_start(request: MeetingRequest, outline: str) -> bool:
    """Whether a day or hour to begin at was read, which is then what "after the school run" means."""
    if AFTERWARDS.search(outline) and len(_open_days(request)) > 1:
        return True
    starts = [hours.start for choice in request.wanted for hours in choice.hours]
    return any(start not in VAGUE for start in starts) or any(it.hours for it in request.refused)


def _may_name_the_end(proposed: list[Mention], outline: str) -> bool:
    """As in "At 1? I have the room until 3"."""
    hours = [it.value for it in proposed if it.letter == "H"]
    limits = [it for it in proposed if it.letter == "H" and it.value.start == 0]
    ends = [it.value.end for it in limits if OUR_END.search(outline, it.clause, it.position + 1)]
    return any(it.exact and 0 < end - it.start <= 3 * HOUR and end - it.start != 30 for it in hours for end in ends)


def _is_split_in_two(proposed: list[Mention]) -> bool:
    """As in "I'm in auditions until 3, and free after that", if both halves were read as free."""
    hours = [it.value for it in proposed if it.letter == "H"]
    is_one_day = sum(it.letter == "D" for it in proposed) < 2
    ends = {it.end for it in hours if it.start == 0}
    return is_one_day and any(it.start in ends and it.end == DAY for it in hours)


def _may_be_the_length(length: Mention, outline: str) -> bool:
    sentence = _sentence(length, outline)
    is_explained = any(cue.search(sentence) for cue in (PAST, SOMETHING_TAKES, STATEMENT, ANOTHER_LENGTH))
    return length.letter == "L" and not is_explained


def _may_be_an_appointment(time: Mention, outline: str) -> bool:
    """As in "our 1pm" and "a 9 o'clock with Legal"."""
    return time.letter == "H" and time.value.exact and bool(DETERMINER.search(outline, time.sentence, time.position))


def _is_dated_in_passing(proposed: list[Mention], outline: str) -> bool:
    """As in "Are you free on Wednesday? We would record in April"."""
    days = [it for it in proposed if it.letter == "D"]
    spans = [it for it in days if it.value.is_span and not FIRM.search(_sentence(it, outline))]
    return any(
        day.value.weekdays and day.sentence < span.sentence and set(day.value.dates) <= set(span.value.dates)
        for day in days
        for span in spans
    )


def _may_follow_a_later_day(mentions: list[Mention], outline: str) -> bool:
    """As in "I'm away from the 8th to the 10th. Thursday, when I'm back?", if Thursday was read as the 4th."""
    days = [it for it in mentions if it.letter == "D" and it.value.dates]
    return any(
        other.position < day.position and other.stance != "proposed" and other.value.dates[0] > day.value.dates[-1]
        for day in days
        if day.stance == "proposed" and day.value.weekdays and FOLLOWS.search(_sentence(day, outline))
        for other in days
    )


def _sentence(mention: Mention, outline: str) -> str:
    return SENTENCE.findall(outline, mention.sentence)[0]


def _may_limit_the_day(hours: Mention, request: MeetingRequest, mentions: list[Mention], outline: str) -> bool:
    """Whether hours that were not taken as a limit fall inside what is asked for: "The samples come at 10"."""
    edges = [hours.value.start] if hours.value.exact else [hours.value.start, hours.value.end]
    if hours.stance == "aside":  # it may only repeat a limit that was read
        edges = [at for at in edges if all(at not in it[:2] for no in request.refused for it in no.hours)]
    wanted = [it for choice in request.wanted for it in choice.hours or [Hours()]]
    words = outline[hours.clause : hours.position]
    is_a_turn = hours.stance == "refused" and COMES_OR_GOES.search(words) and not re.search(r"n't|\bnot?\b", words)
    if not (hours.stance == "aside" or is_a_turn) or not any(it.start < at < it.end for it in wanted for at in edges):
        return False
    if days := [it for it in mentions if it.letter == "D" and it.sentence == hours.sentence]:
        nearest = min(days, key=lambda it: abs(it.position - hours.position))
        return _open_days(request) <= set(nearest.value.dates)
    return not PAST.search(_sentence(hours, outline))
