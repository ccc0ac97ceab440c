"""The page's frame and the few styles that the theme cannot express."""

from pathlib import Path

import streamlit as st

HERE = Path(__file__).parent


def dress() -> None:
    st.set_page_config(page_title="Steward", page_icon=str(HERE / "icon.svg"), layout="wide")
    st.logo(str(HERE / "logo.svg"), size="large")
    st.html(HERE / "style.css")
