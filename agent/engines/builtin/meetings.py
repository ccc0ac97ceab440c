"""Reads whether a mail asks to meet, or to move or cancel a meeting. If that is unclear, the owner is asked."""

import re
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from agent.engines.builtin.english import NEGATION, sentences
from agent.engines.builtin.replies.composer import meeting_title
from agent.engines.builtin.times.cues import TOGETHER
from agent.engines.builtin.times.intent import MEETING
from agent.engines.builtin.times.requests import MOVES, find_meeting_request, find_times, outline_times, revise
from agent.engines.builtin.times.scanner import MAX_CHARACTERS, any_of
from agent.engines.builtin.triage.classifier import load_classifier
from agent.mail import meeting
from agent.mail.bookings import meetings_with
from agent.mail.case import Case, Step
from agent.mail.message import Choice, Mail
from agent.mail.tools.owner import Notify, Question
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.memory.rules import MeetingHabits
from agent.models.embedder import unpack
from agent.scheduling.agenda import Event
from agent.scheduling.requests import MeetingRequest, TimeChoice, may_be_misdated
from agent.scheduling.wording import day_in_words

if TYPE_CHECKING:
    from agent.context import Context

APPOINTMENTS = ("meeting", "health", "family", "invitation")  # the kinds of mail that propose times
UNLIKELY, PLAUSIBLE, LIKELY = 0.025, 0.15, 0.75  # the classifier's chance of those kinds
SHORT = 350  # characters
CANDIDATES = 3
BARE_YES = 3  # words
OFFER_TIMES = Choice(label="Offer other times", text="Offer some free times.")
NO_MEETING = Choice(label="This is not about meeting me", text="It does not ask to meet me.")

