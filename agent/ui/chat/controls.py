"""The buttons, forms and links under an answer. A button or a form sends the message that one could also type."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, time
from typing import TypeVar

import streamlit as st

from agent.chat.controls import Controls, Form
from agent.ui.widgets.text import plain
from agent.views.chat import ChatView

T = TypeVar("T")
SUBMIT = {"remind": "Set reminder", "mail": "Draft the mail", "invite": "Draft the invitation"}
PEOPLE = "Names from your mail, or addresses, with commas between them"


def show_controls(view: ChatView, controls: Controls, key: str, send: Callable[[str], None]) -> None:
    if controls.choices:
        with st.container(horizontal=True):
            for number, choice in enumerate(controls.choices):
                st.button(plain(choice.label), f"choice-{key}-{number}", on_click=send, args=(choice.label,))
    if controls.form:
        _show_form(controls.form, key, send)
    if controls.cards:
        _show_cards(view, controls.cards)


def _show_form(form: Form, key: str, send: Callable[[str], None]) -> None:
    with st.form(f"form-{key}"):
        if form.kind == "remind":
            values = {"what": st.text_input("Remind me to", form.get("what"))}
            values["day"] = str(st.date_input("Day", _parsed(date.fromisoformat, form.get("day"))) or "")
        elif form.kind == "mail":
            values = {
                "to": st.text_input("To", form.get("to"), placeholder=PEOPLE),
                "subject": st.text_input("Subject", form.get("subject")),
                "text": st.text_area("Text", form.get("text"), placeholder="Your usual greeting and closing are added"),
            }
        else:
            values = _invitation_fields(form)
        if st.form_submit_button(SUBMIT[form.kind], type="primary"):
            send(Form(kind=form.kind, values=values).command())
            st.rerun()


def _invitation_fields(form: Form) -> dict[str, str]:
    guests = st.text_input("Guests", form.get("guests"), placeholder=PEOPLE)
    title = st.text_input("Title", form.get("title"), placeholder="Optional")
    left, middle, right = st.columns(3)
    day = left.date_input("Day", _parsed(date.fromisoformat, form.get("day")))
    start = middle.time_input("Time (empty for any)", _parsed(time.fromisoformat, form.get("time")))
    minutes = right.text_input("Minutes", form.get("minutes"), placeholder="As usual")
    clock = f"{start:%H:%M}" if start else ""
    return {"guests": guests, "title": title, "day": str(day or ""), "time": clock, "minutes": minutes}


def _show_cards(view: ChatView, ids: list[str]) -> None:
    """Link to each mail that still waits. A single one opens by itself, but only just after the owner asked."""
    waiting = {approval.mail_id for approval in view.pending()}
    if st.session_state.get("just_asked") and len(ids) == 1 and ids[0] in waiting:
        st.session_state.update(just_asked=False, view="waiting")
        st.switch_page("pages/approvals.py", query_params={"mail": ids[0]})
    for number, id in enumerate(ids, 1):
        if id in waiting:
            label = f"Open mail {number} in Approvals" if ids[1:] else "Open in Approvals"
            st.page_link("pages/approvals.py", label=label, icon=":material/approval:", query_params={"mail": id})


def _parsed(parse: Callable[[str], T], text: str) -> T | None:
    with suppress(ValueError):
        return parse(text)
    return None
