"""The Memory page's chart of how often Steward's work is accepted unchanged."""

import streamlit as st

from agent.assistant import Assistant
from agent.views.memory import MemoryView

WINDOW = 10
MAX_POINTS = 200


def show_progress(assistant: Assistant) -> None:
    accepted, kept = MemoryView(assistant).unchanged()
    st.caption(f"If Steward is learning, these lines rise. Each point is the share among the latest {WINDOW}.")
    drafts, sorting = st.columns(2, border=True)
    with drafts:
        _chart("Drafts accepted unchanged", "Draft", accepted, "Decide on a draft in Approvals.")
    with sorting:
        _chart("Mail left where Steward sorted it", "Mail", kept, "Add mail in the Inbox.")


def _chart(title: str, unit: str, unchanged: list[bool], first_step: str) -> None:
    if not unchanged:
        st.metric(title, "–")
        st.caption(f"Nothing to count yet. {first_step}")
        return
    st.metric(title, f"{sum(unchanged) / len(unchanged):.0%}")
    st.caption(f"{sum(unchanged):,} of {len(unchanged):,}")
    ends = range(len(unchanged), 0, -(len(unchanged) // MAX_POINTS + 1))
    points = [{"number": end, "share": sum(unchanged[:end][-WINDOW:]) / min(end, WINDOW)} for end in ends]
    axes = {
        "x": {"field": "number", "title": f"{unit}, in order", "axis": {"tickMinStep": 1, "format": "d"}},
        "y": {"field": "share", "title": None, "axis": {"format": "%", "tickCount": 4}, "scale": {"domain": [0, 1]}},
    }
    colour = "#16917f"
    line = {"type": "line", "color": colour, "strokeWidth": 3, "point": len(points) <= 40 and {"color": colour}}
    encoding = {name: axis | {"type": "quantitative"} for name, axis in axes.items()}
    st.vega_lite_chart(points, {"mark": line, "encoding": encoding}, height=280)
