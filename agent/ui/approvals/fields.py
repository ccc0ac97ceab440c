"""What the editors of an approval card share."""

from typing import Any

import streamlit as st

from agent.mail.message import Approval, Choice
from agent.mail.typed import saved_words
from agent.ui.widgets.text import plain
from agent.views.approvals import ApprovalsView


def kept(approval: Approval, name: str) -> dict[str, Any]:
    """Widget options that keep an edit while the owner looks at another card or page."""
    return {"key": f"{name}-{approval.id}", "persist_state": "session"}


def saved(view: ApprovalsView, approval: Approval, name: str) -> dict[str, Any]:
    """Like `kept`, for the owner's own text. It is saved even if the click that ends the typing leaves the card."""
    options = kept(approval, name)
    return options | {"on_change": lambda: view.save_text(approval, name, st.session_state[options["key"]] or "")}


def typed_words(approval: Approval) -> str:
    """What stands in the card's box for an answer or for feedback."""
    return (st.session_state.get(kept(approval, "words")["key"], saved_words(approval)) or "").strip()


def words_line(view: ApprovalsView, approval: Approval, label: str, hint: str, button: str, **look: Any) -> str | None:
    """A line to type in, with its button. Gives the text once it is submitted."""
    # `live` saves at each pause in typing. Given a duration, it would have Streamlit load pandas.
    with st.container(key="line", horizontal=True, vertical_alignment="bottom"):
        options = saved(view, approval, "words")
        text = st.text_input(label, saved_words(approval), placeholder=hint, live=True, **options)
        return (text or "") if st.button(button, f"submit-{approval.id}", **look) else None


def choice_button(approval: Approval, number: int, choice: Choice, **options: Any) -> bool:
    """A button that its number's key also presses."""
    shortcut = str(number) if number < 10 else None
    tip = plain(choice.text) if approval.action == "Question" and choice.text != choice.label else None
    return st.button(plain(choice.label), f"choice-{number}-{approval.id}", tip, shortcut=shortcut, **options)
