"""The Settings page's choice of engine."""

from typing import Any

import streamlit as st

from agent.errors import InputError
from agent.models.ollama import installed_models, ollama_address
from agent.settings import Settings
from agent.ui.settings.forms import saved, secret_field
from agent.ui.shell.session import errors_shown, job_result, start_job
from agent.ui.widgets.text import plain
from agent.views.settings import SettingsView
from agent.visitors import Visitor

ENGINES = {
    "Built-in": "A small model on this machine sorts mail, and replies are composed from what each mail asks.",
    "Mixed": "For a slow or paid model. The built-in classifier sorts, so only mail that needs an answer costs a call.",
    "Language model": "The model reads every mail, and writes the replies.",
}


def engine_form(visitor: Visitor) -> None:
    view = SettingsView(visitor.assistant)
    settings = view.settings
    current = "Built-in" if not view.has_model else "Mixed" if settings.builtin_triage else "Language model"
    offered = list(ENGINES) if view.can_use_model or not visitor.is_guest else [current]
    with st.container(border=True):
        st.subheader("Engine", anchor=False)
        engine = st.radio("Engine", offered, offered.index(current), horizontal=True, label_visibility="collapsed")
        st.caption(ENGINES[engine])
        values: dict[str, Any] = {"builtin_engine": engine == "Built-in"}
        if engine != "Built-in":
            values["builtin_triage"] = engine == "Mixed"
            values |= {} if visitor.is_guest else _server_fields(settings)
            with st.container(horizontal=True):
                values["judge_drafts"] = st.toggle("Judge drafts", settings.judge_drafts)
                values["judge_chat"] = st.toggle("Judge chat answers", settings.judge_chat)
            st.caption("The text of the mail that the model reads, and your relevant preferences, go to its server.")
        with st.container(horizontal=True):
            save = st.button("Save", key="save-engine")
            find = not visitor.is_guest and st.button("Use Ollama on this computer", icon=":material/computer:")
        with errors_shown():
            if save:
                _save(visitor, values)
            if find:
                st.session_state.update(ollama_models=[], ollama_test=None)
                st.session_state["ollama_models"] = installed_models()
            _offer_ollama(visitor, mixed=engine == "Mixed")
        if result := job_result("ollama_test", "Asking the model for a short reply. That can take a minute…"):
            st.success(plain(result), icon=":material/check_circle:")


def _server_fields(settings: Settings) -> dict[str, Any]:
    values: dict[str, Any] = {}
    values["base_url"] = st.text_input(
        "Server", settings.base_url, placeholder="Empty for OpenAI, or a compatible server's address"
    ).strip()
    with st.container(horizontal=True):
        values["model"] = st.text_input(
            "Model", settings.model, help="Its name on that server, or `provider:name`, such as `anthropic:claude-…`."
        ).strip()
        values |= secret_field("api_key", "API key", bool(settings.api_key))
    with st.container(horizontal=True):
        values["judge_model"] = st.text_input("Judge's model", settings.judge_model, placeholder="The same model")
        values["concurrency"] = st.number_input("Calls at once", 1, 64, settings.concurrency)
        seconds = float(settings.model_timeout)
        values["model_timeout"] = st.number_input("Time-out in seconds", min(1.0, seconds), None, seconds, 30.0, "%g")
    why = "For a server that refuses a schema, a temperature or a limit on the answer's length."
    values["plain_requests"] = st.toggle("Plain requests", settings.plain_requests, help=why)
    return values


def _save(visitor: Visitor, values: dict[str, Any]) -> None:
    given_in_code = SettingsView(visitor.assistant).has_model_from_code
    if not (values["builtin_engine"] or given_in_code or visitor.settings_with(**values).names_language_model):
        raise InputError("Give an API key for OpenAI, or the address of another server.")
    visitor.change(**values)
    st.session_state.update(ollama_models=[], ollama_test=None)
    saved()


def _offer_ollama(visitor: Visitor, mixed: bool) -> None:
    """Use Ollama's model at once if it has only one.

    Otherwise the owner picks one, since loading a large model takes long.
    """
    if not (models := st.session_state.get("ollama_models")):
        return
    name = models[0] if len(models) == 1 else st.selectbox("Installed models", models, None)
    if name:
        # Ollama answers one request at a time, and those in its queue would run out of time.
        server = {"base_url": f"{ollama_address()}/v1", "model": name, "judge_model": "", "concurrency": 1}
        visitor.change(**server, builtin_engine=False, builtin_triage=mixed)
        st.session_state["ollama_models"] = []
        start_job("ollama_test", SettingsView(visitor.assistant).test_model)
        saved()