# Above a forwarded mail, only such words make its meeting the owner's.
PASSES_IT_ON = any_of(r"attend|join|come|make (?:it|this|that)|free|available|work for you")
GREETING = re.compile(r"(?:(?i:hi|hello|hey|dear) )?(?!Hi\b|Hello|Hey)([A-Z]\w+)[,:\n]")
AWAITS_AN_ANSWER = re.compile(rf"\?|\b(?:{TOGETHER}|let me know|please)\b", re.IGNORECASE)
ONE_MORE = any_of(r"another|second|further|follow[ -]up|also|again|separate")
THE_MEETING = rf"(?:(?:our|the|my|this|D's) (?:\w+ )?{MEETING}|it|(?:our |on )?[DH]|(?=[,.!?]|$| (?:as|because)\b))"
CANCELS = any_of(
    rf"(?:cancel(?:l?ing)?|call(?:ing)? off|scrap|skip|(?:can't|cannot|(?:won't be |un)able to) make) ?{THE_MEETING}",
    rf"call (?:\w+ ){{1,2}}off|{MEETING} (?:\w+ ){{0,2}}(?:off|cancell?ed)",
    rf"(?:no|no longer|don't) need (?:to meet|(?:for )?{THE_MEETING})",
)
KEEPS_IT = re.compile(rf"\b(?:if|{NEGATION})\b.{{0,20}}$")
# Only a plain refusal: "don't book Thursday" changes the meeting, and does not decline it.
REFUSES = re.compile(
    r"""^\W*no(?:pe)?(?:,?\ thanks|,?\ thank\ you)?\W*$ | (?:^|[.,;!]\s*) (?:(?:please|politely|just)\ ){0,2}
    (?:decline|say\ no|turn\ \w+\ down|cancel|I\ can['’]?t\ make|(?:I\ )?(?:don['’]?t|do\ not)\ (?:want\ to\ )?
       (?:book|schedule|meet))
    (?:\ (?:it|this|that|them|her|him|anything|politely|(?:the|this|an?)\ (?:meeting|invitation|invite|call))){0,2}
    (?:$|[.,;!]|\ (?:and|because)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def requested_meeting(context: "Context", mail: Mail) -> MeetingRequest | None:
    meetings = meetings_with(context, mail)
    in_thread = [it for it in meetings if it.is_in_thread_of(mail) and it.mail.id != mail.id]
    words = outline_times(mail.own_text, mail.sent_at) if meetings or mail.references else ""
    is_change = (in_thread and not ONE_MORE.search(words)) or (meetings and MOVES.search(words))
    agreed = (in_thread or meetings)[0].event if is_change else None
    request = _read(mail, context, agreed)
    names_another = request and (request.wanted or MOVES.search(words))
    if (meetings or mail.references) and not names_another and (found := _cancellation(mail)):
        return found
    if not request or not agreed:
        return request and _checked(request, mail, context)
    if not MOVES.search(words) and any(it.start <= agreed.start < it.end for it in request.windows):
        return None  # it only confirms the time
    return request.model_copy(update={"wish": "move"})


def _read(mail: Mail, context: "Context", agreed: Event | None) -> MeetingRequest | None:
    zone, note = context.settings.zone, mail.own_text
    text = note if note and not PASSES_IT_ON.search(note.lower()) else mail.new_text
    text = re.split(rf"\n{re.escape(mail.sender_name)}\n(?![^?]*\?)", text[:MAX_CHARACTERS])[0]  # a signature follows
    sent_at = mail.date or mail.received_at.astimezone(zone)
    request = find_meeting_request(mail.subject, text, sent_at, zone, agreed)
    if request and may_be_misdated(sent_at, zone):
        local = find_meeting_request(mail.subject, text, sent_at.astimezone(zone), zone, agreed)
        if local and local.wanted != request.wanted:
            request.wanted = [*local.wanted, *request.wanted]
            request.doubt = "It is dated in UTC, so it is unclear from which day its writer counts."
    return request


def _checked(request: MeetingRequest, mail: Mail, context: "Context") -> MeetingRequest | None:
    """In a mail about something else, a word such as "call" often turns up by chance. The classifier can tell."""
    settings = context.settings
    prediction = load_classifier().read(
        mail, unpack(mail.vector), settings.address_among(mail.to + mail.cc), settings.owner_name
    )
    chance = sum(prediction.kinds[kind] for kind in APPOINTMENTS)
    is_plain = bool(request.windows) and not request.is_implied
    if not is_plain and (chance < UNLIKELY or prediction.kind() == "bug"):  # a fault's times are about the fault
        return None
    greeted, signals = GREETING.match(mail.own_text), prediction.signals
    is_one_of_several = "named" in signals or len(mail.to) + len(mail.cc) > 1  # or the owner's name may not be set yet
    names = " ".join([settings.owner, *(mail.to if len(mail.to) == 1 else ())]).lower()
    if "copied" in signals or (greeted and is_one_of_several and greeted[1].lower() not in names):
        request.doubt = "It may be meant for someone else."
    elif chance < _chance_needed(request, mail.own_text):
        request.doubt = request.doubt or "It is not clear that it asks to meet you."
    elif request.is_implied and request.windows and all(it.end < context.now() for it in request.windows):
        request.doubt = request.doubt or "The time that it names has passed."
    return request


def _chance_needed(request: MeetingRequest, text: str) -> float:
    """The probability that the classifier must give for a meeting.

    It is higher for a vague request, and lower for a short mail, where a chance match is unlikely.
    """
    if request.is_implied:
        return PLAUSIBLE if AWAITS_AN_ANSWER.search(text) else LIKELY
    return 0 if len(text) < SHORT else UNLIKELY if request.windows else PLAUSIBLE


def _cancellation(mail: Mail) -> MeetingRequest | None:
    """The request names the day that is called off, so that the right meeting is found."""
    for sentence in sentences(mail.own_text[:MAX_CHARACTERS]):
        words = outline_times(sentence, mail.sent_at)
        if (found := CANCELS.search(words)) and not KEEPS_IT.search(words, 0, found.start()):
            said = find_times(sentence, mail.sent_at, mail.sent_at.tzinfo or UTC)
            return MeetingRequest(wish="cancel", refused=[*said.wanted, *said.refused], quotes=[sentence[:300]])
    return None


def meeting_step(case: Case) -> Tool | None:
    request = meeting.open_request(case)
    if request and request.doubt and not any(step.feedback for step in case.steps):
        starts = [
            Choice(label=f"{day_in_words(it)}, {it:%H:%M}", text=_as_answer(it)) for it in _candidates(case, request)
        ]
        question = f"{case.mail.sender_name[:80]} may want to meet. {request.doubt} Shall I invite them, and when?"
        return Question(content=question, choices=[*starts, OFFER_TIMES, NO_MEETING])
    if not ScheduleMeeting.is_possible(case):
        return None
    call = ScheduleMeeting.invitation(case, meeting_title(case.mail, meeting.preferred(case, MeetingHabits).title))
    may_be_none = request and request.is_implied and not any(step.tool == Question.name for step in case.steps)
    return call.model_copy(update={"choices": [NO_MEETING] if may_be_none else []})


def _candidates(case: Case, request: MeetingRequest) -> list[datetime]:
    """A free start for each time that the mail may mean, and then other free times."""
    habits, today = meeting.preferred(case, MeetingHabits), [case.now.date()]
    readings = [
        MeetingRequest(
            wanted=[TimeChoice(days=it.days or today, hours=hours)],
            **request.model_dump(include={"zone", "minutes", "meal"}),
        )
        for it in request.wanted[: 2 * CANDIDATES]
        for hours in [[one] for one in it.hours[:CANDIDATES]] or [[]]
    ]
    slots = [case.context.agenda.plan(reading, habits, case.run).slot for reading in readings]
    return list(dict.fromkeys([*filter(None, slots), *meeting.offers(case)]))[:CANDIDATES]


def _as_answer(start: datetime) -> str:
    return f"{day_in_words(start)} {start:%Y at %H:%M}"


def answers_the_proposal(case: Case, text: str) -> bool:
    """Whether the owner's words name a day that the sender proposed, and that Steward was about to turn down."""
    if not (meeting.offers(case) and meeting.availability(case)["named_time"] == "taken"):
        return False
    request, said = meeting.open_request(case), find_times(text, case.now, case.context.settings.zone)
    theirs = {window.start.date() for window in (request.windows if request else ()) if window.exact}
    weekdays = {day.weekday() for choice in said.wanted if len(choice.days) == 1 for day in choice.days}
    return any(day.weekday() in weekdays or re.search(rf"\b{day.day}(?:st|nd|rd|th)\b", text) for day in theirs)


def read_meeting_feedback(case: Case, step: Step) -> tuple[bool, MeetingRequest | None]:
    """Whether the owner declines the meeting, and the request as they have changed it."""
    text, zone, is_invitation = step.feedback, case.context.settings.zone, step.tool == meeting.SCHEDULE_MEETING
    if not (request := meeting.latest_request(case)):
        return False, None
    is_unclear = bool(request.doubt) and not any(it.feedback for it in case.steps)
    is_which_time = is_unclear and step.tool == Question.name
    if (is_which_time or is_invitation) and text == NO_MEETING.text:
        return False, request.model_copy(update={"wish": "none"})
    if is_which_time and text == OFFER_TIMES.text:
        return False, request
    names_a_time = bool(find_times(text, case.now, zone).windows)
    if (is_invitation or is_which_time) and not names_a_time and REFUSES.search(text):
        return True, None
    if is_unclear and step.tool in (Question.name, Notify.name) and not names_a_time and len(text.split()) > BARE_YES:
        return False, request.model_copy(update={"wish": "none"})  # they answered the mail, and not about a meeting
    if not (is_invitation or names_a_time):
        return False, None
    slot = meeting.local_time(case, step.args["start"]) if is_invitation else None
    return False, revise(request, text, case.now, zone, slot, step.args.get("duration_minutes"))
