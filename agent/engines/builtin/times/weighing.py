"""Weigh the times of a whole text against each other: a later sentence may take up, correct or outrank an earlier."""

from datetime import date, timedelta

from agent.engines.builtin.times.cues import OWN_PLANS, PAST
from agent.engines.builtin.times.intent import NAMES_A_MEETING
from agent.engines.builtin.times.scanner import MOVE, any_of
from agent.engines.builtin.times.stances import SENTENCE, Mention
from agent.scheduling.requests import DAY

ANOTHER_TIME = any_of(r"(?:another|different|other) (?:day|time|date)|afterwards|(?<!'m )(?<!be )back|schedule again")
REPLACES = any_of(rf"instead|{MOVE}|make it")
FALLBACK = any_of(
    r"also|too|as well|otherwise|alternative\w*|failing|else|^\W*or",
    r"(?:if|in case) (?:that|this|it|neither|none|you can't|you're|you are|not)",
    r"plan b|fall ?back|back-?up|(?:second|other|another) (?:choice|option|possibility)|at a (?:push|pinch)",
    r"worst case|last resort|should that",
)
TAKES_UP = any_of(
    r"(?:does|would|will|is|if|whether|hope|how does|how's) (?:that|this|it|either|any of \w+|one of \w+)(?:'s)?"
    r"(?: \w+){0,3}? (?:works?|suits?|ok|okay|alright|good|fine|convenient|possible|sound|do|doable|fit)",
    r"you(?: \w+){0,3}? (?:make (?:it|that)|attend|join|come|be there|be the|take the|sit in"
    r"|(?:like|want|take) (?:it|that|one))",
    r"(?:that|this|the) (?:slot|window|stretch|gap)|(?:in|around) (?:there|then)|pick|choose|please confirm|which",
    r"(?:are|if) you(?:'re)? (?:free|available|around|in)|(?:works?|ok|okay|good) for you|suits? you|any good",
    r"(?:shall|should) i (?:put|book|hold|send|lock)|sound (?:good|ok|okay)|send (?:an|the|me an) invite",
)
ABOUT_US = any_of(r"you|your|us|we|i|want")
IN_TOWN = any_of(r"in town|visiting|back|around|in the office")
CORRECTION = any_of(
    r"(?<![a-z] )(?:scratch|strike|make|ignore|forget) that(?! work)|let's make that|i meant?|correction|wait,? no",
    r"no,? wait|oops",
    r"on second thoughts?",
)


def weigh(mentions: list[Mention], outline: str, today: date) -> None:
    """Leave every mention proposed, refused, crowded or aside."""
    sentences = {found.start(): found[0] for found in SENTENCE.finditer(outline)}
    fallbacks = {it.sentence for it in mentions if FALLBACK.search(sentences[it.sentence])}
    _shift(mentions, outline)
    possible = [it for it in mentions if it.stance == "possible"]
    _settle_hints(mentions, sentences, fallbacks)
    _prefer_the_timed(mentions, sentences, fallbacks, today)
    _follow_then(mentions)
    _settle_possible(mentions, outline, fallbacks)
    _rule_out_own_plans(possible, mentions, outline, sentences)
    _settle_likely(mentions, outline, fallbacks)
    _correct(mentions, outline)


def _proposed(mentions: list[Mention], letters: str) -> list[Mention]:
    return [it for it in mentions if it.letter in letters and it.stance == "proposed"]


def _shift(mentions: list[Mention], outline: str) -> None:
    """In "push Friday's 2pm back an hour", the old time is proposed, but moved."""
    for shift in (it for it in mentions if it.letter == "S" and it.stance not in ("aside", "refused")):
        last = {
            it.letter: it for it in mentions if it.position < shift.position and not _is_own_appointment(it, outline)
        }
        hours = last.get("H")
        days = next((it for it in mentions if it.letter == "D" and hours and it.clause == hours.clause), last.get("D"))
        if shift.value.days in (0, -1) and shift.value.seconds:
            if not hours or not hours.value.exact:
                continue
            minutes = shift.value // timedelta(minutes=1)
            hours.value = hours.value._replace(start=hours.value.start + minutes, end=hours.value.end + minutes)
        elif days:
            days.value = days.value._replace(dates=tuple(day + shift.value for day in days.value.dates), weekdays=())
        for mention in filter(None, (days, hours)):
            mention.stance = "proposed"


def _settle_hints(mentions: list[Mention], sentences: dict[int, str], fallbacks: set[int]) -> None:
    """A hint gives way to a day that is plainly asked for: "Good call today. Can we continue on Friday?"."""
    firm = [it for it in _proposed(mentions, "D") if not it.value.is_span and it.sentence not in fallbacks]
    spans = [it for it in mentions if it.letter == "D" and it.value.is_span]
    weeks = {
        it.clause
        for it in spans
        if NAMES_A_MEETING.search(sentences[it.sentence]) or IN_TOWN.search(sentences[it.sentence])
    }
    for mention in (it for it in mentions if it.stance == "hinted"):
        is_outranked = firm and mention.sentence not in fallbacks and mention.clause not in weeks
        mention.stance = "aside" if is_outranked and mention.letter != "L" else "proposed"


