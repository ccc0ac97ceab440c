"""The card for a question: ready-made answers, and a field for each thing that the sender asks."""

import streamlit as st

from agent.context import Context
from agent.mail.message import Approval, Choice
from agent.mail.tools.owner import Part
from agent.ui.approvals.fields import choice_button, kept
from agent.ui.widgets.text import plain


def ask(context: Context, approval: Approval) -> str | None:
    """Draw the question, and give the owner's answer once they have made it."""
    parts = [Part.model_validate(part) for part in approval.details.get("parts", ())]
    if parts:
        return _several(approval, parts)
    st.text(approval.args["content"])
    picked = _pick(context, approval)
    with st.form(f"feedback-{approval.id}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        typed = st.text_input("Your answer", placeholder="A few words will do", **kept(approval, "words"))
        return (typed or "") if st.form_submit_button("Draft the reply", type="primary") else picked


def _several(approval: Approval, parts: list[Part]) -> str | None:
    with st.form(f"feedback-{approval.id}", border=False):
        answers = [_field(approval, number, part) for number, part in enumerate(parts, 1)]
        is_submitted = st.form_submit_button("Draft the reply", type="primary")
    st.caption("A question that you leave empty is left out of the reply. Or answer them all at once:")
    numbered = "\n".join(f"{number}. {answer}" for number, answer in enumerate(answers, 1) if answer)
    picked = _choices(approval, approval.choices)
    return numbered if is_submitted else picked


def _field(approval: Approval, number: int, part: Part) -> str:
    label, texts = plain(f"{number}. {part.text}"), {choice.label: choice.text for choice in part.choices}
    typed = st.text_input(label, placeholder="Your own words", **kept(approval, f"words-{number}"))
    picked = st.pills(
        f"Ready-made answers to {number}", texts, label_visibility="collapsed", **kept(approval, f"pick-{number}")
    )
    return ", ".join(filter(None, [texts.get(picked or ""), (typed or "").strip()]))


def _pick(context: Context, approval: Approval) -> str | None:
    mail = context.mails.get(approval.mail_id)
    earlier = [] if mail and mail.warnings else context.answers.similar(approval.args["content"])
    return _choices(
        approval, [*approval.choices, *(Choice(label=f"Answer as before: {it[:200]}", text=it) for it in earlier)]
    )


def _choices(approval: Approval, choices: list[Choice]) -> str | None:
    with st.container(horizontal=True):
        pressed = [choice.text for number, choice in enumerate(choices, 1) if choice_button(approval, number, choice)]
    return next(iter(pressed), None)
