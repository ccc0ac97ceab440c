"""One day of the calendar, with a proposed meeting drawn in, and the meetings that the owner can change."""

from datetime import date, datetime, time, timedelta
from html import escape

import streamlit as st

from agent.mail.threads import has_draft
from agent.meetings import bookings
from agent.scheduling.agenda import Event
from agent.scheduling.wording import day_in_words
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain
from agent.views.calendar import CalendarView

HOUR = 38  # pixels


def browse_days(view: CalendarView) -> None:
    """Any day, starting with that of the next meeting."""
    starts = [meeting.event.start for meeting in view.coming_meetings()]
    first = min(starts, default=view.now).astimezone(view.settings.zone).date()
    day = st.date_input("Day to show", first, width=150)
    _draw(view, day, [], "")
    _offer_changes(view, day)


def show_day(view: CalendarView, proposed: Event, ignoring: str) -> None:
    day = proposed.start.astimezone(view.settings.zone).date()
    _draw(view, day, [proposed], ignoring)
    _offer_changes(view, day, but=proposed.uid)


def _draw(view: CalendarView, day: date, proposed: list[Event], ignoring: str) -> None:
    settings = view.settings
    midnight = datetime.combine(day, time(), settings.zone)

    def hours(moment: datetime) -> float:
        return min(max((moment.astimezone(settings.zone) - midnight) / timedelta(hours=1), 0), 24)

    first = min([settings.day_start.hour, *(int(hours(it.start)) for it in proposed)])
    last = max([settings.day_end.hour, *(min(int(hours(it.end)) + 1, 24) for it in proposed)])

    def block(event: Event, kind: str) -> str:
        top, bottom = max(hours(event.start), first), min(hours(event.end), last)
        place = f"top:{(top - first) * HOUR:.0f}px;height:{max((bottom - top) * HOUR - 1, 17):.0f}px"
        return (
            f'<div class="event {kind}" style="{place}">{escape(event.title or "Busy")}</div>' if bottom > top else ""
        )

    with errors_shown():
        events = view.events(midnight, midnight + timedelta(days=1), ignoring)
        events = [event for event in events if not any(it.uid and it.uid == event.uid for it in proposed)]
        clash = any(event.overlaps(it.start, it.end) for event in events for it in proposed)
        lines = [
            f'<div class="hour" style="top:{(hour - first) * HOUR}px"><span>{hour:02}:00</span></div>'
            for hour in range(first, last + 1)
        ]
        blocks = [block(it, it.state) for it in events] + [block(it, "proposed" + " clash" * clash) for it in proposed]
        st.html(
            f"<b>{day_in_words(day)}</b>"
            f'<div class="day" style="height:{(last - first) * HOUR}px">{"".join(lines + blocks)}</div>'
        )


def _offer_changes(view: CalendarView, day: date, but: str = "") -> None:
    for meeting in view.coming_meetings():
        start, key = meeting.event.start.astimezone(view.settings.zone), meeting.booking.id
        if start.date() == day and meeting.event.uid != but:
            with st.popover(f"Change {start:%H:%M} {plain(meeting.event.title[:30])}", icon=":material/edit_calendar:"):
                _change(view, meeting, start, f"{key}-{meeting.booking.sequence}")


def _change(view: CalendarView, meeting: bookings.Meeting, start: datetime, key: str) -> None:
    st.caption(f"A move or a cancellation is sent at once to {plain(', '.join(meeting.guests))}.")
    if has_draft(meeting.mail):
        st.warning("A reply about this meeting is still waiting. Change it too.", icon=":material/warning:")
    with st.form(f"move-{key}", border=False), errors_shown():
        with st.container(horizontal=True):
            day, clock = st.date_input("New day", start.date()), st.time_input("New time", start.time())
        if st.form_submit_button("Move the meeting"):
            view.move(meeting, datetime.combine(day, clock, start.tzinfo))
            st.rerun()
    with st.form(f"cancel-{key}", border=False, enter_to_submit=False), errors_shown():
        comment = st.text_input("Reason for cancelling", max_chars=5000, placeholder="Optional")
        if st.form_submit_button("Cancel the meeting"):
            view.cancel(meeting, comment)
            st.rerun()
