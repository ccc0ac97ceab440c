"""What is due, promised and unanswered, with the buttons that nudge, snooze and dismiss."""

from collections.abc import Callable
from contextlib import suppress
from datetime import date, timedelta
from html import escape
from typing import Any

import streamlit as st

from agent.assistant import Assistant
from agent.errors import InputError
from agent.follow_ups.items import FollowUp, dismiss, item_table, open_items, snooze
from agent.follow_ups.nudges import needs_nudge, open_nudge
from agent.follow_ups.tracking import unread_messages
from agent.runtime.today import HEADINGS, Today
from agent.scheduling.wording import day_words, due_words
from agent.ui.shell.session import job_result, start_job
from agent.ui.today.day import open_in_approvals
from agent.ui.today.thread import open_thread
from agent.ui.widgets.text import plain

PAGE_SIZE = 5
READING, NUDGING, DISMISSED = "reading-sent-mail", "nudging", "dismissed"


def read_sent_mail(assistant: Assistant) -> None:
    """Have new sent mail read in the background. After a failure, only Retry asks the model again."""
    job = st.session_state.get(READING)
    if (not job or (job.done() and not job.exception())) and unread_messages(assistant.context):
        start_job(READING, assistant.follow_ups)
    has_failed = (job := st.session_state.get(READING)) and job.done() and job.exception()
    job_result(READING, "Reading your sent mail for requests and promises…")
    if has_failed:
        st.button("Retry", on_click=st.session_state.pop, args=(READING,))


def show_follow_ups(assistant: Assistant, today: Today) -> None:
    if errand := job_result(NUDGING, "Drafting the nudge…"):
        del st.session_state[NUDGING]
        open_in_approvals(errand.id)
    snoozed = open_items(assistant.context, snoozed=True)
    if not today.follow_ups:
        st.subheader("Follow-ups", anchor=False)
        nothing = "Nothing is due, promised or unanswered" + (", apart from what you snoozed." if snoozed else ".")
        st.caption("Some of your sent mail has not been read yet." if unread_messages(assistant.context) else nothing)
    for kind, heading in HEADINGS.items():
        if items := today.of_kind(kind):
            st.subheader(heading, anchor=False)
            rows, pages = st.container(gap="xsmall"), -(-len(items) // PAGE_SIZE)
            page = st.pagination(pages, key=f"page-{kind}-{pages}") if pages > 1 else 1
            with rows:
                for item in items[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]:
                    _show_item(assistant, item, today.day)
    if item := st.session_state.get(DISMISSED):
        label = f"Bring back “{plain(item.what[:50])}”"
        st.button(label, type="tertiary", icon=":material/undo:", on_click=_bring_back, args=(assistant,))
    if snoozed:
        _show_snoozed(assistant, snoozed, today.day)


def _show_item(assistant: Assistant, item: FollowUp, today: date) -> None:
    context = assistant.context
    since = f"{'Nudged' if item.was_nudged else 'Asked'} {day_words(context.local_day(item.since), today)}"
    facts = [item.who or "Reminder", item.subject[:60] * (item.subject != item.what), since * (item.kind == "waiting")]
    facts += [due_words(item.due, today)] if item.due else []
    late = " late" if item.due and item.due < today else ""
    with st.container(key=f"item-{item.id}", gap=None):
        st.html(
            f'<div class="item">{escape(item.what)}'
            f'<div class="quiet{late}">{escape(" · ".join(filter(None, facts)))}</div></div>'
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            if errand := open_nudge(context, item):
                if st.button("Open the nudge", f"nudge-{item.id}", type="tertiary", icon=":material/outgoing_mail:"):
                    open_in_approvals(errand.id)
            elif needs_nudge(context, item):
                _action("Draft a nudge", item, "outgoing_mail", start_job, NUDGING, assistant.nudge, item.id)
            if context.archive.get(item.mail_id) and _action("Thread", item, "forum"):
                open_thread(assistant, item.mail_id)
            with st.popover("Snooze", type="tertiary", icon=":material/snooze:"):
                for label, day in _snooze_days(assistant, today).items():
                    _action(label, item, "event", snooze, context, item.id, day)
            _action("Dismiss" if item.kind == "waiting" else "Done", item, "check", _dismiss, assistant, item)


def _show_snoozed(assistant: Assistant, items: list[FollowUp], today: date) -> None:
    with st.expander(f"Snoozed ({len(items)})"):
        for item in items:
            with st.container(horizontal=True, vertical_alignment="center"):
                until = day_words(item.snoozed_until or today, today)
                st.html(f'<div class="item">{escape(item.what)}<div class="quiet">Until {until}</div></div>')
                _action("Wake", item, "alarm", snooze, assistant.context, item.id, None)


def _action(label: str, item: FollowUp, icon: str, work: Callable[..., object] | None = None, *args: Any) -> bool:
    def click() -> None:
        with suppress(InputError):  # an answer has closed the item meanwhile, which the redrawn page shows
            if work:
                work(*args)

    return st.button(label, f"{label}-{item.id}", type="tertiary", icon=f":material/{icon}:", on_click=click)


def _snooze_days(assistant: Assistant, today: date) -> dict[str, date]:
    coming = (today + timedelta(days) for days in range(1, 8))
    working_day = next(day for day in coming if day.weekday() in assistant.context.settings.working_days)
    days = (working_day, today + timedelta(7), today + timedelta(28))
    return {f"Until {day_words(day, today)}": day for day in days}


def _dismiss(assistant: Assistant, item: FollowUp) -> None:
    dismiss(assistant.context, item.id)
    st.session_state[DISMISSED] = item


def _bring_back(assistant: Assistant) -> None:
    if item := st.session_state.pop(DISMISSED, None):
        item_table(assistant.context).put(item)
