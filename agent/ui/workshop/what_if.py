"""Forking a run, and comparing the fork with what happened."""

from functools import partial
from typing import Any

import streamlit as st

from agent.runtime.traces import Run
from agent.ui.workshop.results import as_text, result_for, show_call, show_courses
from agent.ui.workshop.trace import choose_run
from agent.views.workshop import WorkshopView
from agent.workshop.forks import Pause

ANSWERS = {"response": "Give feedback", "edit": "Edit", "accept": "Accept", "ignore": "Ignore"}
HINTS = {"schedule_meeting": "Make it 15 minutes", "write_email": "Shorter and less formal"}


def show_what_if(view: WorkshopView) -> None:
    st.caption("A fork runs in a sandbox. It never sends, books or teaches.")
    if not (run := choose_run(view, "mail", "chat", "dining")):
        return
    at = None
    with st.container(border=True):
        if run.kind == "mail":
            at = _choose_pause(view, run)
            change = _choose_answer(view, at) if at else None
            work = partial(view.fork_mail, run, at, change)
        else:
            change = st.text_input("Ask instead", run.title)
            work = partial(view.fork_turn, run, change)
        with st.container(horizontal=True, vertical_alignment="center"):
            asked = st.button("Run the fork", type="primary", icon=":material/fork_right:")
            forget = st.checkbox("Without learned memory")
    if forked := result_for(view, "fork", (run.id, at, change, forget), asked, partial(work, not forget)):
        show_courses({"What happened": view.what_happened(run, at), "The fork": forked})


def _choose_pause(view: WorkshopView, run: Run) -> Pause | None:
    found = [None, *view.pauses(run)]
    names = [f"Pause {n}: {view.tool(at.call['name']).label}" if at else "The start" for n, at in enumerate(found)]
    return found[names.index(st.radio("Fork at", names, len(names) - 1, horizontal=True, key=f"at-{run.id}"))]


def _choose_answer(view: WorkshopView, at: Pause) -> dict[str, Any]:
    id, allowed = at.call["id"], [kind for kind in ANSWERS if kind in view.tool(at.call["name"]).answers]
    proposal, answer = st.columns(2)
    with proposal:
        show_call(at.call)
    with answer:
        kind = st.radio("Answer", allowed, format_func=ANSWERS.__getitem__, horizontal=True, key=f"kind-{id}")
        if kind == "response":
            return {
                "type": kind,
                "args": st.text_input("Your words", placeholder=HINTS.get(at.call["name"]), key=f"say-{id}"),
            }
        if kind == "edit":
            fields = {
                name: st.text_area(name, as_text(value), "content", key=f"fork-{name}-{id}")
                for name, value in at.call["args"].items()
            }
            changes = {name: text for name, text in fields.items() if text != as_text(at.call["args"][name])}
            return {"type": kind, "args": {"args": changes}}
    return {"type": kind}
