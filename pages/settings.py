"""Settings: the owner, the engine, the calendar, the mailbox and the workspace."""

import streamlit as st

from agent.runtime.doctor import examine
from agent.ui.settings import forms
from agent.ui.settings.calendar import calendar_form
from agent.ui.settings.engine import engine_form
from agent.ui.shell.session import current_visitor, job_result, start_job
from agent.ui.widgets.text import plain

visitor = current_visitor()
if st.session_state.pop("settings_saved", False):
    st.toast("Saved.", icon=":material/check:")
if st.session_state.get("tested") is not visitor.assistant.context:  # a result holds only for the settings it tested
    st.session_state.update(tested=visitor.assistant.context, doctor=None)

with st.container(horizontal=True, vertical_alignment="center"):
    st.button(
        "Test connections",
        icon=":material/cable:",
        help="Tests the settings as they were last saved.",
        on_click=start_job,
        args=("doctor", examine, visitor.assistant.context),
    )
    if visitor.is_guest:
        st.caption(
            "This is a hosted demo. Run Steward on your own machine to connect a mailbox, a calendar or a model."
        )
    else:
        st.caption(
            "Addresses, keys and passwords typed here last until Steward stops. To keep them, put them in `.env`."
        )
with st.container(gap="xxsmall", key="progress"):
    for finding in job_result("doctor", "Testing…") or []:
        mark = ":green[:material/check_circle:]" if finding.works else ":red[:material/error:]"
        st.markdown(f"{mark} **{finding.part}.** {plain(finding.text)}")

left, right = st.columns(2, gap="medium")
with left:
    forms.owner_form(visitor)
    calendar_form(visitor)
    if not visitor.is_guest:
        forms.contact_form(visitor)
with right:
    engine_form(visitor)
    if not visitor.is_guest:
        forms.mailbox_form(visitor)
        forms.workspace_form(visitor)
