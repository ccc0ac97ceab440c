"""Chat's tools for the calendar: free time, finding a meeting, and drafting an invitation."""

from datetime import datetime, timedelta
from typing import Any

from agent.chat.tools.errands import in_words, ready, request_words, unfinished, with_people
from agent.chat.tools.lists import page_of
from agent.chat.turn import Call, ChatTool, ToolResult, Turn
from agent.mail.context import MailContext
from agent.mail.errands import start_errand
from agent.mail.message import Email
from agent.meetings.steps import no_slot
from agent.meetings.tools.check_calendar import CheckCalendar
from agent.memory.rules import MeetingHabits
from agent.memory.words import stems
from agent.scheduling.agenda import Booking, Event
from agent.scheduling.requests import Hours, MeetingRequest, Window
from agent.scheduling.slots import USUAL_MINUTES
from agent.scheduling.wording import day_in_words

MAX_WINDOWS = 7
DAYS_AHEAD, MEETINGS_SHOWN = 90, 3


def get_free_time(turn: Turn, call: Call) -> ToolResult:
    """The calendar: meetings and free time on the days and at the hours given. With no day, the next meeting."""
    context, zone = turn.context, turn.context.settings.zone
    windows = [window for choice in call.times for window in choice.windows(zone)]
    length = timedelta(minutes=call.minutes or USUAL_MINUTES)
    lines = [(_moment if it.exact else _stretch)(context, it, length) for it in windows[:MAX_WINDOWS]]
    lines = lines or [_next_meeting(context, context.now().astimezone(zone))]
    more = ["Ask again for the days after that."] if len(windows) > MAX_WINDOWS else []
    is_connected = context.settings.has_calendar
    caveat = [] if is_connected else ["Your own calendar is not connected yet. You can add it in Settings."]
    return ToolResult(text="\n".join([*lines, *more, *caveat]))


def find_meetings(turn: Turn, call: Call) -> ToolResult:
    """The coming meetings with a person or on a subject. `query` is only the name or the subject."""
    context, words = turn.context, set(stems(call.query))
    now = context.now().astimezone(context.settings.zone)
    own = {(it.event.start, it.event.title): it.id for it in context.storage.table("bookings", Booking).all()}
    found: list[tuple[Event, str]] = []
    near: list[tuple[Event, str]] = []
    for event in context.agenda.events(now, now + timedelta(DAYS_AHEAD)):
        mail = next(iter(context.mails.where(run=own.get((event.start, event.title), []))), None)
        people = [mail.author, *mail.to, *mail.cc, mail.subject] if mail else []
        shared = words & set(stems(" ".join([event.title, event.location, *people])))
        if shared or not words:
            is_named = shared == words or set() < set(stems(event.title)) <= words
            (found if is_named else near).append((event, mail.id if mail and not mail.is_errand else ""))
    none = f"I found no meeting for “{call.query}” in the next {DAYS_AHEAD} days."
    if not (found or near):
        return ToolResult(text=none, is_empty=True)

    def line(pair: tuple[Event, str]) -> str:
        event = pair[0]
        return f"{day_in_words(event.start)}: {_events([event])}" + f", at {event.location[:80]}" * bool(event.location)

    heading = "In your calendar:" if found else f"{none} This is the closest in your calendar:"
    result = page_of(call, heading, found or near, MEETINGS_SHOWN, line, lambda pair: pair[1])
    return result.model_copy(update={"is_empty": not found})


def _next_meeting(context: MailContext, now: datetime) -> str:
    coming = [it for it in context.agenda.events(now, now + timedelta(30)) if it.start >= now and it.state != "held"]
    if not coming:
        return "Nothing in the next 30 days."
    return f"Next, on {day_in_words(coming[0].start)}: {_events(coming[:1])}."


def _moment(context: MailContext, window: Window, length: timedelta) -> str:
    start, end = window.start, max(window.end, window.start + length)
    when = f"{day_in_words(start)}, {_hours(start, end)}"
    if end <= context.now():
        return f"{when} has passed."
    if events := context.agenda.conflicts(start, end):
        return f"You are busy on {when}: {_events(events)}."
    outside = "" if context.agenda.free(start, end) else " That is outside your working hours."
    return f"You are free on {when}.{outside}"


def _stretch(context: MailContext, window: Window, length: timedelta) -> str:
    events = context.agenda.conflicts(window.start, window.end)
    gaps = [(start, end) for start, end in context.agenda.free(window.start, window.end) if end - start >= length]
    if gaps:
        free = f"free {', '.join(_hours(*gap) for gap in gaps)}"
    elif window.end <= context.now():
        free = "that has passed"
    else:
        free = "no free working hours" if events else "nothing is booked, but it is outside your working hours"
    return f"{day_in_words(window.start)}: {free}." + (f" Busy: {_events(events)}." if events else "")


def _events(events: list[Event]) -> str:
    def describe(event: Event) -> str:
        hours = "all day" if event.end - event.start >= timedelta(hours=23) else _hours(event.start, event.end)
        return f"{event.title[:60] or 'busy'} ({hours}{', held for an invitation' if event.state == 'held' else ''})"

    return "; ".join(map(describe, events[:12])) + (f" and {len(events) - 12} more" if len(events) > 12 else "")


def _hours(start: datetime, end: datetime) -> str:
    return f"{start:%H:%M}–{end:%H:%M}"


def schedule_meeting(turn: Turn, call: Call) -> ToolResult:
    """Draft an invitation. Give `people`, the day and any time. `query` is a title."""

    def invite(people: list[str]) -> ToolResult:
        context, request, guest = turn.context, _request(turn, call), Email(author=people[0])
        plan = context.agenda.plan(request, context.preferences.typed(MeetingHabits, guest.sender))
        if not plan.slot:
            return unfinished(turn, call, no_slot(request, plan.offers, context.settings.zone))
        names = [it.partition(" ")[0] for it in (guest.sender_name, context.settings.owner_name)]
        title = call.query or f"{call.meal.capitalize() or 'Meeting'}: {' and '.join(names)}"
        errand = start_errand(context, request_words(turn, call), CheckCalendar(), people, request, title)
        start = plan.slot.astimezone(context.settings.zone)
        when = f"{day_in_words(start)} at {start:%H:%M}"
        return ready(errand, f"An invitation to {in_words(people)}, for {plan.minutes} minutes on {when},")

    return with_people(turn, call, invite)


def _request(turn: Turn, call: Call) -> MeetingRequest:
    """The meeting that the call asks for. A day, time or length that the owner named overrides their habits."""
    named = {
        "day": any(len(choice.days) == 1 for choice in call.times),
        "time": any(hours.exact for choice in call.times for hours in choice.hours),
        "length": call.minutes,
    }
    chose: Any = [name for name, is_named in named.items() if is_named]
    wanted = [it.model_copy(update={"hours": [h for h in it.hours if h != Hours()]}) for it in call.times]
    zone = turn.context.settings.timezone
    return MeetingRequest(wanted=wanted, minutes=call.minutes, meal=call.meal, zone=zone, owner_chose=chose)


TOOLS = (
    ChatTool(get_free_time, "Checking your calendar"),
    ChatTool(find_meetings, "Checking your calendar"),
    ChatTool(schedule_meeting, "Drafting an invitation", acts=True),
)
