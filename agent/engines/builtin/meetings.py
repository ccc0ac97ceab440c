"""Whether a mail asks to meet. Rules read its times, and the classifier checks a request that is only implied."""

import re
from datetime import datetime

from agent.engines.builtin.replies.composer import meeting_title
from agent.engines.builtin.times.requests import find_meeting_request, find_times, revise
from agent.engines.builtin.triage.classifier import load_classifier
from agent.mail import meeting
from agent.mail.case import Case, Step
from agent.mail.message import Mail
from agent.mail.tools.schedule_meeting import ScheduleMeeting
from agent.mail.tools.tool import Tool
from agent.memory.rules import MeetingHabits
from agent.models.embedder import unpack
from agent.scheduling.requests import MeetingRequest
from agent.settings import Settings

APPOINTMENTS = ("meeting", "health")  # the kinds of mail that propose times
HARDLY = 0.025
# Above a forwarded mail, only such words make its meeting the owner's.
PASSES_IT_ON = re.compile(r"\b(?:attend|join|come|make (?:it|this|that)|free|available|work for you)\b", re.I)
# Only a plain refusal: "don't book Thursday" changes the meeting, and does not decline it.
NO_MEETING = re.compile(
    r"""(?:^|[.,;!]\s*) (?:(?:please|politely|just)\ ){0,2}
    (?:decline|say\ no|turn\ \w+\ down|cancel|I\ can['’]?t\ make|(?:I\ )?(?:don['’]?t|do\ not)\ (?:want\ to\ )?
       (?:book|schedule|meet))
    (?:\ (?:it|this|them|her|him|anything|politely|(?:the|this|a)\ (?:meeting|invitation|call))){0,2}
    (?:$|[.,;!]|\ (?:and|because)\b)""",
    re.IGNORECASE | re.VERBOSE,
)


def requested_meeting(mail: Mail, sent_at: datetime, settings: Settings) -> MeetingRequest | None:
    """In a long mail about something else, a day often stands near a word such as "call" by chance."""
    note = mail.own_text
    text = note if note and not PASSES_IT_ON.search(note) else mail.new_text
    request = find_meeting_request(mail.subject, text, sent_at, settings.zone, mail.text)
    if request and request.is_implied and mail.vector:
        reading = load_classifier().read(mail, unpack(mail.vector), settings.owner_address, settings.owner_name)
        # The times in a fault report are about the fault.
        if sum(reading.kinds[kind] for kind in APPOINTMENTS) < HARDLY or reading.kind() == "bug":
            return None
    return request


def meeting_step(case: Case) -> Tool | None:
    if not ScheduleMeeting.is_possible(case):
        return None
    return ScheduleMeeting.invitation(case, meeting_title(case.mail, meeting.preferred(case, MeetingHabits).title))


def read_meeting_feedback(case: Case, step: Step) -> tuple[bool, MeetingRequest | None]:
    """Whether the owner declines the meeting, and the request as they have changed it."""
    text, zone, is_invitation = step.feedback, case.context.settings.zone, step.tool == meeting.SCHEDULE_MEETING
    names_a_time = bool(find_times(text, case.now, zone).windows)
    if is_invitation and not names_a_time and NO_MEETING.search(text):
        return True, None
    if not (request := meeting.latest_request(case)) or not (is_invitation or names_a_time):
        return False, None
    slot = meeting.local_time(case, step.args["start"]) if is_invitation else None
    return False, revise(request, text, case.now, zone, slot, step.args.get("duration_minutes"))
