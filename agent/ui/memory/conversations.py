"""The Memory page's search over conversations, and the answers that Steward kept."""

import streamlit as st

from agent.assistant import Assistant
from agent.memory.conversation import FORGOTTEN, MAX_QUERY
from agent.text import counted
from agent.ui.memory.widgets import card, forget_button, paged, text_beside_buttons, when
from agent.ui.widgets.text import plain

MAX_FOUND = 30
MAX_SHOWN = 1200  # characters of one message
SPEAKERS = {"user": ":material/person: You", "assistant": ":material/room_service: Steward"}


def show_conversations(assistant: Assistant) -> None:
    log = assistant.context.conversation
    if total := len(log.table):
        query = st.text_input(
            "Search conversations",
            placeholder="Search by words or by meaning",
            icon=":material/search:",
            max_chars=MAX_QUERY,
            label_visibility="collapsed",
        ).strip()
        entries = log.search(query, MAX_FOUND) if query else log.recent(total)[::-1]
        entries = [entry for entry in entries if entry.content != FORGOTTEN]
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
    if answers := assistant.context.answers.table.all():
        st.subheader("Your answers to questions", anchor=False)
        st.caption("Steward offers these again when a similar question comes.")
        place, shown = paged(answers[::-1], "answers")
        with place:
            for kept in shown:
                with card(f"answer-{kept.id}"):
                    text_beside_buttons(kept.answer, plain(kept.question))
                    forget_button(assistant, kept.id, kept.answer)
