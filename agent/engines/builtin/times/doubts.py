"""Finds reasons not to trust the times that were read from a mail.

A reading is trusted only if the mail makes one request and takes nothing back, and every word about time was read.
"""

from agent.engines.builtin.times.clocks import BARE, ENDS, NUMBERED_THING
from agent.engines.builtin.times.cues import ERRAND, FALLBACK, PAST, PURPOSE
from agent.engines.builtin.times.scanner import any_of
from agent.engines.builtin.times.stances import SENTENCE, Mention
from agent.scheduling.requests import DAY, HOUR, Hours, MeetingRequest

NEARBY = 200  # characters from a proposed time
ONLY_A_GUESS = "It is unclear whether a time that it names is the meeting's."
# These are matched against an outline, so they find only what no phrase took.
A_TIME = any_of(rf"(?<!\d ){BARE}(?! \d)(?<!one){ENDS}(?<![^:.\d][3-9]\d)|o'clock|clock|(?:half|quarter) (?:past|to)")
A_DAY = any_of(
    r"(?<=the )following|previous|former|latter|(?:same|that) (?:day|week)|(?:earlier|later|first|second|last) one"
)
A_LENGTH = any_of(
    r"(?<!\bfew )(?<!\ba )(?:hours?|minutes?|mins)(?! (?:ago|late|earl|ahead|behind))",
    r"half[ -](?:a )?day|twice|tops",
)
A_ZONE = any_of(r"ahead|behind|zones?|difference|local|here|based|(?:my|our|your) (?:end|side|H)|H (?:in(?= )|\(\w+)")
A_LIMIT = any_of(r"(?:after(?:wards?)?|before|once|until|till|early|late|later|back|half)(?! [DH])")
TRAVELS = any_of(r"arriv\w+|land\w*|leav\w+|head\w*|depart\w*|finish\w*|fly|flight")
SOMEONE_DOES = any_of(r"(?:can|could|may) i|he|she|they|(?:is|are) the")
INCLUDES_THE_READER = any_of(r"you|your|we|us|let's|works?|suits?")
FOLLOWS = any_of(r"back|the D|after(?! H)|following")
SECOND_THOUGHT = any_of(
    r"scratch|strike that|ignore|disregard|forget|never ?mind|oops|wait(?=,)|correction|i meant?|actually|rather not",
    r"second thoughts?|no longer|no need|cancel\w*|make that|(?:sorry|no),? [DH]",
)


def find_doubt(request: MeetingRequest, outline: str, mentions: list[Mention], is_abroad: bool) -> str:
    """Why the reading cannot be trusted, if it cannot. `is_abroad` tells that the sender's clock is not the owner's."""
    proposed = [it for it in mentions if it.stance == "proposed" and it.letter in "DH"]
    if not proposed:
        return ""
    if any(choice.days for choice in request.wanted) and not request.windows:
        return "It seems to rule out the times that it proposes."
    start, end = proposed[0].position, proposed[-1].position
    hours = [it for choice in request.wanted for it in choice.hours]
    is_pinned = all(choice.hours for choice in request.wanted) and all(it.exact for it in hours)
    unread = [
        (A_TIME, True, "a time"),
        (A_DAY, True, "a day"),
        (A_LENGTH, not request.minutes, "a length"),
        (A_ZONE, is_abroad and hours and "Z" not in outline, "a time zone"),
        (A_LIMIT, not is_pinned and all(at % (6 * HOUR) == 0 for it in hours for at in it[:2]), "a limit"),
    ]
    for sentence in SENTENCE.finditer(outline):
        is_own = any(it.sentence == sentence.start() for it in proposed)
        if is_own or (start - NEARBY < sentence.start() < end + NEARBY and not _is_about_else(sentence[0])):
            for pattern, matters, what in unread:
                words = sentence[0] if pattern is A_LIMIT else PURPOSE.split(sentence[0], maxsplit=1)[0]
                if matters and (found := pattern.search(words)) and not NUMBERED_THING.search(words[: found.start()]):
                    return f"It seems to name {what} that was not understood: “{found[0].rstrip(' H').strip()}”."
    if SECOND_THOUGHT.search(outline, start, end + NEARBY):
        return "It may take back or correct what it proposes."
    if not request.minutes and any(it.letter == "L" and not _is_past(it, outline) for it in mentions):
        return "It names a length that may be the meeting's."
    if _disagree([it.value for it in proposed if it.letter == "H"]):
        return "It is unclear what its times mean together."
    if any(_may_follow(it, mentions, outline) for it in proposed):
        return "It is unclear which week is meant."
    if any(it.is_guess for it in proposed):
        return ONLY_A_GUESS
    days = [it for it in proposed if it.letter == "D" and not it.value.is_span]
    if len({it.value.dates for it in days}) > 1 and _are_apart(days, outline):
        return "It is unclear which of its days is meant."
    clocks = [it for it in proposed if it.letter == "H"]
    if len(set(hours)) > 1 and any(it.exact for it in hours) and _are_apart(clocks, outline):
        return "It is unclear which of its times is meant."
    in_passing = [it for it in mentions if it.stance == "aside" or _is_coming_or_going(it, outline)]
    if not is_pinned and any(_may_limit(it, request, mentions, outline) for it in in_passing):
        return "It names another day or time, which may limit the meeting."
    return ""


