"""Steward's navigation. Run it with `streamlit run streamlit_app.py`."""

from contextlib import nullcontext

import streamlit as st
from starlette.middleware import Middleware

from agent.ui.shell.cookie import VisitorCookie
from agent.ui.shell.look import dress

PAGES = {
    "inbox": "inbox",
    "today": "today",
    "approvals": "approval",
    "restaurants": "restaurant",
    "chat": "chat",
    "memory": "psychology",
    "workshop": "account_tree",
    "settings": "settings",
}


def main() -> None:
    dress()
    # On screen while LangGraph is first imported. A spinner starts a thread, so later redraws have none.
    with nullcontext() if st.session_state else st.spinner("Starting Steward…"):
        from agent.ui.shell import frame

    waiting = frame.count_waiting()
    titles = {"approvals": f"Approvals ({waiting})"} if waiting else {}
    pages = [
        st.Page(f"pages/{name}.py", title=titles.get(name, name.title()), icon=f":material/{icon}:")
        for name, icon in PAGES.items()
    ]
    frame.show(st.navigation(pages, position="top"))


# With a plain script, a cold deep link would run its page without the navigation.
app = st.App(main, middleware=[Middleware(VisitorCookie)])
