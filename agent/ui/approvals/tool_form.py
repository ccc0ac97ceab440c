"""The editor for a tool that has none of its own."""

from typing import Any

import streamlit as st

from agent.context import Context
from agent.mail.message import Approval, Mail
from agent.ui.approvals.fields import kept


def any_tool(context: Context, mail: Mail, approval: Approval) -> dict[str, Any]:
    """One text field for each argument, so that a new tool needs no editor of its own."""
    typed = {
        name: st.text_input(name.replace("_", " ").capitalize(), str(value), **kept(approval, name))
        for name, value in approval.args.items()
    }
    return {name: text for name, text in typed.items() if text != str(approval.args[name])}
