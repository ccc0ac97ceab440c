"""Editing a prompt, and seeing what the old and the new wording make of the same input."""

from collections.abc import Callable

import streamlit as st

from agent.plugins import PROMPT_NAMES
from agent.runtime.turns import MAX_MESSAGE
from agent.ui.workshop.evaluation import choose_cases
from agent.ui.workshop.results import result_for, show_comparison, show_courses
from agent.views.workshop import WorkshopView
from agent.workshop.cases import EvalCase, Expected
from agent.workshop.setups import Comparison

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

Trial = tuple[object, Callable[[], object]]  # its input, and how to run it


def show_prompts(view: WorkshopView) -> None:
    st.caption("A trial runs in a sandbox. It never sends, books or teaches, and Steward keeps its own wording.")
    if not view.has_model:
        st.info("Only a language model reads prompts. Choose one in Settings to try your wording.")
    name = st.radio("Prompt", PROMPT_NAMES, PROMPT_NAMES.index("reply"), str.capitalize, horizontal=True)
    with st.container(border=True):
        text = _edit(view, name)
        given, work = (_choose_message if name in MESSAGES else _choose_mail)(view, name, text)
        with st.container(horizontal=True):
            asked = st.button(
                "Run old and new", type="primary", icon=":material/play_arrow:", disabled=not view.has_model
            )
            with st.popover("Keep this wording", icon=":material/code:"):
                st.write("Put this in the Python file that `STEWARD_PLUGINS` names. `steward init` writes one.")
                st.code(f"prompts = {{{name!r}: {text!r}}}", wrap_lines=True)

    result = result_for(view, "prompt-trial", (name, text, given), asked, work)
    if result and text.strip() == view.prompt(name).strip():
        st.caption("The wording is unchanged, so any difference is the model's own variation.")
    if isinstance(result, Comparison):
        show_comparison(result, SIDES)
    elif result:
        show_courses(dict(zip(SIDES, result, strict=True)))


def _edit(view: WorkshopView, name: str) -> str:
    """Streamlit forgets a field that is off the screen, so each edit is also kept under a key of its own."""
    edits, key = st.session_state.setdefault("prompt-edits", {}), f"prompt-{name}"
    st.session_state.setdefault(key, edits.get(name, view.prompt(name)))
    label = f"{PURPOSES[name]} Steward adds the facts and the shape of the answer."
    edits[name] = st.text_area(label, height=200, max_chars=MAX_PROMPT, key=key)
    st.button(
        "Restore the old wording",
        type="tertiary",
        icon=":material/undo:",
        on_click=lambda: st.session_state.update({key: view.prompt(name)}),
        disabled=edits[name] == view.prompt(name),
    )
    return edits[name]


def _choose_message(view: WorkshopView, name: str, wording: str) -> Trial:
    text = st.text_input("Your message", MESSAGES[name], MAX_MESSAGE)
    return text, lambda: view.try_on_message(name, wording, text)


def _choose_mail(view: WorkshopView, name: str, wording: str) -> Trial:
    if st.radio("Try it on", ("A sample mail", "The evaluation"), horizontal=True) == "The evaluation":
        file = choose_cases()
        return file and file.file_id, lambda: view.try_on_cases(name, wording, file.getvalue() if file else None)
    samples = {email.subject: email for email, it in view.cases() if name == "read" or it.label == "respond"}
    first, second = st.columns(2)
    email = samples[first.selectbox("Mail", samples)]
    answer = second.text_input("Your answer, if it asks you", max_chars=500)
    feedback = second.text_input("Your feedback", "Make it shorter", 500) if name == "feedback" else ""
    first.container(height=120).text(email.latest_text)
    case = EvalCase(email, Expected(answer=answer, feedback=feedback))
    return (email.subject, answer, feedback), lambda: view.try_on_mail(name, wording, case)
