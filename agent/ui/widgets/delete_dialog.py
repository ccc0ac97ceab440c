"""The confirmation that comes before any mail is deleted."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent.assistant import Assistant
from agent.mail.archive.selection import Selection
from agent.mail.message import Mail
from agent.text import counted
from agent.ui.shell.session import errors_shown, job_result, start_job
from agent.ui.widgets.text import plain
from agent.views.mail import MailView

JOB, ASKED = "deleting", "delete-asked"


def delete_button(assistant: Assistant, mail: Mail) -> None:
    """Offers to delete this mail, or all of its sender's."""
    # The key changes when the question opens, which shuts the menu.
    with st.popover("Delete", icon=":material/delete:", key=f"delete-{ASKED in st.session_state}"):
        one = partial(MailView(assistant).select, mail.id)
        st.button("This mail", type="tertiary", on_click=ask, args=(f"“{mail.subject[:100]}”", one))
        if mail.sender:
            everything = partial(MailView(assistant).select_from, mail.sender)
            label = f"All mail from {mail.sender}"
            st.button(plain(label), type="tertiary", on_click=ask, args=(label, everything))


def ask(what: str, select: Callable[[], Selection]) -> None:
    """`show_deleting` then asks for the confirmation."""
    st.session_state[ASKED] = {"what": what, "select": select}


def show_deleting(assistant: Assistant) -> None:
    """The question is kept in the session, or a redraw for new mail would close it."""
    if asked := st.session_state.get(ASKED):
        with errors_shown():
            if "selection" not in asked:
                del st.session_state[ASKED]
                with st.spinner("Looking through your mail…"):
                    st.session_state[ASKED] = asked = {**asked, "selection": asked["select"]()}
            _confirm(assistant, asked["what"], asked["selection"])
    is_done = JOB in st.session_state and st.session_state[JOB].done()
    if (count := job_result(JOB, "Deleting…")) is not None:
        st.toast(f"Deleted {counted(count, 'mail')} from Steward.", icon=":material/delete:")
    if is_done:
        del st.session_state[JOB]


def _close() -> None:
    st.session_state.pop(ASKED, None)


@st.dialog("Delete from Steward?", on_dismiss=_close)
def _confirm(assistant: Assistant, what: str, selection: Selection) -> None:
    st.markdown(f"**{plain(what)}**")
    if not selection.ids:
        st.write("Steward has no such mail.")
        return
    counts = {"received": selection.received, "sent": selection.sent, "imported": selection.imported}
    listed = ", ".join(f"{len(ids):,} {kind}" for kind, ids in counts.items() if ids)
    st.write(f"Mail to delete: {listed}. Drafts, decisions, follow-ups, traces and chat answers about it go too.")
    if selection.unfinished:
        st.warning(f"Not finished yet: {counted(selection.unfinished, 'mail')}. Their drafts will never be sent.")
    st.caption("This cannot be undone. Your mail server and coming meetings stay as they are.")
    with_lessons = st.checkbox("Also forget the preferences and answers learned from this mail")
    with st.container(horizontal=True):
        if confirmed := st.button(f"Delete {counted(len(selection.ids), 'mail')}", type="primary"):
            start_job(JOB, MailView(assistant).delete, selection.ids, with_lessons)
        if st.button("Cancel") or confirmed:
            _close()
            st.rerun()
