"""The tool that reads the calendar. Days and times are worked out in code, never by a model."""

import re
from datetime import datetime, timedelta

from agent.chat.turn import Call, ChatContext, Finding, Turn
from agent.engines.builtin.times.requests import find_times
from agent.scheduling.agenda import Event
from agent.scheduling.requests import Choice, Window

MAX_WINDOWS = 7
USUAL_MINUTES = 30
ASKS_IF_BUSY = re.compile(r"\b(?:busy|booked|unavailable)\b", re.IGNORECASE)  # in a mail, these rule a day out


def get_free_time(turn: Turn, call: Call) -> Finding:
    """Meetings and free time. `query` is the day or time in the owner's words, such as "Friday at 3pm"."""
    context, zone = turn.context, turn.context.settings.zone
    now = context.now().astimezone(zone)
    if re.search(r"\bnext meeting\b", call.query or turn.text, re.IGNORECASE):
        return Finding(text=_next_meeting(context, now))
    request = find_times(ASKS_IF_BUSY.sub("free", call.query or turn.text), now, zone)
    if request.doubt:
        return Finding(text=f"I'm not sure which time you mean. {request.doubt}")
    windows, heading = request.windows, []
    if not windows:
        heading = ["I found no day in that, so here are today and tomorrow."]
        days = [now.date(), now.date() + timedelta(1)]
        windows = Choice(days=days, hours=[hours for choice in request.wanted for hours in choice.hours]).windows(zone)
    length = timedelta(minutes=request.minutes or USUAL_MINUTES)
    lines = [(_moment if it.exact else _stretch)(context, it, length) for it in windows[:MAX_WINDOWS]]
    more = ["Ask again for the days after that."] if len(windows) > MAX_WINDOWS else []
    is_connected = context.settings.calendar or context.settings.caldav_url
    caveat = [] if is_connected else ["Your own calendar is not connected yet. You can add it in Settings."]
    return Finding(text="\n".join([*heading, *lines, *more, *caveat]))


def _next_meeting(context: ChatContext, now: datetime) -> str:
    coming = [it for it in context.agenda.events(now, now + timedelta(30)) if it.start >= now and it.state != "held"]
    return f"Next, on {_day(coming[0].start)}: {_events(coming[:1])}." if coming else "Nothing in the next 30 days."


def _moment(context: ChatContext, window: Window, length: timedelta) -> str:
    start, end = window.start, max(window.end, window.start + length)
    when = f"{_day(start)}, {_hours(start, end)}"
    if end <= context.now():
        return f"{when} has passed."
    if events := context.agenda.conflicts(start, end):
        return f"No, {when} is taken: {_events(events)}."
    outside = "" if context.agenda.free(start, end) else " That is outside your working hours."
    return f"Yes, you are free on {when}.{outside}"


def _stretch(context: ChatContext, window: Window, length: timedelta) -> str:
    events = context.agenda.conflicts(window.start, window.end)
    gaps = [(start, end) for start, end in context.agenda.free(window.start, window.end) if end - start >= length]
    if gaps:
        free = f"free {', '.join(_hours(*gap) for gap in gaps)}"
    elif window.end <= context.now():
        free = "that has passed"
    else:
        free = "no free working hours" if events else "nothing is booked, but it is outside your working hours"
    return f"{_day(window.start)}: {free}." + (f" Busy: {_events(events)}." if events else "")


def _events(events: list[Event]) -> str:
    def describe(event: Event) -> str:
        hours = "all day" if event.end - event.start >= timedelta(hours=23) else _hours(event.start, event.end)
        return f"{event.title[:60] or 'busy'} ({hours}{', held for an invitation' if event.state == 'held' else ''})"

    return "; ".join(map(describe, events[:12])) + (f" and {len(events) - 12} more" if len(events) > 12 else "")


def _day(moment: datetime) -> str:
    return f"{moment:%A} {moment.day} {moment:%B}"


def _hours(start: datetime, end: datetime) -> str:
    return f"{start:%H:%M}–{end:%H:%M}"
