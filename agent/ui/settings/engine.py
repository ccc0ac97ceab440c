"""The Settings page's choice of engine."""

from typing import Any

import streamlit as st

from agent.runtime.visitors import Visitor
from agent.ui.settings.forms import saved, secret_field
from agent.ui.shell.session import errors_shown, visitors


def engine_form(visitor: Visitor) -> None:
    settings, host = visitor.assistant.context.settings, visitors().settings
    with st.container(border=True):
        st.subheader("Engine", anchor=False)
        engines = ["Built-in", *(["Language model"] if host.uses_language_model or not visitor.is_guest else [])]
        wants_model = (
            st.radio(
                "Engine", engines, int(settings.uses_language_model), horizontal=True, label_visibility="collapsed"
            )
            != "Built-in"
        )
        values: dict[str, Any] = {}
        if not wants_model:
            st.caption("A small model on this machine sorts mail, and replies are composed from what each mail asks.")
        elif not visitor.is_guest:
            values["base_url"] = st.text_input(
                "Server", settings.base_url, placeholder="Empty for OpenAI, or http://localhost:11434/v1 for Ollama"
            )
            with st.container(horizontal=True):
                values["model"] = st.text_input("Model", settings.model)
                values |= secret_field("api_key", "API key", bool(settings.api_key))
            values["judge_model"] = st.text_input("Judge's model", settings.judge_model, placeholder="The same model")
        if wants_model:
            with st.container(horizontal=True):
                values["judge_drafts"] = st.toggle("Judge drafts", settings.judge_drafts)
                values["judge_chat"] = st.toggle("Judge chat answers", settings.judge_chat)
            st.caption("The text of each mail, and your relevant preferences, go to that server.")
        if not st.button("Save", key="save-engine"):
            return
        if (
            wants_model
            and not visitor.is_guest
            and not (values["base_url"] or values.get("api_key") or (settings.api_key and not settings.base_url))
        ):
            st.error("Give an API key for OpenAI, or the address of another server.")
            return
        with errors_shown():
            if visitor.is_guest or not wants_model:
                visitor.use_engine_of(host if wants_model else None)
            visitor.change(**values)
            saved()
