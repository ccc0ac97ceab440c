"""Chat: an assistant that remembers, and that can read your mail and calendar and prepare actions."""

import streamlit as st

from agent.ui.chat.conversation import AVATARS, show_conversation
from agent.ui.shell.session import current_assistant
from agent.views.chat import ChatView

SUGGESTIONS = (
    "What needs me?",
    "What needs a reply?",
    "Am I free tomorrow afternoon?",
    "Remember that my manager is Dana",
    "Who is my manager?",
    "What do you know about me?",
)

view = ChatView(current_assistant())
if not view.assistant.turn and not view.messages(1):
    st.chat_message("assistant", avatar=AVATARS["assistant"]).write(
        "Ask me about your mail, your calendar, or anything that you have told me: I show my sources. "
        "I can also draft a mail or an invitation for you to approve, set a reminder, and find a place to eat."
    )
show_conversation(view, "chat", "Ask about your mail, or say what to write, book or remember", SUGGESTIONS)
