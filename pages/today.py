"""Today: what needs the owner, their meetings and their follow-ups. A second view lists senders of bulk mail."""

import streamlit as st

from agent.runtime.today import gather
from agent.ui.shell.session import current_assistant
from agent.ui.today.day import show_meetings, show_needs
from agent.ui.today.follow_ups import read_sent_mail, show_follow_ups
from agent.ui.today.senders import show_senders
from agent.ui.widgets.switch import switch
from agent.ui.widgets.text import plain

assistant = current_assistant()

if switch("today_view", {"day": "Your day", "senders": "Senders"}) == "senders":
    show_senders(assistant)
else:
    with st.container(key="progress"):
        read_sent_mail(assistant)
    today = gather(assistant.context)
    left, right = st.columns(2, gap="large")
    with left:
        show_needs(today)
        show_meetings(assistant, today)
    with right:
        show_follow_ups(assistant, today)
    st.caption(f":material/visibility_off: {plain(today.ignored)}")
