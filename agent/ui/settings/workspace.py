"""The workspace on the Settings page."""

import streamlit as st

from agent.runtime.connections import last_workspace
from agent.ui.settings.forms import saved
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain
from agent.visitors import Visitor


def workspace_form(visitor: Visitor) -> None:
    workspace = visitor.assistant.context.settings.workspace
    with st.container(border=True):
        st.subheader("Workspace", anchor=False)
        if workspace:
            st.markdown(f"Everything is kept in {'PostgreSQL' if '://' in workspace else plain(workspace)}.")
            if not (visitor.given.workspace or last_workspace()):
                st.caption("Set `STEWARD_WORKSPACE` to it in `.env`, and it opens at each start.")
        else:
            st.caption(
                "Mail, approvals, memory and connections are lost when Steward stops, or when you open a workspace. "
                "Save them as a new workspace to keep them."
            )
        target = st.text_input("A folder, or a postgresql:// URL", "" if workspace else "~/steward").strip()
        with st.container(horizontal=True):
            save, open_it = not workspace and st.button("Save as a workspace"), st.button("Open an existing one")
        if save or open_it:
            with errors_shown(), st.spinner("Saving…" if save else "Opening…"):
                (visitor.save_as_workspace if save else visitor.open_workspace)(target)
                saved()
