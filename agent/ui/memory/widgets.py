"""What the views of the Memory page share."""

from collections.abc import Callable, Sequence
from datetime import datetime
from math import ceil
from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from agent.assistant import Assistant
from agent.memory.rules import Topic
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain, short_time
from agent.views.memory import MemoryView

TOPICS: dict[Topic, str] = {
    "triage": ":material/inbox: Sorting mail",
    "response": ":material/edit_note: Replies",
    "calendar": ":material/event: Meetings",
    "background": ":material/person: About you",
    "dining": ":material/restaurant: Dining",
}

Item = TypeVar("Item")


def paged(items: Sequence[Item], key: str, size: int = 10) -> tuple[DeltaGenerator, Sequence[Item]]:
    """A place for one page of the items, with the page numbers under it, and that page."""
    place, pages = st.container(gap="xsmall"), ceil(len(items) / size)
    page = min(st.pagination(pages, key=f"page-{key}"), pages) if pages > 1 else 1
    return place, items[(page - 1) * size : page * size]


def card(key: str) -> DeltaGenerator:
    return st.container(border=True, horizontal=True, vertical_alignment="center", key=f"memory-{key}")


def text_beside_buttons(text: str, caption: str) -> None:
    """`text` is shown as written. `caption` is Markdown."""
    with st.container(gap=None):
        st.text(text)
        st.caption(caption)


def action(label: str, icon: str, key: str, work: Callable[..., object], *args: Any) -> None:
    def run() -> None:
        with errors_shown():
            work(*args)

    st.button(label, icon=f":material/{icon}:", key=f"{label}-{key}", type="tertiary", on_click=run)


def forget_button(assistant: Assistant, id: str, text: str) -> None:
    if st.button("Forget", icon=":material/ink_eraser:", key=f"forget-{id}", type="tertiary"):
        _confirm_forgetting(assistant, id, text)


@st.dialog("Forget this for good?")
def _confirm_forgetting(assistant: Assistant, id: str, text: str) -> None:
    view = MemoryView(assistant)
    st.text(text[:600])
    for other in view.forgotten_with(id):
        st.caption(f"This is forgotten too: “{plain(other[:300])}”")
    st.caption("It is erased from search, history and exports, with the answers that used it. This is permanent.")
    if st.button("Forget for good", type="primary"):
        view.forget(id)
        st.rerun()


def when(assistant: Assistant, moment: datetime) -> str:
    return short_time(moment, MemoryView(assistant).now)


def mail_link(assistant: Assistant, mail_id: str) -> None:
    if mail := MemoryView(assistant).mail(mail_id):
        label = plain(f"{mail.sender_name[:30]}: {mail.subject[:50]}")
        st.page_link("pages/inbox.py", label=label, icon=":material/mail:", query_params={"mail": mail.id})
