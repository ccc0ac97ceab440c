"""Chat: an assistant that remembers, and that can read your mail and calendar and prepare actions."""

import streamlit as st

from agent.ui.chat.conversation import AVATARS, show_conversation
from agent.ui.shell.session import current_assistant

SUGGESTIONS = (
    "What needs me?",
    "What needs a reply?",
    "Am I free tomorrow afternoon?",
    "Remember that my manager is Dana",
    "Who is my manager?",
    "What do you know about me?",
)

assistant = current_assistant()
if not assistant.turn and not assistant.context.conversation.recent(1, assistant.conversation_id):
    st.chat_message("assistant", avatar=AVATARS["assistant"]).write(
        "Ask me about your mail, your calendar, or anything that you have told me: I show my sources. "
        "I can also draft a mail or an invitation for you to approve, set a reminder, and find a place to eat."
    )
show_conversation(assistant, "chat", "Ask about your mail, or say what to write, book or remember", SUGGESTIONS)
