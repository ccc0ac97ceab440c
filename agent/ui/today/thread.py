"""A thread in a dialog, so that the owner can look something up without leaving Today."""

from html import escape

import streamlit as st

from agent.assistant import Assistant
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.mail_view import SHOWN_AT_FIRST, show_warnings
from agent.ui.widgets.text import short_time

LATEST = 20


@st.dialog("Thread", width="medium")
def open_thread(assistant: Assistant, mail_id: str) -> None:
    now = assistant.context.now().astimezone(assistant.context.settings.zone)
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
