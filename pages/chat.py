"""Chat: an assistant that remembers, and that can read the inbox and the calendar."""

import streamlit as st

from agent.ui.chat.conversation import AVATARS, show_conversation
from agent.ui.shell.session import current_assistant

SUGGESTIONS = (
    "What needs me?",
    "Am I free tomorrow afternoon?",
    "Remember that my manager is Dana",
    "Who is my boss?",
    "What do you know about me?",
)

assistant = current_assistant()
if not assistant.turn and not assistant.context.conversation.recent(1, assistant.conversation_id):
    st.chat_message("assistant", avatar=AVATARS["assistant"]).write(
        "Tell me something, and ask about it in any later conversation: I show the memories that I used. "
        "I can also read your inbox, check when you are free, and find a place to eat."
    )
show_conversation(assistant, "chat", "Ask something, or say what to remember", SUGGESTIONS)
