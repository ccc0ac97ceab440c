"""The part of Settings that says how much mail is kept, and deletes some."""

from datetime import date
from functools import partial

import streamlit as st

from agent.mail.archive.history import history_table
from agent.mail.archive.selection import mail_before, mail_of
from agent.ui.settings.forms import saved
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.delete_dialog import ask, show_deleting
from agent.visitors import Visitor


def stored_mail_form(visitor: Visitor) -> None:
    context = visitor.assistant.context
    with st.container(border=True):
        st.subheader("Stored mail", anchor=False)
        received, sent, imported = len(context.mails), len(context.outbox.table), len(history_table(context.storage))
        st.caption(
            f"{received:,} received, {sent:,} sent and {imported:,} imported. Deleting never touches the server."
        )
        with st.form("delete-sender", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            sender = st.text_input("Delete all mail from", placeholder="An address")
            if st.form_submit_button("Review", key="review-sender"):
                ask(f"All mail from {sender}", partial(mail_of, context, sender))
        with st.form("delete-before", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            today = context.now().astimezone(context.settings.zone).date()
            day = st.date_input("Delete all mail before", date(today.year - 1, 1, 1), date(1970, 1, 1), today)
            if st.form_submit_button("Review", key="review-before"):
                ask(f"All mail before {day.day} {day:%B %Y}", partial(mail_before, context, day))
        show_deleting(visitor.assistant)
        if context.settings.workspace:
            with st.form("traces", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
                label = "Days to keep the Workshop's traces of finished mail"
                days = st.number_input(label, 1, 36500, context.settings.keep_traces_days)
                if st.form_submit_button("Save", key="save-traces"):
                    with errors_shown():
                        visitor.change(keep_traces_days=days)
                        saved()
