"""One approval, with the buttons that answer it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import InputError
from agent.mail.approvals import save_edits, saved_edits
from agent.mail.case import Case
from agent.mail.message import Approval, Mail
from agent.mail.tools.registry import tool_named
from agent.ui.approvals.editors import EDITORS, check_reply
from agent.ui.approvals.feedback import COMMANDS, give_feedback, show_not_applied
from agent.ui.approvals.question import ask, typed_answer, write_reply
from agent.ui.approvals.related import show_related
from agent.ui.approvals.tool_form import any_tool
from agent.ui.approvals.week import meeting_controls, offer_the_week
from agent.ui.shell.session import current_assistant, errors_shown, in_background
from agent.ui.widgets.text import plain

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
        show_not_applied(assistant.context, not_applied)

    context, answer, changes = assistant.context, None, {}
    is_question, is_notice = approval.action == "Question", approval.action == "notify"
    if is_question and not approval.details.get("parts"):
        st.text(approval.args["content"])
    week = st.container()  # filled in later, since a click there takes along what has been typed below it
    if not (is_question or is_notice):
        changes = _edit(assistant, mail, approval)
    elif is_question and (context.model or not mail.is_errand) and (words := ask(context, approval)) is not None:
        answer = {"type": "response", "args": words}
    with week:
        if clicked := meeting_controls(context, mail, approval):
            typed = typed_answer(approval) if is_question and not mail.is_errand else ""
            answer = {"type": "response", "args": clicked | {"text": typed}, "edits": changes}
    checks = st.container() if approval.action == "write_email" else None
    with st.container(horizontal=True, vertical_alignment="center"):
        delivery = assistant.context.settings.delivery if mail.is_real else "outbox"
        label = _accept_label(approval, changes, delivery)
        if "accept" in tool.answers and st.button(label, f"accept-{approval.id}", type="primary", shortcut="Shift+A"):
            answer = {"type": "edit", "args": {"args": changes}} if changes else {"type": "accept"}
        if "ignore" in tool.answers and st.button("Ignore", f"ignore-{approval.id}", shortcut="Shift+I"):
            answer = {"type": "ignore"}
        if approval.action == "schedule_meeting" and st.button("Reply without it", f"without-{approval.id}"):
            answer = {"type": "response", "args": {"times": []}}
        if approval.action != "notify":
            again: dict[str, Any] = {"on_click": in_background, "args": (assistant.redraft, mail.id)}
            st.button("Start over", f"again-{approval.id}", "Draft afresh, with today's memory and calendar.", **again)
        once = st.checkbox("Just this once", key=f"once-{approval.id}", help="Do it, and learn nothing from it.")
        offer_the_week(mail, approval)
    refusal = st.container()  # beside the buttons, where the owner is looking
    if is_notice and not context.model:
        with st.expander("Reply"):
            words = write_reply(approval)
    else:
        takes_words = context.model or approval.action in COMMANDS
        words = (
            give_feedback(context, approval) if "response" in tool.answers and takes_words and not is_question else None
        )
    if words is not None:
        answer = {"type": "response", "args": words, "edits": changes}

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


def _accept_label(approval: Approval, changes: dict[str, Any], delivery: str) -> str:
    """The button says what it does, so one that turns someone down is not called Approve."""
    if approval.action == "answer_invitation" and changes.get("answer") == "decline":
        return "Decline the invitation"
    return {"notify": "Mark as seen", "cancel_meeting": "Cancel the meeting"}.get(approval.action, APPROVE[delivery])


def _edit(assistant: Assistant, mail: Mail, approval: Approval) -> dict[str, Any]:
    """Draw the action's editor, and give its arguments. Edits are saved, since a reload empties the fields."""
    context, edits = assistant.context, saved_edits(approval)
    edited = approval.model_copy(update={"args": approval.args | edits})
    changes = edits | EDITORS.get(approval.action, any_tool)(context, mail, edited)
    with suppress(ValueError):  # a half-typed value is explained when the owner approves it
        call = tool_named(context, approval.action).of(approval.args)
        save_edits(context, approval, call.edited(Case(context, mail), changes).args)
    return changes


def guard_the_page(mail: Mail) -> None:
    """Stop held keys from repeating, and go back to the top when another mail is shown."""
    shown = hashlib.sha256(mail.id.encode()).hexdigest()  # so that nothing from a mail gets into a script
    st.html(f'<script>{SCRIPT}stewardShow("{shown}")</script>', unsafe_allow_javascript=True)
