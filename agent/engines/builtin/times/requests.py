"""Read a request to meet, or the owner's feedback on an invitation."""

import re
from datetime import UTC, datetime, timedelta, tzinfo

from agent.engines.builtin.times import clocks, dates, lengths, references, spans, zones
from agent.engines.builtin.times.choices import Choices
from agent.engines.builtin.times.doubts import ONLY_A_GUESS, find_doubt, is_about_others
from agent.engines.builtin.times.intent import NAMES_A_MEETING, asks_to_meet, without_signature
from agent.engines.builtin.times.occasion import find_meal, find_venue
from agent.engines.builtin.times.scanner import MONTH, MOVE, Outline, Scan, any_of, tidy
from agent.engines.builtin.times.stances import SENTENCE, Mention, read_mentions
from agent.scheduling.ical import Event
from agent.scheduling.requests import DAY, HOUR, Hours, Meal, MeetingRequest, TimeChoice, minute_of_day
from agent.scheduling.slots import USUAL_MINUTES

PHRASES = [
    *zones.OFFSETS,
    *dates.PHRASES,
    *spans.PHRASES,
    *references.SHIFTS,
    *lengths.PHRASES,
    *clocks.PHRASES,
    *references.PHRASES,
    *zones.PHRASES,
    *references.LEFTOVERS,
]
MAX_MENTIONS = 100
LONGEST_RANGE = 90  # a longer "1 to 5" says when someone is free, not how long to meet
ROOM_TO_CHOOSE = any_of(
    r"between|any ?time|some ?time|somewhere|window|open|gap|works for me|availability",
    r"(?:i'm|i am|we're|we are) (?:\w+ )?(?:free|available|around)|(?:i have|i've got)(?! you| us)",
)
TAKES_IT_ALL = any_of(r"spare|block|book(?:ed)?|reserved?|hold|workshop|session|training|whole|full")
MOVES = any_of(MOVE, r"instead|make it")
IN_GENERAL = any_of(r"usually|generally|normally|always|any day|most days|every day|daily|prefer|like my")
DATED = any_of(r"this|next|coming|today|tomorrow|week\w*|\d+(?:st|nd|rd|th)|\d+[/.-]\d+", MONTH)
# Only a bare "shorter" or one about the meeting: "keep my replies shorter" is about something else.
LENGTH_CHANGE = re.compile(
    r"(?:^|[,.;] |\b(?:it|meeting|call|and|but|also) )(?:(?:a (?:bit|little|lot)|much|slightly) )?"
    r"(?:shorter|shorten(?= it|$| the meeting)|(?P<longer>longer))\b(?! (?:repl|e?mail|draft))"
)
# At the start of feedback, unlike that of a mail, "afternoon" is no greeting.
PART_FIRST = re.compile(r"^ ?(morning|afternoon|evening|[ap]m)\b", re.IGNORECASE)
SHIFT = re.compile(r"\b(?P<way>later|earlier|sooner)\b(?! than)|\b(?P<other>another|different) (?P<what>day|time)\b")


def find_meeting_request(
    subject: str, text: str, sent_at: datetime, zone: tzinfo, agreed: Event | None = None
) -> MeetingRequest | None:
    """What a mail asks for, or None if it does not ask to meet or talk.

    Its subject fills in what its text lacks. "Same time" and "an hour later" count from the `agreed` meeting.
    """
    subject, text = tidy(subject), without_signature(tidy(text))
    meal, is_reply = find_meal(text) or find_meal(subject), subject.lower().startswith("re:")
    title = _outline(subject, sent_at, zone, meal)
    heading, _ = _read(subject, title, sent_at, zone, all_about_time=is_reply)
    old = [TimeChoice.at(agreed.start.astimezone(zone))] if agreed else heading.wanted
    body = _outline(text, sent_at, zone, meal, next((hours for choice in old for hours in choice.hours), None))
    request, proposals = _read(text, body, sent_at, zone)
    # The subject of a reply names the old time, which the text may be turning down.
    if not (agreed or _days(request)) and _days(heading) and not any(choice.days for choice in request.refused):
        hours = request.wanted[0].hours if request.wanted else []
        if hours or not is_reply:
            request.wanted = [TimeChoice(days=it.days, hours=hours or it.hours) for it in heading.wanted]
            request.doubt, request.quotes = request.doubt or heading.doubt, [*heading.quotes, *request.quotes]
    has_a_day = (_days(request) or agreed) and not _is_only_a_horizon(body, proposals)
    how = asks_to_meet(title.text, body.text, (proposals or [0]) if has_a_day else [])
    if not (how or (agreed and has_a_day and request.wanted and MOVES.search(body.text))):
        return None
    if how == "implied" and request.doubt == ONLY_A_GUESS and not NAMES_A_MEETING.search(body.text):
        return None
    shifts = [body.values[found.start()] for found in re.finditer("S", body.text)]
    if shifts and agreed:
        request.wanted, request.refused = [TimeChoice.at((agreed.start + shifts[-1]).astimezone(zone))], []
    elif shifts:
        request.doubt = "It moves a meeting that was not booked here."
    elif request.wanted and not (agreed or _days(request)) and request.wanted[0].hours[0].exact:
        request.doubt = request.doubt or "It names a time, but no day that was understood."
    request.is_implied = how == "implied"
    if request.is_implied and is_about_others(body.text, proposals):
        request.doubt = request.doubt or "The time that it names may have nothing to do with you."
    request.minutes = request.minutes or heading.minutes
    request.meal, request.venue = meal, find_venue(text) or find_venue(subject)
    return request


