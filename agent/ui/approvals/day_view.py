"""One day of the calendar, with a proposed meeting drawn in."""

from datetime import datetime, time, timedelta
from html import escape

import streamlit as st

from agent.context import Context
from agent.scheduling.agenda import Event
from agent.ui.shell.session import errors_shown

HOUR = 38  # pixels


def show_day(context: Context, proposed: Event, ignoring: str) -> None:
    settings = context.settings
    midnight = datetime.combine(proposed.start.astimezone(settings.zone).date(), time(), settings.zone)

    def hours(moment: datetime) -> float:
        return min(max((moment.astimezone(settings.zone) - midnight) / timedelta(hours=1), 0), 24)

    first = min(settings.day_start.hour, int(hours(proposed.start)))
    last = max(settings.day_end.hour, min(int(hours(proposed.end)) + 1, 24))

    def block(event: Event, kind: str) -> str:
        top, bottom = max(hours(event.start), first), min(hours(event.end), last)
        place = f"top:{(top - first) * HOUR:.0f}px;height:{max((bottom - top) * HOUR - 1, 17):.0f}px"
        return (
            f'<div class="event {kind}" style="{place}">{escape(event.title or "Busy")}</div>' if bottom > top else ""
        )

    with errors_shown():
        events = context.agenda.events(midnight, midnight + timedelta(days=1), ignoring)
        events = [event for event in events if not proposed.uid or event.uid != proposed.uid]
        clash = any(event.overlaps(proposed.start, proposed.end) for event in events)
        lines = [
            f'<div class="hour" style="top:{(hour - first) * HOUR}px"><span>{hour:02}:00</span></div>'
            for hour in range(first, last + 1)
        ]
        blocks = [*(block(event, event.state) for event in events), block(proposed, "proposed" + " clash" * clash)]
        st.html(
            f"<b>{midnight:%A} {midnight.day} {midnight:%B}</b>"
            f'<div class="day" style="height:{(last - first) * HOUR}px">{"".join(lines + blocks)}</div>'
        )
