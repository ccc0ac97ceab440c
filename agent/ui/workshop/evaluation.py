"""Scoring triage, with a confusion chart before and after learning."""

import streamlit as st

from agent.context import Context
from agent.mail.triage.evaluation import Confusion, read_labelled
from agent.ui.shell.session import errors_shown, job_result, start_job
from agent.ui.widgets.mail_view import CLASSES
from agent.ui.widgets.text import counted
from agent.workshop.evaluate import Comparison, compare, sample_cases


def show_evaluation(context: Context) -> None:
    with st.container(border=True):
        file = st.file_uploader("Labelled JSON Lines, with `label` and `raw` on each line", max_upload_size=50)
        st.caption("With no file, the samples are scored. Those that you moved in the Inbox have your label.")
        with st.container(horizontal=True, vertical_alignment="center"):
            asked = st.button("Run triage", type="primary", icon=":material/play_arrow:")
            practise = st.checkbox("Practise first: correct its mistakes on every other mail, and score the rest")
    if asked:
        with errors_shown():
            cases = read_labelled(file.getvalue()) if file else sample_cases(context)
            start_job("evaluation", compare, cases, context, practise)
            st.rerun()
    result: Comparison | None = job_result("evaluation", "Sorting…")
    if not result:
        return
    before, after = st.columns(2)
    with before.container(border=True):
        _show_confusion("Before learning: default memory", result.before)
    with after.container(border=True):
        practice = f" and {counted(result.corrections, 'correction')}" if result.corrections else ""
        _show_confusion(f"After learning: your memory{practice}", result.after)
    if result.misses:
        st.caption("Where the verdict after learning differs from the label")
        rows = [
            {"Mail": case.email.subject, "Label": case.label, "Verdict": verdict.classification, "Why": verdict.reason}
            for case, verdict in result.misses
        ]
        st.dataframe(rows, hide_index=True)


def _show_confusion(title: str, confusion: Confusion) -> None:
    st.metric(title, f"{confusion.accuracy:.0%}")
    st.caption(f"{counted(confusion.total, 'mail')}, {confusion.buried} buried")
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
    st.vega_lite_chart(cells, chart, key=title)
