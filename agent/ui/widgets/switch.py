"""A row of choices whose labels carry live counts."""

import streamlit as st


def switch(key: str, labels: dict[str, str]) -> str:
    """The chosen key of `labels`. Streamlit's segmented control would lose its choice whenever a count changed."""
    chosen = st.session_state.setdefault(key, next(iter(labels)))
    with st.container(horizontal=True, gap=None, width="content", key=f"switch-{key}"):
        for value, label in labels.items():
            kind = "primary" if value == chosen else "secondary"
            st.button(label, f"{key}-{value}", type=kind, on_click=st.session_state.update, kwargs={key: value})
    return chosen