def _prefer_the_timed(mentions: list[Mention], sentences: dict[int, str], fallbacks: set[int], today: date) -> None:
    """A deadline, a loose "this week" or a day said in passing adds nothing to a day and hour that are asked for."""
    days, hours = [it for it in _proposed(mentions, "D") if it.sentence not in fallbacks], _proposed(mentions, "H")
    timed = [it for it in days if not it.value.is_span and any(some.sentence == it.sentence for some in hours)]
    asked = [it for it in timed if sentences[it.sentence].endswith("?")]
    for day in (it for it in days if timed and all(it.sentence != other.sentence for other in timed)):
        is_loose = day.value.is_span and day.value.dates[:1] == (today,)
        is_in_passing = day.value.weekdays and asked and day.position < asked[0].position
        if is_loose or (is_in_passing and not sentences[day.sentence].endswith("?")):
            for mention in (it for it in _proposed(mentions, "DH") if it.clause == day.clause):
                mention.stance = "aside"


def _follow_then(mentions: list[Mention]) -> None:
    """In "She is here on Friday morning. Could you come then?", the hours are meant as well as the day."""
    days = [] if _proposed(mentions, "H") else _proposed(mentions, "D")
    clauses = {it.clause for it in mentions if it.stance == "possible" and any(it.value is day.value for day in days)}
    for mention in (it for it in mentions if it.clause in clauses and it.stance == "possible"):
        mention.stance = "proposed"


def _settle_possible(mentions: list[Mention], outline: str, fallbacks: set[int]) -> None:
    """A plain statement of a time proposes it if a question takes it up: "The panel sits at 2. Can you come?"."""
    possible = [it for it in mentions if it.stance == "possible"]
    days, hours = _proposed(mentions, "D"), _proposed(mentions, "H")
    for mention in possible:
        own = [it for it in possible if it.sentence == mention.sentence]
        is_last = own[-1] is possible[-1] and all(it.value.is_span for it in days)
        is_timed = any(it.letter == "H" for it in own)
        if is_last and any(it.position > own[-1].position for it in hours) and not days:
            is_busy_for_part = any(it.letter == "H" and not it.value.exact for it in own)
            is_same_day = (
                hours[-1].sentence == mention.sentence or is_busy_for_part or (is_timed and REPLACES.search(outline))
            )
            is_arrival = mention.letter == "H" and mention.value.end == DAY
            mention.stance = (
                "crowded" if is_same_day and not is_arrival else "aside"
            )  # "We're down for Friday at 3. Is 4 OK instead?"
        elif is_timed and days and days[0].position < mention.position and mention.sentence in fallbacks:
            mention.stance = "proposed"
        else:
            asks = is_last and is_timed and TAKES_UP.search(outline, own[-1].position)
            is_taken_up = asks and (ABOUT_US.search(outline, mention.sentence) or NAMES_A_MEETING.search(outline))
            mention.stance = "proposed" if is_taken_up and not ANOTHER_TIME.search(outline) else "aside"


def _rule_out_own_plans(
    possible: list[Mention], mentions: list[Mention], outline: str, sentences: dict[int, str]
) -> None:
    """In "Next week? I teach on Mondays", and in "a gap after my 2pm", the writer's own plans are not on offer."""
    days = _proposed(mentions, "D")
    is_a_week = all(it.value.is_span for it in days)
    is_open = days and not any(it.value.exact for it in _proposed(mentions, "H"))
    timed = {it.sentence for it in possible if it.letter == "H"}
    for mention in (it for it in possible if days and it.stance == "aside" and it.letter in "DH"):
        sentence, is_span = sentences[mention.sentence], mention.letter == "D" and mention.value.is_span
        takes_a_part = (is_a_week and not is_span) or (is_open and mention.sentence in timed)
        if takes_a_part and OWN_PLANS.search(sentence) and not PAST.search(sentence):
            mention.stance = "refused"
    for mention in _proposed(mentions, "H"):
        if _is_own_appointment(mention, outline) and len(_proposed(mentions, "H")) > 1:
            mention.stance = "aside"


def _is_own_appointment(mention: Mention, outline: str) -> bool:
    return mention.letter == "H" and mention.value.exact and outline.endswith("my ", 0, mention.position)


def _settle_likely(mentions: list[Mention], outline: str, fallbacks: set[int]) -> None:
    proposed = [it.value for it in _proposed(mentions, "D")]
    only_weekdays = all(days.weekdays for days in proposed)
    named = {weekday for days in proposed[:1] for weekday in days.weekdays}
    for mention in (it for it in mentions if it.stance == "likely"):
        sets_the_week = mention.letter == "D" and mention.value.is_span and only_weekdays
        sets_the_week = sets_the_week and named <= {day.weekday() for day in mention.value.dates}
        is_meant = (sets_the_week or not proposed or mention.sentence in fallbacks) and not ANOTHER_TIME.search(outline)
        is_elsewhere = proposed and all(days.is_span for days in proposed)  # "Next week? I'm in Leeds on Monday."
        mention.stance = "proposed" if is_meant else "crowded" if is_elsewhere else "aside"


def _correct(mentions: list[Mention], outline: str) -> None:
    """In "Friday at 2? Sorry, I mean 3", only the hour is taken back."""
    for found in CORRECTION.finditer(outline):
        proposed = _proposed(mentions, "DHL")
        before = [it for it in proposed if it.position < found.start()]
        after = [it for it in proposed if it.position > found.start()]
        letters = {it.letter for it in after}
        for mention in (it for it in before if it.letter in letters and it.sentence == before[-1].sentence):
            mention.stance = "aside"
