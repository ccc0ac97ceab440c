"""The editors for an invitation, and for the answer to one."""

from datetime import datetime, timedelta
from typing import Any
from urllib.parse import quote

import streamlit as st

from agent.context import Context
from agent.mail.message import Approval, Mail
from agent.mail.tools.schedule_meeting import venue_line
from agent.mail.writing.checks import not_on_thread
from agent.scheduling.agenda import Event
from agent.ui.approvals.day_view import show_day
from agent.ui.approvals.fields import kept
from agent.ui.widgets.text import plain


def invitation(context: Context, mail: Mail, approval: Approval) -> dict[str, Any]:
    args, zone = approval.args, context.settings.zone
    proposed = datetime.fromisoformat(args["start"]).astimezone(zone)
    fields, calendar = st.columns([3, 2], gap="medium")
    with fields:
        subject = st.text_input("Title", args["subject"], **kept(approval, "subject"))
        attendees = st.text_input("Invite", ", ".join(args["attendees"]), **kept(approval, "attendees"))
        with st.container(horizontal=True):
            day = st.date_input("Day", proposed.date(), width=115, **kept(approval, "day"))
            clock = st.time_input("Time", proposed.time(), width=90, **kept(approval, "time"))
            minutes = st.number_input(
                "Minutes", 5, 1440, args["duration_minutes"], 5, width=125, **kept(approval, "minutes")
            )
        venues = {venue_line(venue): venue for venue in approval.details.get("venues", [])}
        if venues:
            place = st.selectbox("Place", venues, accept_new_options=True, **kept(approval, "location"))
            st.caption(_about_venues(venues, place))
        else:
            place = st.text_input("Place", args["location"], **kept(approval, "location"))
    start = datetime.combine(day or proposed.date(), clock or proposed.time(), zone)
    with calendar:
        show_day(context, Event(start=start, end=start + timedelta(minutes=minutes), title=subject or ""), mail.run)
    if strangers := not_on_thread(attendees or "", mail):
        st.warning(f"Not on this thread: {plain(', '.join(strangers))}", icon=":material/warning:")
    return {
        "attendees": attendees,
        "subject": subject,
        "start": start.isoformat(),
        "duration_minutes": minutes,
        "location": place,
    }


def invitation_answer(context: Context, mail: Mail, approval: Approval) -> dict[str, Any]:
    event = Event.model_validate(approval.details["event"])
    conflicts = [other.title for other in context.agenda.conflicts(event.start, event.end) if other.uid != event.uid]
    fields, calendar = st.columns([3, 2], gap="medium")
    with fields:
        start = event.start.astimezone(context.settings.zone)
        st.text(
            f"{event.title}\n{start:%A %d %B, %H:%M} to {event.end.astimezone(start.tzinfo):%H:%M}\n{event.location}"
        )
        if conflicts:
            st.warning(f"Conflicts with {plain(', '.join(conflicts))}.", icon=":material/event_busy:")
        else:
            st.success("You are free then.", icon=":material/event_available:")
        if approval.details["repeats"]:
            st.caption("It repeats. Your answer is for the whole series; only the first meeting was checked.")
        answers = ["accept", "decline"]
        chosen = answers.index(approval.args["answer"])
        answer = st.radio("Your answer", answers, chosen, str.title, horizontal=True, **kept(approval, "answer"))
        comment = st.text_input("Comment", **kept(approval, "comment"))
        st.caption(f"Goes to {plain(approval.args['to'])}")
    with calendar:
        show_day(context, event, mail.run)
    return {"answer": answer, "comment": comment}


def _about_venues(venues: dict[str, dict[str, Any]], chosen: str | None) -> str:
    others = [plain(venue["name"]) for line, venue in venues.items() if line != chosen]
    credits = {
        f"[{plain(credit['source'])}]({quote(credit['url'], safe=':/%?=&')}) {plain(credit['licence'])}".strip()
        if credit["url"]
        else plain(credit["source"])
        for venue in venues.values()
        for credit in venue["credits"]
    }
    alternatives = f"Also in the list: {', '.join(others)}. " if others else ""
    return f"{alternatives}Source: {', '.join(sorted(credits))}."
