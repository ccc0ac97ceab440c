"""Where a mail's meeting stands: what was asked for, what is free, and what is booked."""

from datetime import datetime
from typing import Any

from agent.mail.case import Case
from agent.mail.learning.reply_kinds import kind_of_reply
from agent.memory.rules import Group
from agent.scheduling.agenda import Event
from agent.scheduling.requests import MeetingRequest

CHECK_CALENDAR, SCHEDULE_MEETING = "check_calendar_availability", "schedule_meeting"


def latest_request(case: Case) -> MeetingRequest | None:
    """What the sender asked for, as changed since by the owner or the engine, even if it has been declined."""
    request = case.mail.reading.meeting if case.mail.reading else None
    for step in case.steps:
        if step.tool == CHECK_CALENDAR and step.args.get("request"):
            request = MeetingRequest.model_validate(step.args["request"])
        request = step.understood.meeting or request
    return request


def is_declined(case: Case) -> bool:
    """The owner's latest word holds, so naming a time takes a refusal back."""
    said = [it for step in case.steps if (it := step.understood).declines_meeting or it.meeting]
    return bool(said) and said[-1].declines_meeting


def open_request(case: Case) -> MeetingRequest | None:
    return None if case.mail.kind == "invitation" or is_declined(case) else latest_request(case)


def availability(case: Case) -> dict[str, Any]:
    """The latest look at the calendar: a `slot` to book, or else `offers`, and the length in `minutes`."""
    step = case.done(CHECK_CALENDAR)
    return step.result if step and not is_declined(case) else {}


def offers(case: Case) -> list[datetime]:
    times = [] if case.done(SCHEDULE_MEETING) else availability(case).get("offers", [])
    return [local_time(case, time) for time in times]


def booked(case: Case) -> Event | None:
    if not (step := case.done(SCHEDULE_MEETING)):
        return None
    args = step.args
    return Event.lasting(
        local_time(case, args["start"]), args["duration_minutes"], title=args["subject"], location=args["location"]
    )


def invitation_is_stuck(case: Case) -> bool:
    """Whether the approved invitation was refused by the mail server, or may not have gone."""
    return bool((step := case.done(SCHEDULE_MEETING)) and case.context.outbox.is_stuck(step.id))


def local_time(case: Case, moment: str) -> datetime:
    return datetime.fromisoformat(moment).astimezone(case.context.settings.zone)


def preferred(case: Case, group: type[Group]) -> Group:
    """The rules in force for this sender. Feedback on this mail holds at once, whether or not it is learned yet."""
    just_said = [rule for step in case.steps for rule in step.understood.rules]
    reply = None if is_declined(case) else kind_of_reply(case.mail, bool(case.done(SCHEDULE_MEETING)))
    return case.context.preferences.typed(group, case.mail.sender, just_said, reply)
