"""The reflection lab: watch an answer being criticised and revised, or check text of your own."""

import streamlit as st

from agent.reflection.code import check_code
from agent.reflection.lab import MOST_ROUNDS, LabResult
from agent.text import counted
from agent.ui.approvals.editors import show_checks
from agent.ui.shell.session import job_result, start_job
from agent.ui.widgets.text import plain
from agent.views.workshop import WorkshopView

MAIL = "Could you review the budget by Friday? And who is presenting it to the board?"
DRAFT = "Hi Jo,\n\nThanks. The total comes to $48,000, see https://budget.example/final.\n\nBest,\n[Your name]"
CODE = 'def mean(values: list[float]) -> float:\n    return sum(values) / len(value)\n\n\nprint(mean("1, 2, 3"))'
ENDINGS = {
    "approved": "The critic approved.",
    "round limit": "The round limit was reached. The best answer is kept, with its objections.",
    "no change": "A revision changed nothing. The best answer is kept, with its objections.",
    "failed": "The loop could not go on. The best answer so far is kept.",
}


def show_lab(view: WorkshopView) -> None:
    benches = {
        "Check a draft": _check_draft,
        "Check code": _check_code,
        "Answer a question": _answer,
        "Write code": _write,
    }
    benches[st.radio("Try", benches, horizontal=True, label_visibility="collapsed")](view)


def _check_draft(view: WorkshopView) -> None:
    left, right = st.columns(2)
    text = left.text_area("A mail from Jo", MAIL, 170, max_chars=5000)
    draft = right.text_area("A draft reply", DRAFT, 170, max_chars=5000)
    if st.button("Check the draft", type="primary"):
        show_checks(view.check_draft(text, draft))
        _rewriting_needs_a_model(view)


def _check_code(view: WorkshopView) -> None:
    code = st.text_area("Python for Pyright to check. It is never run.", CODE, 200, key="lab-code")
    _forget_if_changed("lab-pyright", code)
    if st.button("Check the code", type="primary"):
        start_job("lab-pyright", check_code, code if "```" in code else f"```python\n{code}\n```")
        st.rerun()
    if (errors := job_result("lab-pyright", "Pyright is checking…")) is not None:
        _show_objections(errors, "Pyright found no errors.")
        _rewriting_needs_a_model(view)


def _answer(view: WorkshopView) -> None:
    if view.has_model and (asked := _ask("lab-answer", "A question", "Why does a LangGraph node restart on resume?")):
        start_job("lab-answer", view.answer_question, *asked)
        st.rerun()
    _show_result(view, "lab-answer", None)


def _write(view: WorkshopView) -> None:
    if view.has_model and (
        asked := _ask("lab-write", "A coding task", "Write a typed function that merges overlapping intervals.")
    ):
        start_job("lab-write", view.write_code, *asked)
        st.rerun()
    _show_result(view, "lab-write", "markdown")


def _ask(key: str, label: str, example: str) -> tuple[str, int] | None:
    task = st.text_area(label, example)
    rounds = st.slider("Maximum rounds", 1, MOST_ROUNDS, 3, width=260)
    _forget_if_changed(key, task, rounds)
    return (task, rounds) if st.button("Run the loop", type="primary") else None


def _forget_if_changed(key: str, *given: object) -> None:
    """A result is shown only beside the input that it came from."""
    if st.session_state.get(f"{key}-given") != given:
        st.session_state.pop(key, None)
    st.session_state[f"{key}-given"] = given


def _show_result(view: WorkshopView, key: str, language: str | None) -> None:
    if not view.has_model:
        st.info("Writing and rewriting need a language model. Choose one in Settings, or try the two checks.")
        return
    result: LabResult | None = job_result(key, "Writing and criticising…")
    if not result:
        return
    (st.warning if result.objections else st.success)(f"{ENDINGS[result.ending]} {plain(result.error)}")
    for number, round in enumerate(result.rounds, 1):
        kept = " :green-badge[kept]" if round.answer == result.answer else ""
        with st.expander(f"Round {number}: {counted(len(round.objections), 'objection')}{kept}", expanded=True):
            answer, critique = st.columns([3, 2])
            answer.code(round.answer, language=language, wrap_lines=True)
            with critique:
                show_checks(round.checks) if round.checks else _show_objections(round.objections, "No objections.")
            if round.difference:
                st.code(round.difference, language="diff", wrap_lines=True)


def _show_objections(objections: list[str], otherwise: str) -> None:
    for objection in objections:
        st.warning(plain(objection), icon=":material/warning:")
    if not objections:
        st.success(otherwise, icon=":material/verified:")


def _rewriting_needs_a_model(view: WorkshopView) -> None:
    if not view.has_model:
        st.caption("These checks need no language model. Rewriting the text to pass them does need one.")
