"""What the editors of an approval card share."""

from typing import Any

import streamlit as st

from agent.mail.message import Approval, Choice
from agent.ui.widgets.text import plain


def kept(approval: Approval, name: str) -> dict[str, Any]:
    """Widget options that keep an edit while the owner looks at another card or page."""
    return {"key": f"{name}-{approval.id}", "persist_state": "session"}


def choice_button(approval: Approval, number: int, choice: Choice, **options: Any) -> bool:
    """A button that its number's key also presses."""
    shortcut = str(number) if number < 10 else None
    tip = plain(choice.text) if approval.action == "Question" and choice.text != choice.label else None
    return st.button(plain(choice.label), f"choice-{number}-{approval.id}", tip, shortcut=shortcut, **options)
