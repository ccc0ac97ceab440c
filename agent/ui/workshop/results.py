"""Running a trial, and showing two results side by side: two runs, or two evaluations."""

import json
from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st

from agent.text import counted
from agent.ui.shell.session import job_result, start_job
from agent.ui.widgets.mail_view import CLASSES
from agent.views.workshop import WorkshopView
from agent.workshop.forks import Course
from agent.workshop.results import Confusion, Evaluation
from agent.workshop.setups import Comparison

RESULTS = {True: "Passed", False: "Missed", None: "Ran"}
ROWS_IN_FULL = 20


def show_courses(courses: dict[str, Course]) -> None:
    for column, (title, course) in zip(st.columns(2), courses.items(), strict=True):
        with column.container(border=True, height="stretch"):
            st.subheader(title, anchor=False)
            st.text(course.summary)
            for call in course.proposals:
                show_call(call)


def show_call(call: Mapping[str, Any]) -> None:
    lines = [
        str(value) if name == "content" else f"{name}: {as_text(value)}"
        for name, value in call["args"].items()
        if value
    ]
    st.code("\n".join([f"{call['name']}", *lines]), language=None, wrap_lines=True)


def as_text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


def show_comparison(result: Comparison, names: tuple[str, str]) -> None:
    before, after = result.before, result.after
    for side, column in enumerate(st.columns(2)):
        with column.container(border=True):
            _show_totals(names[side], (before, after)[side], side)
    differences = before.differences(after)
    missed = [pair for pair in zip(before.rows, after.rows, strict=True) if any(row.misses for row in pair)]
    shown = differences + [pair for pair in missed if pair not in differences]
    st.caption(f"{counted(len(differences), 'case')} came out differently. {counted(len(missed), 'case')} had a miss.")
    for left, right in shown[:ROWS_IN_FULL]:
        with st.container(border=True, gap="xsmall"):
            st.text(left.subject)
            for column, row in zip(st.columns(2), (left, right), strict=True):
                column.badge(RESULTS[row.passed], color="orange" if row.misses else "green" if row.passed else "gray")
                column.text(row.summary)
    with st.expander("Every case", expanded=len(shown) > ROWS_IN_FULL):
        sides = [
            {"Mail": a.subject, "Left": RESULTS[a.passed], "Left in full": a.summary}
            | {"Right": RESULTS[b.passed], "Right in full": b.summary}
            for a, b in zip(before.rows, after.rows, strict=True)
        ]
        st.dataframe(sides, hide_index=True)
    both = {"before": before.model_dump(mode="json"), "after": after.model_dump(mode="json")}
    st.download_button("Download as JSON", json.dumps(both), "evaluation.json", icon=":material/download:")


def _show_totals(title: str, evaluation: Evaluation, side: int) -> None:
    st.metric(title, f"{evaluation.passed} of {evaluation.checked} passed")
    facts = [counted(evaluation.model_calls, "model call"), counted(evaluation.tokens, "token")]
    if (confusion := evaluation.confusion).total:
        facts[:0] = [f"{confusion.accuracy:.0%} sorted right", f"{confusion.buried} ignored that needed an answer"]
    st.caption(" · ".join(facts))
    if confusion.total:
        _show_confusion(confusion, f"confusion-{side}")


def _show_confusion(confusion: Confusion, key: str) -> None:
    cells = [{"Label": a, "Verdict": b, "Mails": confusion.counts[a, b]} for a in CLASSES for b in CLASSES]
    axis = {"type": "nominal", "sort": list(CLASSES), "axis": {"labelAngle": 0}}
    shade = {
        "color": {"condition": {"test": "datum.Label == datum.Verdict", "value": "#1a9486"}, "value": "#e26e30"},
        "opacity": {
            "field": "Mails",
            "type": "quantitative",
            "scale": {"type": "sqrt", "range": [0.04, 0.75]},
            "legend": None,
        },
    }
    ink = "#e6ecea" if st.context.theme.type == "dark" else "#1f2a2a"
    chart = {
        "height": 250,
        "encoding": {"x": {"field": "Verdict", **axis}, "y": {"field": "Label", **axis}},
        "layer": [
            {"mark": "rect", "encoding": shade},
            {"mark": {"type": "text", "fontSize": 18, "color": ink}, "encoding": {"text": {"field": "Mails"}}},
        ],
    }
    st.vega_lite_chart(cells, chart, key=key)


def result_for(view: WorkshopView, key: str, given: object, asked: bool, work: Callable[[], object]) -> Any:
    """Start the work if `asked`. Its result is given for as long as `given`, the settings and memory stay the same."""
    state = (given, view.version)
    if asked:
        st.session_state[f"{key}-given"] = state
        start_job(key, work)
        st.rerun()
    return job_result(key, "Running in a sandbox…") if st.session_state.get(f"{key}-given") == state else None
