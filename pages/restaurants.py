"""Restaurants: ask where to eat, and get a pick with its reasons and sources."""

import streamlit as st

from agent.dining.sample_guide import TOWN
from agent.dining.wishes import Wish
from agent.dining.words import listed
from agent.ui.chat.conversation import show_conversation
from agent.ui.restaurants.controls import show_controls
from agent.ui.restaurants.keep_in_view import keep_in_view
from agent.ui.shell.session import current_assistant
from agent.ui.widgets.text import plain
from agent.views.chat import DiningView

SUGGESTIONS = (
    f"Where is the best pizza in {TOWN}?",
    f"Cheap vegetarian lunch in {TOWN}",
    f"Noodles in {TOWN}, but not Japanese",
    "Seafood in Lisbon",
)

view = DiningView(current_assistant())
sources = listed([plain(name) for name in view.source_names]) or "no source yet"
st.caption(f"Ask about any city. Picks come from {sources}. {TOWN} is a fictional town that works with no network.")
show_conversation(view, "dining", "What do you feel like, and where?", SUGGESTIONS)

latest = view.messages(1)
if not view.is_answering and not (latest and "recommendation" in latest[0].details):  # an answer has its own controls
    show_controls(view, Wish(), "first")
    if not latest:
        keep_in_view("h1", view.assistant.conversation_id)
