"""Forking a run, and comparing the fork with what happened."""

from functools import partial
from typing import Any

import streamlit as st
from langchain_core.messages import ToolCall

from agent.context import Context
from agent.mail.tools.registry import tool_named
from agent.runtime.traces import Run
from agent.ui.shell.session import job_result, start_job
from agent.ui.workshop.trace import choose_run
from agent.workshop.forks import Course, Pause, answer_to, course_of, fork_mail, fork_turn, pauses

ANSWERS = {"response": "Give feedback", "edit": "Edit", "accept": "Accept", "ignore": "Ignore"}


def show_what_if(context: Context) -> None:
    st.caption("A fork runs in a sandbox. It never sends, books or teaches.")
    if not (run := choose_run(context, "mail", "chat", "dining")):
        return
    at = None
    with st.container(border=True):
        if run.kind == "mail":
            at = _choose_pause(context, run)
            work = partial(fork_mail, context, run, at, _choose_answer(context, at) if at else None)
        else:
            work = partial(fork_turn, context, run, st.text_input("Ask instead", run.title))
        key = f"fork-{run.id}-{at and at.call['id']}"
        with st.container(horizontal=True, vertical_alignment="center"):
            asked = st.button("Run the fork", type="primary", icon=":material/fork_right:")
            forget = st.checkbox("Without learned memory")
    if asked:
        start_job(key, work, not forget)
        st.rerun()
    if forked := job_result(key, "Running the fork…"):
        happened = course_of(context, run, at) if run.kind == "mail" else answer_to(context, run)
        for column, title, course in zip(st.columns(2), ("What happened", "The fork"), (happened, forked), strict=True):
            with column.container(border=True, height="stretch"):
                _show_course(title, course)


def _choose_pause(context: Context, run: Run) -> Pause | None:
    found = [None, *pauses(context, run.id)]
    names = [
        f"Pause {n}: {tool_named(context, at.call['name']).label}" if at else "The start" for n, at in enumerate(found)
    ]
    return found[names.index(st.radio("Fork at", names, len(names) - 1, horizontal=True, key=f"at-{run.id}"))]


def _choose_answer(context: Context, at: Pause) -> dict[str, Any]:
    id, allowed = at.call["id"], [kind for kind in ANSWERS if kind in tool_named(context, at.call["name"]).answers]
    proposal, answer = st.columns(2)
    with proposal:
        _show_call(at.call)
    with answer:
        kind = st.radio("Answer", allowed, format_func=ANSWERS.__getitem__, horizontal=True, key=f"kind-{id}")
        if kind == "response":
            return {
                "type": kind,
                "args": st.text_input("Your words", placeholder="Make it 15 minutes", key=f"say-{id}"),
            }
        if kind == "edit":
            fields = {
                name: st.text_area(name, _as_text(value), "content", key=f"fork-{name}-{id}")
                for name, value in at.call["args"].items()
            }
            return {"type": kind, "args": {"args": fields}}
    return {"type": kind}


def _show_course(title: str, course: Course) -> None:
    st.subheader(title, anchor=False)
    st.text(course.summary)
    for call in course.proposals:
        _show_call(call)


def _show_call(call: ToolCall) -> None:
    lines = [
        value if name == "content" else f"{name}: {_as_text(value)}" for name, value in call["args"].items() if value
    ]
    st.code("\n".join([f"{call['name']}", *lines]), language=None, wrap_lines=True)


def _as_text(value: Any) -> str:
    return ", ".join(value) if isinstance(value, list) else str(value)
