"""The Memory page's search over conversations, and the answers that Steward kept."""

import streamlit as st

from agent.assistant import Assistant
from agent.memory.conversation import MAX_QUERY
from agent.text import counted
from agent.ui.memory.widgets import card, forget_button, paged, text_beside_buttons, when
from agent.ui.widgets.text import plain
from agent.views.memory import MemoryView

MAX_FOUND = 30
MAX_SHOWN = 1200  # characters of one message
SPEAKERS = {"user": ":material/person: You", "assistant": ":material/room_service: Steward"}


def show_conversations(assistant: Assistant) -> None:
    view = MemoryView(assistant)
    if view.message_count:
        query = st.text_input(
            "Search conversations",
            placeholder="Search by words or by meaning",
            icon=":material/search:",
            max_chars=MAX_QUERY,
            label_visibility="collapsed",
        ).strip()
        entries = view.messages(query, MAX_FOUND)
        order = "best first" if query else "newest first"
        st.caption(f"{counted(len(entries), 'message')}, {order}" if entries else "No message matches that search.")
        place, shown = paged(entries, f"messages-{query}")
        with place:
            for entry in shown:
                with card(entry.id):
                    text = entry.content[:MAX_SHOWN] + " …" * (len(entry.content) > MAX_SHOWN)
                    text_beside_buttons(text, f"{SPEAKERS[entry.role]} · {when(assistant, entry.timestamp)}")
                    forget_button(assistant, entry.id, entry.content)
    else:
        st.info("No conversations yet. What you say in Chat and Restaurants is kept here.")
    _show_answers(assistant)


def _show_answers(assistant: Assistant) -> None:
    if answers := MemoryView(assistant).answers():
        st.subheader("Your answers to questions", anchor=False)
        st.caption("Steward offers these again when a similar question comes.")
        place, shown = paged(answers, "answers")
        with place:
            for kept in shown:
                with card(f"answer-{kept.id}"):
                    text_beside_buttons(kept.answer, plain(kept.question))
                    forget_button(assistant, kept.id, kept.answer)
