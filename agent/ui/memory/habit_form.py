"""The form of a reply style or a meeting habit: one setting, its value, and whom it is for."""

from datetime import time

import streamlit as st

from agent.dining.wishes import DAYS
from agent.memory.preferences import Preference
from agent.memory.rules import OWN_NAME, Topic
from agent.ui.shell.session import errors_shown
from agent.views.preferences import PreferencesView

SETTINGS: dict[Topic, dict[str, str]] = {
    "response": {
        "length": "Length",
        "tone": "Tone",
        "greeting": "Greeting",
        "sign_off": "Sign-off",
        "add_phrase": "Always say",
        "avoid_phrase": "Never say",
    },
    "calendar": {
        "minutes": "Usual length in minutes",
        "earliest": "Earliest start",
        "latest": "Latest end",
        "avoid_day": "Day without meetings",
        "title": "Title of invitations",
        "title_words": "Most words in a title",
    },
}
CHOICES = {"length": ("short", "normal", "long"), "tone": ("casual", "neutral", "formal"), "avoid_day": DAYS}
NUMBERS = {"minutes": (5, 480, 30), "title_words": (1, 20, 5)}  # the least, the most and the first shown
TIMES = {"earliest": "09:00", "latest": "17:00"}
HINTS = {
    "greeting": "Such as “Hi {name},”. Leave it empty for no greeting.",
    "sign_off": f"Such as “Cheers,”. Your name follows a comma, or stands for {OWN_NAME}. Leave it empty for none.",
    "add_phrase": "These exact words are added to replies.",
    "avoid_phrase": "These exact words are kept out of replies.",
    "title": "Such as “{name}: {subject}”.",
}
MAX_VALUE = 200


def show_habit_form(view: PreferencesView, topic: Topic, old: Preference | None = None) -> None:
    """A form that adds a preference, or that changes `old`."""
    labels, rule, key = SETTINGS[topic], old and old.rule, old.id if old else topic
    with st.container(border=not old):
        with st.container(horizontal=True):
            names = [rule.name] if rule else list(labels)
            name = st.selectbox("Setting", names, format_func=labels.__getitem__, key=f"setting-{key}", width=230)
            value = _value_field(name, labels[name], rule.value if rule else None, f"{name}-{key}")
            hint = "Address or domain"
            scope = st.text_input("Only for", old.scope if old else "", 200, f"for-{key}", placeholder=hint, width=230)
        if name in HINTS:
            st.caption(HINTS[name])
        if st.button("Save" if old else "Add", f"save-{key}", type="primary"):
            with errors_shown():
                is_new = view.save_habit(name, value, scope, old)
                st.toast("Saved." if is_new else "Steward already has that preference.")
                st.rerun()


@st.dialog("Edit preference", width="medium")
def edit_habit(view: PreferencesView, preference: Preference) -> None:
    show_habit_form(view, preference.topic, preference)


def _value_field(name: str, label: str, value: str | None, key: str) -> str:
    if options := CHOICES.get(name):
        return st.selectbox(label, options, options.index(value) if value in options else 0, str.capitalize, key)
    if name in NUMBERS:
        least, most, usual = NUMBERS[name]
        return str(st.number_input(label, least, most, int(value or usual), key=key))
    if name in TIMES:
        return f"{st.time_input(label, time.fromisoformat(value or TIMES[name]), key):%H:%M}"
    if name == "sign_off":
        return st.text_area(label, value or "", "content", MAX_VALUE, key)
    return st.text_input(label, value or "", MAX_VALUE, key)
