"""Senders of bulk mail, with a click to ignore one and a way to unsubscribe."""

from html import escape
from urllib.parse import urlsplit

import streamlit as st

from agent.mail.senders.bulk import ways_out
from agent.mail.senders.known import Sender
from agent.text import counted
from agent.ui.shell.session import errors_shown, job_result, start_job
from agent.ui.today.day import open_in_approvals
from agent.ui.widgets.mail_view import FRAUD_TAG
from agent.ui.widgets.text import plain
from agent.views.today import SendersView

PAGE_SIZE = 12
JOB = "sender-job"


def show_senders(view: SendersView) -> None:
    if errand := job_result(JOB, "Working…"):
        del st.session_state[JOB]
        open_in_approvals(errand.id)
    if not (senders := view.senders()):
        st.info("No bulk mail has arrived yet. Its senders will be listed here.", icon=":material/campaign:")
        return
    st.caption("Ignore adds a sorting rule. Steward never opens a sender's link, and sends nothing unless you approve.")
    rows, pages = st.container(gap="xsmall"), -(-len(senders) // PAGE_SIZE)
    page = st.pagination(pages, key=f"page-senders-{pages}") if pages > 1 else 1
    with rows:
        for number, sender in enumerate(senders[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]):
            with st.container(key=f"item-sender-{number}", horizontal=True, vertical_alignment="center"):
                st.html(
                    f'<div class="item"><b>{escape(sender.name)}</b> &ensp;{counted(sender.count, "mail")} '
                    f"{FRAUD_TAG * sender.is_suspect}"
                    f'<div class="quiet">{escape(sender.id)} · {escape(sender.latest_subject)}</div></div>'
                )
                _offer_to_unsubscribe(view, sender)
                _offer_to_ignore(view, sender)


def _offer_to_ignore(view: SendersView, sender: Sender) -> None:
    if not view.is_ignored(sender.id):
        st.button("Ignore", f"ignore-{sender.id}", on_click=start_job, args=(JOB, view.ignore, sender.id))
    elif st.button("Stop ignoring", f"unignore-{sender.id}"):
        with errors_shown():
            view.stop_ignoring(sender.id)
            st.rerun()


def _offer_to_unsubscribe(view: SendersView, sender: Sender) -> None:
    link, mail = ways_out(sender)
    if view.has_unsubscribed(sender):
        st.caption("You approved a request to unsubscribe", width="content")
    elif mail:
        st.button(
            "Unsubscribe by mail",
            f"leave-{sender.id}",
            on_click=start_job,
            args=(JOB, view.unsubscribe, sender.id),
        )
    if link:
        with st.popover("Unsubscribe link"):
            st.caption("The sender chose this address. It opens in your browser.")
            st.code(link, language=None, wrap_lines=True)
            st.link_button(f"Open {plain(urlsplit(link).hostname or '')}", link, icon=":material/open_in_new:")