def outline_times(text: str, sent_at: datetime) -> str:
    """The text in lower case, with a capital for each time phrase: "could we talk on D at H?"."""
    return _outline(tidy(text), sent_at, sent_at.tzinfo or UTC, "").text


def find_times(text: str, sent_at: datetime, zone: tzinfo) -> MeetingRequest:
    """The days, hours and length in a text that is already known to be about when to meet."""
    text = tidy(text)
    outline = _outline(text, sent_at, zone, meal := find_meal(text))
    request, _ = _read(text, outline, sent_at, zone, all_about_time=True)
    request.meal, request.venue = meal, find_venue(text)
    return _today_if_no_day(request, text, outline, sent_at)


def revise(
    request: MeetingRequest,
    feedback: str,
    now: datetime,
    zone: tzinfo,
    slot: datetime | None = None,
    minutes: int | None = None,
) -> MeetingRequest:
    """The request as the owner's feedback changes it. What they leave unsaid stays as it was.

    `slot` and `minutes` are what was proposed, which "later", "another day" and "shorter" are measured from.
    """
    now, text = now.astimezone(zone), tidy(PART_FIRST.sub(r"in the \1", feedback))
    meal = find_meal(text) or request.meal
    outline = _outline(text, now, zone, meal)
    said, _ = _read(text, outline, now, zone, all_about_time=True)
    day_words = " ".join(words for at, words in outline.words.items() if outline.text[at] == "D")
    exact = [window.start for window in request.windows if window.exact]
    if not said.wanted and (slot := slot or (exact[0] if len(exact) == 1 else None)):
        _shift(said, text.lower(), slot.astimezone(zone))
    said.wanted = [_in_the_week_asked_for(request, choice, day_words) for choice in said.wanted]
    if not said.minutes and (change := LENGTH_CHANGE.search(text.lower())):
        minutes = minutes or request.minutes or USUAL_MINUTES
        said.minutes = (
            min(minutes + 30, lengths.LONGEST) if change["longer"] else max(minutes // 10 * 5, lengths.SHORTEST)
        )
    said.meal, said.venue = meal, find_venue(f"meet {text}")
    return request.amended(said)


def _in_the_week_asked_for(request: MeetingRequest, said: TimeChoice, day_words: str) -> TimeChoice:
    """If the sender asked for next week, the owner's plain "Thursday" is the Thursday of that week."""
    asked = [day for choice in request.wanted for day in choice.days]
    if not asked or DATED.search(day_words) or len(said.days) > 2:
        return said
    monday = dates.monday_of(min(asked))
    in_that_week = [max(day, monday + timedelta(day.weekday())) for day in said.days]
    # Of the two, the one nearer to what was asked: "Friday" in place of Monday is the one just before it.
    days = [
        min(pair, key=lambda day: min(abs(day - it) for it in asked))
        for pair in zip(in_that_week, said.days, strict=True)
    ]
    return TimeChoice(days=days, hours=said.hours)


def _shift(said: MeetingRequest, text: str, slot: datetime) -> None:
    if not (shift := SHIFT.search(text)):
        return
    start, sign = minute_of_day(slot), 1 if shift["way"] == "later" else -1
    if shift["other"]:
        hours = [Hours(start, start + HOUR)] if shift["what"] == "time" else []
        said.refused.append(TimeChoice(days=[slot.date()], hours=hours))
    elif minutes := find_times(text[: shift.start()], slot, UTC).minutes:
        said.wanted = [TimeChoice.at(slot + sign * timedelta(minutes=minutes))]
    else:
        said.wanted = [
            TimeChoice(days=[slot.date()], hours=[Hours(start + HOUR, DAY) if sign > 0 else Hours(0, start)])
        ]


def _outline(text: str, sent_at: datetime, zone: tzinfo, meal: Meal, old_hours: Hours | None = None) -> Outline:
    scan = Scan(text, sent_at if sent_at.tzinfo else sent_at.replace(tzinfo=zone), zone, meal, old_hours)
    scan.read(PHRASES)
    return scan.compact()


def _read(
    text: str, outline: Outline, sent_at: datetime, zone: tzinfo, all_about_time: bool = False
) -> tuple[MeetingRequest, list[int]]:
    """The times in an outline, and the positions of those that it proposes."""
    if len(outline.values) > MAX_MENTIONS:
        return MeetingRequest(zone=str(zone), doubt="It names too many times to be sure of any."), []
    mentions = read_mentions(outline.text, outline.values, all_about_time)
    wanted, refused = Choices(outline.text, mentions, sent_at.date()).read()
    meant = [it for it in mentions if it.stance != "aside"]
    doubts = [
        it.value if it.letter == "X" else it.value.doubt
        for it in meant
        if it.letter == "D" or (it.letter == "X" and it.stance != "refused")
    ]
    request = MeetingRequest(
        wanted=wanted,
        refused=refused,
        zone=str(zone),
        minutes=_length(text, outline.text, meant),
        doubt=next(filter(None, doubts), ""),
        quotes=[outline.words[it.position] for it in meant if it.stance == "proposed"],
    )
    if not all_about_time:
        is_abroad = sent_at.utcoffset() not in (None, sent_at.astimezone(zone).utcoffset())
        request.doubt = request.doubt or find_doubt(request, outline.text, mentions, is_abroad)
    return request, [it.position for it in meant if it.letter in "DH" and it.stance == "proposed"]


def _length(text: str, outline: str, mentions: list[Mention]) -> int | None:
    """The stated length (of several, that in the request itself), or else that of a short range such as "2-3pm"."""
    proposed = [it for it in mentions if it.stance == "proposed"]
    if stated := [it for it in proposed if it.letter == "L"]:
        asking = {it.sentence for it in proposed if it.letter in "DH"}
        asking |= {it.start() for it in SENTENCE.finditer(outline) if len(stated) > 1 and it[0].endswith("?")}
        return next((it for it in stated if it.sentence in asking), stated[-1]).value
    ranges = {
        it.value.end - it.value.start for it in proposed if it.letter == "H" and isinstance(it.value, clocks.Range)
    }
    longest = lengths.LONGEST // 2 if TAKES_IT_ALL.search(text.lower()) else LONGEST_RANGE
    if len(ranges) == 1 and max(ranges) <= longest and not ROOM_TO_CHOOSE.search(text.lower()):
        return max(ranges)
    return None


def _is_only_a_horizon(outline: Outline, proposals: list[int]) -> bool:
    """Days such as "by Friday" and "in November" limit a meeting that is asked for, but do not suggest one."""
    days = [outline.values[at] for at in proposals if outline.text[at] == "D"]
    return bool(days) and all(it.is_deadline or len(it.dates) > 21 for it in days)


def _days(request: MeetingRequest) -> bool:
    return any(choice.days for choice in request.wanted)


def _today_if_no_day(request: MeetingRequest, text: str, outline: Outline, sent_at: datetime) -> MeetingRequest:
    """The owner's "Am I free at 3?" means today, unless the text speaks of other days or of days in general."""
    is_exact = request.wanted and all(hours.exact for hours in request.wanted[0].hours)
    if (
        is_exact
        and not _days(request)
        and "instead" not in outline.text
        and "D" not in outline.text
        and not IN_GENERAL.search(text.lower())
    ):
        request.wanted = [TimeChoice(days=[sent_at.date()], hours=request.wanted[0].hours)]
    return request
