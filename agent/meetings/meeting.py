"""Where a mail's meeting stands: what was asked for, what is free, and what is booked."""

from datetime import datetime
from typing import Any

from agent.mail.case import Case, is_declined
from agent.meetings.bookings import Meeting, meetings_with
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


def open_request(case: Case) -> MeetingRequest | None:
    """The request for which a time is to be found, if there is one."""
    return None if case.mail.kind == "invitation" or _is_closed(case) else latest_request(case)


def _is_closed(case: Case) -> bool:
    request = latest_request(case)
    return is_declined(case) or bool(request and request.wish in ("cancel", "none"))


def meeting_to_change(case: Case) -> Meeting | None:
    """The booked meeting that this mail moves or cancels, or that it led to before it was started over."""
    request, meetings = latest_request(case), meetings_with(case.context, case.mail)
    if own := [it for it in meetings if it.mail.id == case.mail.id]:
        return own[0]
    if not request or request.wish not in ("move", "cancel"):
        return None
    old_days, zone = {day for choice in request.refused for day in choice.days}, case.context.settings.zone
    on_old_day = [it for it in meetings if it.event.start.astimezone(zone).date() in old_days]
    in_thread = [it for it in meetings if it.is_in_thread_of(case.mail)]
    found = [it for it in in_thread if it in on_old_day] or in_thread or (on_old_day if old_days else meetings)
    return found[0] if len(found) == 1 else None


def meeting_in_thread(case: Case) -> Meeting | None:
    """The booked meeting that an earlier mail of this thread led to, or that this mail asks to change."""
    others = [it for it in meetings_with(case.context, case.mail) if it.mail.id != case.mail.id]
    asked = meeting_to_change(case)
    return asked if asked in others else next((it for it in others if it.is_in_thread_of(case.mail)), None)


def availability(case: Case) -> dict[str, Any]:
    """The result of the latest calendar check: a `slot` to book or some `offers`, and the length in `minutes`."""
    step = case.done(CHECK_CALENDAR)
    return step.result if step and not _is_closed(case) else {}


def offers(case: Case) -> list[datetime]:
    times = [] if case.done(SCHEDULE_MEETING) else availability(case).get("offers", [])
    return [local_time(case, time) for time in times]


def picked_offers(case: Case) -> list[datetime]:
    """The times on offer, if the owner picked them."""
    request = latest_request(case)
    return offers(case) if request and request.picked else []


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
