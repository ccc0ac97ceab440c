"""Starting a new mail or a forward. Each then opens in Approvals."""

from collections.abc import Callable

import streamlit as st

from agent.mail.message import Mail
from agent.ui.shell.session import errors_shown, in_background
from agent.views.inbox import InboxView

NEXT = "You can add Cc, Bcc and files on the next page. Nothing is sent until you approve it there."


def new_mail_button(view: InboxView) -> None:
    if st.button("New mail", icon=":material/outgoing_mail:"):
        _new_mail(view)


def forward_button(view: InboxView, mail: Mail) -> None:
    if not mail.is_errand and mail.status != "unreadable" and st.button("Forward", f"forward-{mail.id}"):
        _forward(view, mail)


@st.dialog("New mail")
def _new_mail(view: InboxView) -> None:
    with st.form("new-mail", border=False, enter_to_submit=False):
        to, subject, text = st.text_input("To"), st.text_input("Subject"), st.text_area("Text", height=200)
        _submit(view, lambda: view.start_mail(to, subject, text))


@st.dialog("Forward")
def _forward(view: InboxView, mail: Mail) -> None:
    with st.form(f"forwarding-{mail.id}", border=False):
        to, note = st.text_input("To"), st.text_area("Your note", placeholder="Optional")
        _submit(view, lambda: view.start_forward(mail, to, note))


def _submit(view: InboxView, start: Callable[[], Mail]) -> None:
    st.caption(NEXT)
    if st.form_submit_button("Continue", type="primary"):
        with errors_shown():
            errand = start()
            in_background(view.advance, [errand])
            st.session_state["view"] = "waiting"
            st.switch_page("pages/approvals.py", query_params={"mail": errand.id})
