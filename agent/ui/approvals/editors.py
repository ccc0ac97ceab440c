"""The editable part of an approval card. Each editor draws an action's arguments and returns them as they stand."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.mail.approvals import saved_edits
from agent.mail.case import Case
from agent.mail.message import Approval, Choice, Mail
from agent.mail.tools.write_email import WriteEmail
from agent.mail.writing.checks import blocking_objection, check_draft
from agent.reflection.critics import Check
from agent.ui.approvals.fields import choice_button, kept
from agent.ui.approvals.files import attached_files
from agent.ui.approvals.invitation import cancellation, invitation, invitation_answer
from agent.ui.approvals.recipients import copies, recipient_buttons
from agent.ui.widgets.text import plain
from agent.wiring import AppContext

Editor = Callable[[AppContext, Mail, Approval], dict[str, Any]]


def reply(context: AppContext, mail: Mail, approval: Approval) -> dict[str, Any]:
    left, right = st.columns(2)
    args: dict[str, Any] = {
        "to": left.text_input("To", approval.args["to"], **kept(approval, "to")),
        "subject": right.text_input("Subject", approval.args["subject"], **kept(approval, "subject")),
        **copies(approval),
        "content": st.text_area("Text", approval.args["content"], "content", **kept(approval, "content")),
    }
    _other_replies(approval, args["content"] or "")
    with st.container(horizontal=True, vertical_alignment="center"):
        recipient_buttons(context, mail, approval, args)
        args["attachments"] = attached_files(context, approval)
    return args


def check_reply(case: Case, approval: Approval, args: dict[str, Any]) -> None:
    """Show the checks of the reply as it now stands on the card."""
    call = WriteEmail.model_construct(**args)  # a half-typed value is explained when the owner approves it
    draft = call.draft(case)
    checks = [Check.model_validate(check) for check in approval.details.get("checks", [])]
    if call.args != approval.args or saved_edits(approval):
        checks = check_draft(draft)
    elif objection := blocking_objection(draft):
        checks = [Check(name="", objection=objection), *(check for check in checks if not check.passed)]
    show_checks(checks)


def _other_replies(approval: Approval, shown: str) -> None:
    """Draw a button for each ready-made reply.

    The current draft is among them, so that each number key means the same as it did on the question.
    """
    if not approval.choices:
        return
    field = kept(approval, "content")["key"]
    with st.container(horizontal=True):
        for number, choice in enumerate(map(Choice.model_validate, approval.details["replies"]), 1):
            put = {"on_click": st.session_state.update, "args": ({field: choice.text},)}
            choice_button(approval, number, choice, icon=":material/check:" if choice.text == shown else None, **put)


EDITORS: dict[str, Editor] = {
    "write_email": reply,
    "schedule_meeting": invitation,
    "answer_invitation": invitation_answer,
    "cancel_meeting": cancellation,
}


def show_checks(checks: list[Check]) -> None:
    for objection in dict.fromkeys(check.objection for check in checks if not check.passed):
        st.warning(plain(objection), icon=":material/warning:")
    if passed := [plain(check.name) for check in checks if check.passed]:
        st.caption(f":green[:material/verified: Checked:] {' · '.join(passed)}")
