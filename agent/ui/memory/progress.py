"""The Memory page's chart of how often Steward's work is accepted unchanged."""

from collections.abc import Iterable

import streamlit as st

from agent.assistant import Assistant
from agent.mail.decisions import Decision
from agent.mail.message import Mail
from agent.mail.triage.corrections import corrected_mails

LATEST = 500  # mails and decisions that are charted
WINDOW = 10
MAX_POINTS = 200
DRAFTS = ("write_email", "schedule_meeting")


def drafts_unchanged(decisions: Iterable[Decision]) -> list[bool]:
    """Whether each first draft was accepted as it was. Accepting it after feedback does not count."""
    first: dict[tuple[str, str], bool] = {}
    for decision in decisions:
        if decision.action in DRAFTS:
            first.setdefault((decision.mail_id, decision.action), decision.answer == "accept")
    return list(first.values())


def sorting_unchanged(mails: Iterable[Mail], decisions: Iterable[Decision]) -> list[bool]:
    """Whether each sorted mail stayed where it was put."""
    moved = corrected_mails(decisions)
    return [mail.id not in moved for mail in mails if mail.classification]


def show_progress(assistant: Assistant) -> None:
    decisions = assistant.context.decisions.latest(LATEST)[::-1]
    st.caption(f"If Steward is learning, these lines rise. Each point is the share among the latest {WINDOW}.")
    drafts, sorting = st.columns(2, border=True)
    with drafts:
        _chart("Drafts accepted unchanged", "Draft", drafts_unchanged(decisions), "Decide on a draft in Approvals.")
    with sorting:
        kept = sorting_unchanged(assistant.context.mails.latest(LATEST)[::-1], decisions)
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
