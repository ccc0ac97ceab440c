"""One approval, with the buttons that answer it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import InputError
from agent.mail.case import Case
from agent.mail.edits import save_edits, saved_edits
from agent.mail.message import Approval, Mail
from agent.mail.tools.registry import tool_named
from agent.ui.approvals.editors import EDITORS, check_reply
from agent.ui.approvals.fields import kept
from agent.ui.approvals.question import ask
from agent.ui.approvals.related import show_related
from agent.ui.approvals.tool_form import any_tool
from agent.ui.shell.session import current_assistant, errors_shown, in_background
from agent.ui.widgets.text import plain

# For each action: the label of the feedback box, its hint, and its button.
FEEDBACK = {
    "notify": ("Or reply to it", "What should the reply say?", "Draft a reply"),
    "schedule_meeting": ("Or say what to change", "Make it 30 minutes. I like meetings after 2pm.", "Revise"),
    "write_email": ("Or give your answer, or say what to change", "Shorter and less formal", "Revise"),
}
SCRIPT = Path(__file__).with_name("card.js").read_text()
APPROVE = {"outbox": "Approve", "drafts": "Approve and save to Drafts", "send": "Approve and send"}


@st.fragment
def show_card(mail_id: str, approval_id: str) -> None:
    """An edit redraws the card alone. The whole page is redrawn once the approval has been answered or replaced."""
    with errors_shown():
        assistant = current_assistant()
        mail = assistant.context.mails.get(mail_id)
        if not (mail and mail.status == "waiting" and mail.approval and mail.approval.id == approval_id):
            st.rerun()
        _draw(assistant, mail, mail.approval)


def _draw(assistant: Assistant, mail: Mail, approval: Approval) -> None:
    try:
        tool = tool_named(assistant.context, approval.action)
    except InputError as missing:
        st.error(plain(str(missing)))
        st.button("Start over", f"again-{approval.id}", on_click=in_background, args=(assistant.redraft, mail.id))
        return
    st.subheader("Mail" if mail.is_errand and approval.action == "write_email" else tool.label, anchor=False)
    if notice := approval.details.get("notice"):
        st.warning(plain(notice), icon=":material/warning:")
    if any(not id.startswith(mail.run) for id in assistant.context.outbox.table.ids(mail_id=mail.id)):
        st.warning("You have answered this mail before. See the outbox.", icon=":material/history:")
    if not_applied := approval.details.get("not_applied"):
        st.warning(f"Not applied: “{plain(not_applied)}”. You can make the change by hand.", icon=":material/edit:")
    answer: dict[str, Any] | None = None
    changes: dict[str, Any] = {}
    if approval.action != "Question":
        changes = _edit(assistant, mail, approval)
    elif (words := ask(assistant.context, approval)) is not None:
        answer = {"type": "response", "args": words}
    checks = st.container() if approval.action == "write_email" else None
    with st.container(horizontal=True, vertical_alignment="center"):
        delivery = assistant.context.settings.delivery if mail.is_real else "outbox"
        label = "Mark as seen" if approval.action == "notify" else APPROVE[delivery]
        if "accept" in tool.answers and st.button(label, f"accept-{approval.id}", type="primary", shortcut="Shift+A"):
            answer = {"type": "edit", "args": {"args": changes}} if changes else {"type": "accept"}
        if "ignore" in tool.answers and st.button("Ignore", f"ignore-{approval.id}", shortcut="Shift+I"):
            answer = {"type": "ignore"}
        for choice in approval.choices if approval.action == "schedule_meeting" else ():
            if st.button(plain(choice.label), f"choice-{choice.label}-{approval.id}"):
                answer = {"type": "response", "args": choice.text}
        if approval.action != "notify":
            again: dict[str, Any] = {"on_click": in_background, "args": (assistant.redraft, mail.id)}
            st.button("Start over", f"again-{approval.id}", "Draft afresh, with today's memory and calendar.", **again)
        once = st.checkbox("Just this once", key=f"once-{approval.id}", help="Do it, and learn nothing from it.")
    refusal = st.container()  # beside the buttons, where the owner is looking
    if "response" in tool.answers and approval.action != "Question":
        answer = _feedback(approval, changes) or answer

    if answer:
        with refusal, errors_shown():
            in_background(assistant.start_deciding(approval.id, answer, just_once=once))
            st.session_state["just_decided"] = mail.id
            st.rerun()

    # These come last, so that they are not worked out for a card that has just been answered.
    if checks:
        with checks:
            check_reply(assistant.case(mail), approval, changes)
    show_related(assistant, mail, approval)


def _edit(assistant: Assistant, mail: Mail, approval: Approval) -> dict[str, Any]:
    """Draw the action's editor, and give its arguments. Edits are saved, since a reload empties the fields."""
    context, edits = assistant.context, saved_edits(approval)
    edited = approval.model_copy(update={"args": approval.args | edits})
    changes = edits | EDITORS.get(approval.action, any_tool)(context, mail, edited)
    with suppress(ValueError):  # a half-typed value is explained when the owner approves it
        call = tool_named(context, approval.action).of(approval.args)
        save_edits(context, approval, call.edited(Case(context, mail), changes).args)
    return changes


def _feedback(approval: Approval, edits: dict[str, Any]) -> dict[str, Any] | None:
    label, hint, button = FEEDBACK.get(approval.action, ("Or say what to change", "", "Revise"))
    with st.form(f"feedback-{approval.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        text = st.text_input(label, placeholder=hint, **kept(approval, "words"))
        return {"type": "response", "args": text, "edits": edits} if st.form_submit_button(button) else None


def guard_the_page(mail: Mail) -> None:
    """Stop held keys from repeating, and go back to the top when another mail is shown."""
    shown = hashlib.sha256(mail.id.encode()).hexdigest()  # so that nothing from a mail gets into a script
    st.html(f'<script>{SCRIPT}stewardShow("{shown}")</script>', unsafe_allow_javascript=True)
