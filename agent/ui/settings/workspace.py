"""The workspace on the Settings page, and the mail that it keeps."""

from datetime import date
from functools import partial

import streamlit as st

from agent.runtime.connections import last_workspace
from agent.ui.settings.forms import saved
from agent.ui.shell.session import errors_shown, require_key
from agent.ui.widgets.delete_dialog import ask, show_deleting
from agent.ui.widgets.text import plain
from agent.ui.widgets.unsaved import ask_before_dropping
from agent.views.mail import MailView
from agent.views.settings import SettingsView
from agent.visitors import Visitor


def workspace_form(visitor: Visitor) -> None:
    workspace = visitor.assistant.settings.workspace
    with st.container(border=True):
        st.subheader("Workspace", anchor=False)
        if workspace:
            st.markdown(f"Everything is kept in {'PostgreSQL' if '://' in workspace else plain(workspace)}.")
            if not (visitor.given.workspace or last_workspace()):
                st.caption("Set `STEWARD_WORKSPACE` to it in `.env`, and it opens at each start.")
        else:
            st.caption(
                "Mail, approvals, memory and connections are lost when Steward stops, or when you open a workspace. "
                "Save them as a new workspace to keep them."
            )
        target = st.text_input("A folder, or a postgresql:// URL", "" if workspace else "~/steward").strip()
        with st.container(horizontal=True):
            save, open_it = not workspace and st.button("Save as a workspace"), st.button("Open an existing one")
        with errors_shown():
            if open_it:
                require_key()
            if open_it and visitor.has_unsaved_work:
                ask_before_dropping("Drop them and open it", partial(visitor.open_workspace, target))
            elif save or open_it:
                with st.spinner("Saving…" if save else "Opening…"):
                    (visitor.save_as_workspace if save else visitor.open_workspace)(target)
                saved()


def stored_mail_form(visitor: Visitor) -> None:
    view, mail = SettingsView(visitor.assistant), MailView(visitor.assistant)
    with st.container(border=True):
        st.subheader("Stored mail", anchor=False)
        received, sent, imported = view.mail_counts()
        st.caption(
            f"{received:,} received, {sent:,} sent and {imported:,} imported. Deleting never touches the server."
        )
        with st.form("delete-sender", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            sender = st.text_input("Delete all mail from", placeholder="An address")
            if st.form_submit_button("Review", key="review-sender"):
                ask(f"All mail from {sender}", partial(mail.select_from, sender))
        with st.form("delete-before", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
            today = view.now.date()
            day = st.date_input("Delete all mail before", date(today.year - 1, 1, 1), date(1970, 1, 1), today)
            if st.form_submit_button("Review", key="review-before"):
                ask(f"All mail before {day.day} {day:%B %Y}", partial(mail.select_before, day))
        show_deleting(visitor.assistant)
        if view.settings.workspace:
            with st.form("traces", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
                label = "Days to keep the Workshop's traces of finished mail"
                days = st.number_input(label, 1, 36500, view.settings.keep_traces_days)
                if st.form_submit_button("Save", key="save-traces"):
                    with errors_shown():
                        visitor.change(keep_traces_days=days)
                        saved()
