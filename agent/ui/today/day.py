"""The mail that needs the owner, today's meetings, and a thread in a dialog."""

from html import escape

import streamlit as st

from agent.assistant import Assistant
from agent.mail.urgency import Need
from agent.runtime.today import Today
from agent.scheduling.wording import due_words
from agent.text import counted
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.mail_view import FRAUD_TAG, SHOWN_AT_FIRST, show_warnings, status_of
from agent.ui.widgets.text import plain, short_time
from agent.views.today import TodayView

LATEST = 20  # mails of a thread
SHOWN = 6  # beside any that may be fraud


def show_needs(today: Today) -> None:
    st.subheader("Needs you", anchor=False)
    if today.failed:
        st.warning(today.failures, icon=":material/error:")
    elif not today.needs:
        st.caption("Nothing is waiting for you.")
    shown = today.needs[:SHOWN] + [need for need in today.needs[SHOWN:] if need.mail.warnings][:SHOWN]
    with st.container(gap="xsmall"):
        for need in shown:
            _show_need(need, today)
    if rest := len(today.needs) - len(shown):
        st.page_link("pages/approvals.py", label=f"{rest:,} more in Approvals", icon=":material/arrow_forward:")


def show_meetings(view: TodayView, today: Today) -> None:
    st.subheader("Meetings", anchor=False)
    if today.calendar_error:
        st.error(plain(today.calendar_error), icon=":material/event_busy:")
    elif not today.meetings:
        st.caption("No meetings today.")
    for number, (event, mail_id) in enumerate(today.meetings):
        thread = view.thread(mail_id)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.html(
                f'<div class="item"><b>{view.hours(event)}</b> &ensp;{escape(event.title or "Busy")}'
                f'<div class="quiet">{escape(event.location)}</div></div>'
            )
            if thread and st.button(f"Thread, {counted(len(thread), 'mail')}", f"meeting-{number}", type="tertiary"):
                open_thread(view.assistant, mail_id)


def _show_need(need: Need, today: Today) -> None:
    mail, when = need.mail, due_words(need.deadline, today.day) if need.deadline else ""
    tags = FRAUD_TAG * bool(mail.warnings) + '<span class="tag alarm">Urgent</span>' * need.is_urgent
    asks = mail.reading.asks if mail.reading else []
    about = mail.warnings[0] if mail.warnings else asks[0].quote if asks else mail.reason
    with st.container(key=f"row-{mail.id}"):
        st.html(
            f'<div class="row {mail.classification}">'
            f'<div><span class="grow"><b>{escape(mail.sender_name)}</b> &ensp;{escape(mail.subject)}</span>'
            f'<span class="quiet">{when}</span></div><div><span class="grow quiet">{escape(about)}</span>'
            f'{tags}<span class="tag">{escape(status_of(mail))}</span></div></div>'
        )
        if st.button(f"Open {plain(mail.subject[:80])}", f"open-{mail.id}"):
            open_in_approvals(mail.id)


def open_in_approvals(mail_id: str) -> None:
    st.session_state["view"] = "waiting"
    st.switch_page("pages/approvals.py", query_params={"mail": mail_id})


@st.dialog("Thread", width="medium")
def open_thread(assistant: Assistant, mail_id: str) -> None:
    now = TodayView(assistant).now
    with errors_shown():
        thread = assistant.thread(mail_id)
        if len(thread) > LATEST:
            st.caption(f"The latest {LATEST} of {len(thread):,} mails.")
        for mail in thread[-LATEST:]:
            with st.container(border=True):
                st.html(
                    f'<div class="item"><b>{escape(mail.author)}</b>'
                    f'<div class="quiet">{escape(mail.subject)} · {short_time(mail.sent_at, now)}</div></div>'
                )
                show_warnings(mail)
                st.text(mail.latest_text[:SHOWN_AT_FIRST] or "(no text)")
