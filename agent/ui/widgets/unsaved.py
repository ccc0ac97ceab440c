"""The question that comes before a visit's unsaved work is dropped."""

from collections.abc import Callable

import streamlit as st

from agent.errors import StewardError
from agent.ui.widgets.text import plain


@st.dialog("Drop what you have done here?")
def ask_before_dropping(label: str, go_on: Callable[[], object]) -> None:
    st.write("This visit's mail, drafts and memory are not in a workspace, so they will be gone.")
    with st.container(horizontal=True):
        stays, goes = st.button("Keep them", type="primary"), st.button(label)
    try:
        if goes:
            go_on()
    except StewardError as error:
        st.error(plain(str(error)), icon=":material/error:")
    else:
        if stays or goes:
            st.rerun()
