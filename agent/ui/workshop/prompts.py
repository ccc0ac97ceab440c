"""Editing a prompt, and seeing what the old and the new wording make of the same input."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from agent.plugins import PROMPT_NAMES
from agent.runtime.turns import MAX_MESSAGE
from agent.ui.workshop.evaluation import cases_in, choose_cases
from agent.ui.workshop.jobs import result_for
from agent.ui.workshop.results import show_comparison, show_courses
from agent.wiring import AppContext
from agent.workshop.cases import EvalCase, Expected
from agent.workshop.forks import try_mail, try_message
from agent.workshop.setups import Comparison, compare, sample_cases, with_prompt

MAX_PROMPT = 12_000
SIDES = ("Old wording", "New wording")
PURPOSES = {
    "read": "Sorts a mail, and reads what it asks.",
    "reply": "Chooses the next step on a mail, and writes the reply.",
    "feedback": "Reads what you say about a proposal.",
    "chat": "Answers in Chat.",
    "dining": "Chooses a restaurant.",
    "judge": "Criticises a draft. The judge is switched on for this trial.",
}
MESSAGES = {"chat": "What do you know about me?", "dining": "Dinner in Port Ellery"}

Trial = tuple[object, Callable[[AppContext, AppContext], Any]]  # its input, and how to run it on the old and the new


def show_prompts(context: AppContext) -> None:
    st.caption("A trial runs in a sandbox. It never sends, books or teaches, and Steward keeps its own wording.")
    if not context.model:
        st.info("Only a language model reads prompts. Choose one in Settings to try your wording.")
    name = st.radio("Prompt", PROMPT_NAMES, PROMPT_NAMES.index("reply"), str.capitalize, horizontal=True)
    with st.container(border=True):
        text = _edit(context, name)
        given, run = _choose_message(name) if name in MESSAGES else _choose_mail(context, name)
        with st.container(horizontal=True):
            asked = st.button(
                "Run old and new", type="primary", icon=":material/play_arrow:", disabled=not context.model
            )
            with st.popover("Keep this wording", icon=":material/code:"):
                st.write("Put this in the Python file that `STEWARD_PLUGINS` names. `steward init` writes one.")
                st.code(f"prompts = {{{name!r}: {text!r}}}", wrap_lines=True)

    def work() -> Any:
        old = replace(context, settings=context.settings.changed(judge_drafts=True)) if name == "judge" else context
        return run(old, with_prompt(old, name, text))

    result = result_for(context, "prompt-trial", (name, text, given), asked, work)
    if result and text.strip() == context.prompt(name).strip():
        st.caption("The wording is unchanged, so any difference is the model's own variation.")
    if isinstance(result, Comparison):
        show_comparison(result, SIDES)
    elif result:
        show_courses(dict(zip(SIDES, result, strict=True)))


def _edit(context: AppContext, name: str) -> str:
    """Streamlit forgets a field that is off the screen, so each edit is also kept under a key of its own."""
    edits, key = st.session_state.setdefault("prompt-edits", {}), f"prompt-{name}"
    st.session_state.setdefault(key, edits.get(name, context.prompt(name)))
    label = f"{PURPOSES[name]} Steward adds the facts and the shape of the answer."
    edits[name] = st.text_area(label, height=200, max_chars=MAX_PROMPT, key=key)
    st.button(
        "Restore the old wording",
        type="tertiary",
        icon=":material/undo:",
        on_click=lambda: st.session_state.update({key: context.prompt(name)}),
        disabled=edits[name] == context.prompt(name),
    )
    return edits[name]


def _choose_message(name: str) -> Trial:
    text = st.text_input("Your message", MESSAGES[name], MAX_MESSAGE)
    return text, lambda *setups: [try_message(setup, text, name == "dining") for setup in setups]


def _choose_mail(context: AppContext, name: str) -> Trial:
    if st.radio("Try it on", ("A sample mail", "The evaluation"), horizontal=True) == "The evaluation":
        file = choose_cases()
        # The samples expect only a class, which no prompt but `read` can change.
        return file and file.file_id, lambda *pair: compare(cases_in(file, context), *pair, always_draft=name != "read")
    samples = {email.subject: email for email, it in sample_cases(context) if name == "read" or it.label == "respond"}
    first, second = st.columns(2)
    email = samples[first.selectbox("Mail", samples)]
    answer = second.text_input("Your answer, if it asks you", max_chars=500)
    feedback = second.text_input("Your feedback", "Make it shorter", 500) if name == "feedback" else ""
    first.container(height=120).text(email.latest_text)
    case = EvalCase(email, Expected(answer=answer, feedback=feedback))
    return (email.subject, answer, feedback), lambda *setups: [try_mail(setup, case) for setup in setups]
