"""A reply's Cc and Bcc, with buttons that change who gets it."""

import streamlit as st

from agent.mail.message import Approval, Mail
from agent.mail.outgoing import others_on, reply_address
from agent.ui.approvals.fields import kept
from agent.wiring import AppContext

INTRODUCTION = "For an introduction: the others move to To, and the sender to Bcc. Check the greeting afterwards."


def copies(approval: Approval) -> dict[str, str]:
    return {
        name: column.text_input(name.title(), approval.args.get(name, ""), **kept(approval, name)) or ""
        for name, column in zip(("cc", "bcc"), st.columns(2), strict=True)
    }


def recipient_buttons(context: AppContext, mail: Mail, approval: Approval, shown: dict[str, str]) -> None:
    if not (others := ", ".join(others_on(mail, context.settings))):
        return

    def button(label: str, key: str, icon: str, help: str | None = None, **fields: str) -> None:
        values = {kept(approval, name)["key"]: value for name, value in fields.items()}
        st.button(label, f"{key}-{approval.id}", help, st.session_state.update, (values,), icon=f":material/{icon}:")

    sender = reply_address(mail)
    is_introduced = (shown["to"], shown["bcc"]) == (others, sender)
    back = {"to": sender, "bcc": ""} if is_introduced else {}
    if shown["cc"].strip():
        button("Drop the Cc", "everyone", "reply", cc="")
    else:
        button("Reply to all", "everyone", "reply_all", cc=others, **back)
    if sender and not is_introduced:
        bcc = ", ".join(dict.fromkeys(filter(None, [sender, shown["bcc"].strip()])))
        button("Answer the others", "introduced", "handshake", INTRODUCTION, to=others, cc="", bcc=bcc)
