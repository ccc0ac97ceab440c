"""One approval, with the buttons that answer it."""

from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import InputError
from agent.mail.message import Approval, Mail
from agent.mail.tools.registry import tool_named
from agent.ui.approvals.editors import EDITORS
from agent.ui.approvals.fields import kept
from agent.ui.approvals.tool_form import any_tool
from agent.ui.shell.session import errors_shown, in_background
from agent.ui.widgets.text import plain

# For each action: the label of the feedback box, its hint, and its button.
FEEDBACK = {
    "Question": ("Your answer", "Steward writes the reply from it", "Draft the reply"),
    "notify": ("Or reply to it", "What should the reply say?", "Draft a reply"),
    "schedule_meeting": ("Or say what to change", "Make it 30 minutes. I like meetings after 2pm.", "Revise"),
    "write_email": ("Or say what to change", "Shorter and less formal", "Revise"),
}
APPROVE = {"outbox": "Approve", "drafts": "Approve and save to Drafts", "send": "Approve and send"}


def show_card(assistant: Assistant, mail: Mail, approval: Approval) -> None:
    try:
        tool = tool_named(assistant.context, approval.action)
    except InputError as missing:
        st.error(plain(str(missing)))
        st.button("Start over", f"again-{approval.id}", on_click=in_background, args=(assistant.redraft, mail.id))
        return
    st.subheader(tool.label, anchor=False)
    if notice := approval.details.get("notice"):
        st.warning(plain(notice), icon=":material/warning:")
    if any(not id.startswith(mail.run) for id in assistant.context.outbox.table.ids(mail_id=mail.id)):
        st.warning("You have answered this mail before. See the outbox.", icon=":material/history:")
    changes = EDITORS.get(approval.action, any_tool)(assistant.context, mail, approval)
    answer: dict[str, Any] | None = None

    if approval.action == "Question":
        answer = _earlier_answer(assistant, approval) or _feedback(approval)
    with st.container(horizontal=True, vertical_alignment="center"):
        delivery = assistant.context.settings.delivery if mail.is_real else "outbox"
        label = "Mark as seen" if approval.action == "notify" else APPROVE[delivery]
        if "accept" in tool.answers and st.button(label, f"accept-{approval.id}", type="primary", shortcut="Shift+A"):
            answer = {"type": "edit", "args": {"args": changes}} if changes else {"type": "accept"}
        if "ignore" in tool.answers and st.button("Ignore", f"ignore-{approval.id}", shortcut="Shift+I"):
            answer = {"type": "ignore"}
        if approval.action != "notify":
            again: dict[str, Any] = {"on_click": in_background, "args": (assistant.redraft, mail.id)}
            st.button("Start over", f"again-{approval.id}", "Draft afresh, with today's memory and calendar.", **again)
        once = st.checkbox("Just this once", key=f"once-{approval.id}", help="Do it, and learn nothing from it.")
    if "response" in tool.answers and approval.action != "Question":
        answer = _feedback(approval) or answer

    if answer:
        with errors_shown():
            in_background(assistant.runner.advance, assistant.runner.decide(approval.id, answer, once))
            st.session_state["just_decided"] = mail.id
            st.rerun()


def _feedback(approval: Approval) -> dict[str, Any] | None:
    label, hint, button = FEEDBACK.get(approval.action, ("Or say what to change", "", "Revise"))
    with st.form(f"feedback-{approval.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(label, placeholder=hint, **kept(approval, "words"))
        submitted = st.form_submit_button(button, type="primary" if approval.action == "Question" else "secondary")
    return {"type": "response", "args": text} if submitted else None


def _earlier_answer(assistant: Assistant, approval: Approval) -> dict[str, Any] | None:
    for number, text in enumerate(assistant.context.answers.similar(approval.args["content"])):
        if st.button(
            f"Answer as before: {plain(text[:200])}", f"earlier-{number}-{approval.id}", icon=":material/history:"
        ):
            return {"type": "response", "args": text}
    return None
