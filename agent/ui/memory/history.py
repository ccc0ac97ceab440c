"""The Memory page's timeline of changes, and its list of corrections."""

import re
from difflib import SequenceMatcher
from html import escape

import streamlit as st

from agent.assistant import Assistant
from agent.mail.decisions import Decision
from agent.memory.preferences import Preference, Revision
from agent.ui.memory.widgets import TOPICS, action, card, mail_link, paged, text_beside_buttons, when
from agent.ui.widgets.text import plain
from agent.views.lessons import LessonsView
from agent.views.preferences import PreferencesView

THINGS = {"write_email": "a reply", "schedule_meeting": "an invitation", "Question": "a question", "notify": "a notice"}
DEEDS = {"edit": "You edited", "response": "You responded to", "ignore": "You ignored"}
LESSONS = {
    "none": ":gray-badge[Nothing to learn]",
    "pending": ":blue-badge[Learning]",
    "learned": ":green-badge[Learned]",
    "failed": ":red-badge[Not learned]",
    "undone": ":gray-badge[Undone]",
}


def show_timeline(assistant: Assistant) -> None:
    changes = PreferencesView(assistant).changes()
    if not changes:
        st.info("Nothing has changed yet. Edit a draft, move a mail, or tell Steward about yourself in Chat.")
        return
    st.caption("Every change to a preference, newest first, with what caused it.")
    place, shown = paged(changes, "timeline")
    with place:
        for preference, number in shown:
            _show_change(assistant, preference, number)


def _show_change(assistant: Assistant, preference: Preference, number: int) -> None:
    after, before = preference.history[number], preference.history[number - 1] if number else None
    with card(f"change-{preference.id}-{number}"):
        with st.container(gap=None):
            st.html(
                _difference(before.text if before and not before.retired else "", "" if after.retired else after.text)
            )
            facts = [TOPICS[preference.topic], when(assistant, after.at), plain(after.origin.summary)]
            st.caption(f"{_kind_of_change(before, after)} {' · '.join(facts)}")
        mail_link(assistant, after.origin.mail_id)


def _kind_of_change(before: Revision | None, after: Revision) -> str:
    if after.retired:
        return ":red-badge[Removed]"
    if not before:
        return ":green-badge[Added]"
    return ":violet-badge[Restored]" if before.retired else ":blue-badge[Revised]"


def _difference(before: str, after: str) -> str:
    old, new, parts = re.findall(r"\S+", before), re.findall(r"\S+", after), []
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        removed, added = escape(" ".join(old[old_start:old_end])), escape(" ".join(new[new_start:new_end]))
        parts += [added] if kind == "equal" else [removed and f"<del>{removed}</del>", added and f"<ins>{added}</ins>"]
    return f'<div class="difference">{" ".join(filter(None, parts))}</div>'


def show_corrections(assistant: Assistant) -> None:
    corrections = LessonsView(assistant).corrections()
    if not corrections:
        st.info("No corrections yet. Move a mail in the Inbox, or edit or ignore a draft in Approvals.")
        return
    st.caption("Every correction that you made, and what Steward learned from it.")
    place, shown = paged(corrections[::-1], "corrections")
    with place:
        for decision in shown:
            with card(f"correction-{decision.id}"):
                _show_correction(assistant, decision)


def _show_correction(assistant: Assistant, decision: Decision) -> None:
    if decision.answer == "move":
        deed = f"You moved a mail from {decision.proposed.get('classification')} to {decision.moved_to}"
    else:
        deed = f"{DEEDS[decision.answer]} {THINGS.get(decision.action, 'an action')}"
    deed += f": “{decision.feedback[:300]}”" if decision.feedback else ""
    state = "none" if decision.lesson == "learned" and not decision.learned else decision.lesson
    badge = ":gray-badge[Just this once]" if decision.just_once else LESSONS[state]
    facts = [when(assistant, decision.at), *map(plain, filter(None, [*decision.learned, decision.error]))]
    if decision.not_applied:
        facts.append(f"Not understood, so not applied: “{plain(decision.not_applied)}”")
    text_beside_buttons(deed, f"{badge} {' · '.join(facts)}")
    mail_link(assistant, decision.mail_id)
    if state == "learned":
        action("Undo", "undo", decision.id, LessonsView(assistant).undo, decision.id)
    elif state == "failed":
        action("Retry", "refresh", decision.id, LessonsView(assistant).retry, decision.id)
