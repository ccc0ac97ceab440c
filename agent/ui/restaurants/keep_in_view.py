"""Keeps the start of an answer on the screen while its cards are drawn below it."""

from pathlib import Path
from urllib.parse import quote

import streamlit as st

SCRIPT = Path(__file__).with_suffix(".js").read_text("utf-8")


def keep_in_view(selector: str, key: str) -> None:
    """Scroll to the element, once for each key."""
    call = f'stewardKeepInView("{selector}", "{quote(key)}")'
    st.html(f"<script>{SCRIPT}{call}</script>", unsafe_allow_javascript=True)
