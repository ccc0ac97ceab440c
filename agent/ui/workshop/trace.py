"""Choosing a run, and showing it on the graph and step by step."""

import json
import re

import streamlit as st

from agent.runtime.traces import Run, TraceStep
from agent.ui.widgets.text import plain
from agent.views.workshop import WorkshopView

RUNS_LISTED = 100
GIST = re.compile(r'"(?:call|classification)": "(\w+)"')  # the tool called, or the class chosen
KINDS = {"mail": "Mail", "learning": "Lesson", "chat": "Chat", "dining": "Restaurants"}


def choose_run(view: WorkshopView, *kinds: str) -> Run | None:
    everything = view.runs(*kinds)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        picker = st.container()
        words = st.text_input("Find a run", width=220, icon=":material/search:").casefold() if everything else ""
    found = [run for run in everything if words in run.title.casefold()]
    runs = {run.id: run for run in found[:RUNS_LISTED]}
    if not runs:
        picker.info("No runs here yet. Sort a mail, chat, or ask for a restaurant.", icon=":material/route:")
        return None
    waiting = [id for id, run in runs.items() if view.is_paused(run)]
    first = next((id for id in (st.session_state.get("run"), *waiting[-1:]) if id in runs), None)
    st.session_state["run"] = chosen = picker.selectbox(
        "Run",
        runs,
        list(runs).index(first) if first else 0,
        lambda id: f"{KINDS[runs[id].kind]}: {runs[id].title[:90]}",
    )
    return runs[chosen]


def show_trace(view: WorkshopView) -> None:
    run = choose_run(view)
    drawing, steps = st.columns([6, 5], gap="medium")
    with drawing.container(border=True):
        st.graphviz_chart(view.drawing(run), width="stretch")
        st.caption("Drawn from the compiled graph. :green[**Green**] ran and :orange[**orange**] waits for you.")
    if not run:
        return
    with steps.container(gap="xsmall"):
        # A node that only wraps a subgraph would repeat its steps and their time.
        wrappers = {step.node.rpartition(":")[0] for step in run.steps}
        for number, step in enumerate((step for step in run.steps if step.node not in wrappers), 1):
            _show_step(number, step)


def _show_step(number: int, step: TraceStep) -> None:
    facts = [f"{step.seconds * 1000:,.0f} ms", *([f"{step.tokens:,} tokens"] if step.tokens else [])]
    facts += GIST.findall(step.change)[:1]
    facts += dict.fromkeys(kind for kind, _ in step.notes if kind != "progress")
    state = ":orange-badge[paused]" if step.paused else ":red-badge[failed]" if step.error else ""
    with st.expander(
        f"{number}\\. **{plain(step.node.replace(':', ' › '))}** {state} :gray[{plain(' · '.join(facts))}]"
    ):
        if step.paused:
            st.caption("`interrupt()` saved a checkpoint here. On your answer, this node runs again from its top.")
        for title, text in [*step.notes, ("error", step.error), ("state change", _indented(step.change))]:
            if text:
                st.caption(title.capitalize())
                st.code(text, language="json" if title == "state change" else None, wrap_lines=True)


def _indented(change: str) -> str:
    try:
        return json.dumps(json.loads(change), indent=2, ensure_ascii=False).removeprefix("{}")
    except ValueError:  # a long one was cut short
        return change