def is_about_others(outline: str, proposals: list[int]) -> bool:
    """Whether every proposed time is in a full sentence that has no place for the reader: "Can I leave at 2?"."""
    own = [it[0] for it in SENTENCE.finditer(outline) if any(it.start() <= at < it.end() for at in proposals)]
    return bool(own) and all(SOMEONE_DOES.search(it) and not INCLUDES_THE_READER.search(it) for it in own)


def _disagree(hours: list[Hours]) -> bool:
    """Whether the hours contradict each other, as in "I'm in court until 3, and free after that"."""
    ends = [it.end for it in hours if it.start == 0]
    starts = [it for it in hours if it.exact or it.end == DAY]
    return any(30 < end - it.start <= 3 * HOUR if it.exact else end == it.start for it in starts for end in ends)


def _may_follow(day: Mention, mentions: list[Mention], outline: str) -> bool:
    """Whether a weekday may mean a later week than the one that it was read in.

    In "I'm away from the 8th to the 10th. Thursday, when I'm back?", Thursday is probably not the 4th.
    """
    if day.letter != "D" or not day.value.weekdays or not FOLLOWS.search(_sentence(day, outline)):
        return False
    earlier = [it.value.dates for it in mentions if it.letter == "D" and it.position < day.position]
    return any(dates[:1] > day.value.dates[-1:] for dates in earlier)


def _is_about_else(sentence: str) -> bool:
    return bool(PAST.search(sentence) or ERRAND.search(sentence))


def _is_past(mention: Mention, outline: str) -> bool:
    return bool(PAST.search(_sentence(mention, outline)))


def _sentence(mention: Mention, outline: str) -> str:
    return SENTENCE.findall(outline, mention.sentence)[0]


def _are_apart(mentions: list[Mention], outline: str) -> bool:
    """Whether they stand in several sentences that are neither the items of a list nor offered as fallbacks."""
    later = {_sentence(it, outline) for it in mentions if it.sentence != mentions[0].sentence}
    return any(sentence.endswith((".", "?", "!")) and not FALLBACK.search(sentence) for sentence in later)


def _is_coming_or_going(hours: Mention, outline: str) -> bool:
    """Whether the hours are an arrival or a departure.

    Someone who is "heading north at noon" is gone for more than an hour.
    """
    return (
        hours.letter == "H"
        and hours.stance == "refused"
        and bool(TRAVELS.search(outline, hours.clause, hours.position))
    )


def _may_limit(aside: Mention, request: MeetingRequest, mentions: list[Mention], outline: str) -> bool:
    """Whether a time that was named in passing falls inside what is asked for."""
    sentence = _sentence(aside, outline)
    if aside.letter not in "DH" or _is_about_else(sentence):
        return False
    asked = {day for choice in request.wanted for day in choice.days}
    named = {day for it in mentions if it.letter == "D" and it.sentence == aside.sentence for day in it.value.dates}
    if aside.letter == "D":
        return len(asked) > 1 and not aside.value.is_span and not asked.isdisjoint(aside.value.dates)
    wanted = [it for choice in request.wanted for it in choice.hours or [Hours()]]
    is_inside = any(it.start < at < it.end for it in wanted for at in aside.value[:2])
    return is_inside and (not named or not named.isdisjoint(asked))
