"""The editable part of an approval card. Each editor draws an action's arguments and returns them as they stand."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from agent.context import Context
from agent.mail.meeting import offers
from agent.mail.message import Approval, Mail
from agent.mail.writing.checks import check_draft
from agent.mail.writing.draft import Draft
from agent.reflection.critics import Check
from agent.ui.approvals.fields import kept
from agent.ui.approvals.invitation import invitation, invitation_answer
from agent.ui.shell.session import current_assistant
from agent.ui.widgets.text import plain

Editor = Callable[[Context, Mail, Approval], dict[str, Any]]


def reply(context: Context, mail: Mail, approval: Approval) -> dict[str, Any]:
    left, right = st.columns(2)
    args = {
        "to": left.text_input("To", approval.args["to"], **kept(approval, "to")),
        "subject": right.text_input("Subject", approval.args["subject"], **kept(approval, "subject")),
        "content": st.text_area("Text", approval.args["content"], "content", **kept(approval, "content")),
    }
    case = current_assistant().runner.case(mail)
    if any(offer < case.now for offer in offers(case)):
        st.warning("A time that this draft offers has passed. Start over for new ones.", icon=":material/schedule:")
    if args == approval.args:
        show_checks([Check.model_validate(check) for check in approval.details.get("checks", [])])
    else:
        show_checks(check_draft(Draft(args["to"] or "", args["content"] or "", case)))
    return args


def question(context: Context, mail: Mail, approval: Approval) -> dict[str, Any]:
    st.text(approval.args["content"])
    return {}


EDITORS: dict[str, Editor] = {
    "write_email": reply,
    "schedule_meeting": invitation,
    "answer_invitation": invitation_answer,
    "Question": question,
}


def show_checks(checks: list[Check]) -> None:
    for objection in dict.fromkeys(check.objection for check in checks if not check.passed):
        st.warning(plain(objection), icon=":material/warning:")
    if passed := [plain(check.name) for check in checks if check.passed]:
        st.caption(f":green[:material/verified: Checked:] {' · '.join(passed)}")
