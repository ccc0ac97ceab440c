"""Starting a new mail or a forward. Each then opens in Approvals."""

from collections.abc import Callable

import streamlit as st

from agent.assistant import Assistant
from agent.mail.errands import start_forward, start_mail
from agent.mail.message import Mail
from agent.ui.shell.session import errors_shown, in_background

NEXT = "You can add Cc, Bcc and files on the next page. Nothing is sent until you approve it there."


def new_mail_button(assistant: Assistant) -> None:
    if st.button("New mail", icon=":material/outgoing_mail:"):
        _new_mail(assistant)


def forward_button(assistant: Assistant, mail: Mail) -> None:
    if not mail.is_errand and mail.status != "unreadable" and st.button("Forward", f"forward-{mail.id}"):
        _forward(assistant, mail)


@st.dialog("New mail")
def _new_mail(assistant: Assistant) -> None:
    with st.form("new-mail", border=False, enter_to_submit=False):
        to, subject, text = st.text_input("To"), st.text_input("Subject"), st.text_area("Text", height=200)
        _submit(assistant, lambda: start_mail(assistant.context, to, subject, text))


@st.dialog("Forward")
def _forward(assistant: Assistant, mail: Mail) -> None:
    with st.form(f"forwarding-{mail.id}", border=False):
        to, note = st.text_input("To"), st.text_area("Your note", placeholder="Optional")
        _submit(assistant, lambda: start_forward(assistant.context, mail, to, note))


def _submit(assistant: Assistant, start: Callable[[], Mail]) -> None:
    st.caption(NEXT)
    if st.form_submit_button("Continue", type="primary"):
        with errors_shown():
            errand = start()
            in_background(assistant.advance, [errand])
            st.session_state["view"] = "waiting"
            st.switch_page("pages/approvals.py", query_params={"mail": errand.id})
