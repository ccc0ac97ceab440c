"""The Memory page's preferences by topic, to add, edit, delete and restore."""

import re

import streamlit as st

from agent.assistant import Assistant
from agent.context import Context
from agent.errors import InputError
from agent.mail.triage.rules import rules_of
from agent.memory.preferences import MAX_TEXT, Origin, Preference, Proposal
from agent.memory.rules import Topic
from agent.storage.records import new_id
from agent.ui.memory.rule_form import open_rule_form, show_matches
from agent.ui.memory.widgets import TOPICS, action, card, forget_button, paged, text_beside_buttons, when
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain

EXAMPLES: dict[Topic, str] = {
    "triage": "Ignore everything from shop.example",
    "response": "Keep replies short and casual",
    "calendar": "No meetings before 10am",
    "background": "My manager is Dana",
    "dining": "I am vegetarian",
}
SCOPED = ("response", "calendar")  # a triage rule names its senders in its own words
SCOPE = re.compile(r"(?:[^@\s]*@)?[\w-]+(?:\.[\w-]+)+")


def show_preferences(assistant: Assistant) -> None:
    table = assistant.context.preferences.table
    topics: list[Topic] = list(TOPICS)
    topic: Topic = st.segmented_control(
        "Topic",
        topics,
        default=_latest_topic(table.all()),
        format_func=TOPICS.__getitem__,
        required=True,
        key="memory_topic",
        label_visibility="collapsed",
    )
    _add_form(assistant.context, topic)
    held = sorted((p for p in table.all() if p.topic == topic), key=lambda p: (not p.is_default, p.history[-1].at))
    current = [p for p in reversed(held) if not p.is_default and not p.retired] + [p for p in held if p.is_default]
    if not current:
        st.caption("Nothing here yet. Add a preference above.")
    place, shown = paged(current, topic)
    with place:
        for preference in shown:
            _show_preference(assistant, preference)
    if retired := [p for p in reversed(held) if p.retired]:
        st.markdown("**Deleted or replaced**")
        place, shown = paged(retired, f"retired-{topic}", 5)
        with place:
            for preference in shown:
                _show_preference(assistant, preference)


def save_preference(context: Context, topic: Topic, text: str, scope: str = "", replaces: str = "") -> bool:
    """Store the owner's words, with a structured rule where one fits. Returns whether anything changed."""
    scope = scope.strip().lower()
    if scope and not SCOPE.fullmatch(scope):
        raise InputError("Give one address, such as dana@example.com, or one domain, such as example.com.")
    scope = f"@{scope}" if scope and "@" not in scope else scope
    if not 0 < len(text := " ".join(text.split())) <= MAX_TEXT:
        raise InputError(f"Write the preference in 1 to {MAX_TEXT} characters.")
    if topic in ("background", "dining"):
        first, *more = context.engine.read_facts(context, text) or [Proposal(topic=topic, text=text)]
    elif topic == "triage" and replaces.startswith("default-"):  # it guides the engine, and fits no form
        first, more = Proposal(topic=topic, text=text), []
    else:
        first, *more = context.engine.read_preference(context, topic, text)
    if replaces:
        first = first.model_copy(update={"replaces": replaces, "topic": topic})
    origin = Origin(summary=f"You {'edited' if replaces else 'added'} it on the Memory page", lesson_id=new_id())
    proposals = [it.model_copy(update={"scope": it.scope or scope}) for it in (first, *more)]
    changed = [context.preferences.learn(proposal, origin) for proposal in proposals]
    return any(changed)


def _latest_topic(preferences: list[Preference]) -> Topic:
    """The page opens on what was learned last, and then stays where the owner puts it."""
    learned = sorted((p for p in preferences if not p.is_default), key=lambda p: p.history[-1].at)
    return st.session_state.setdefault("memory_first_topic", learned[-1].topic if learned else "triage")


def _add_form(context: Context, topic: Topic) -> None:
    form = st.form(f"add-{topic}", clear_on_submit=True, border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        hint = f"In your own words, such as “{EXAMPLES[topic]}”"
        text = st.text_input("Add a preference", placeholder=hint, max_chars=MAX_TEXT)
        scope = st.text_input("Only for", placeholder="Address or domain", width=220) if topic in SCOPED else ""
        submitted = st.form_submit_button("Add", icon=":material/add:", type="primary")
    if submitted:
        with errors_shown():
            if topic == "triage":  # the words only fill in the form
                read = context.engine.read_preference(context, topic, text) if text.strip() else []
                open_rule_form(context, text.strip(), [it.rule for it in read if it.rule])
            else:
                is_new = save_preference(context, topic, text, scope)
                st.toast("Saved." if is_new else "Steward already has that preference.")


def _show_preference(assistant: Assistant, preference: Preference) -> None:
    preferences, id, latest = assistant.context.preferences, preference.id, preference.history[-1]
    with card(id):
        source = "" if preference.is_default else f"{plain(latest.origin.summary)} · {when(assistant, latest.at)}"
        rules = [] if preference.retired else rules_of(assistant.context, preference)
        with st.container(gap=None):
            text_beside_buttons(preference.text, " ".join([*_badges(assistant.context, preference), source]))
            if rules:
                show_matches(assistant.context, rules)
        with st.container(horizontal=True, width="content"):
            if preference.retired:
                action("Restore", "history", id, preferences.restore, id, Origin(summary="You restored it"))
            else:
                # A correction works by likeness to its mail, so new words would not change what it does.
                if not preference.example and st.button("Edit", f"edit-{id}", icon=":material/edit:", type="tertiary"):
                    if preference.topic == "triage" and not id.startswith("default-"):
                        open_rule_form(assistant.context, preference.text, rules, id)
                    else:
                        _edit(assistant.context, preference)
                action("Delete", "delete", id, preferences.retire, id, Origin(summary="You deleted it"))
            if not preference.is_default:
                forget_button(assistant, id, preference.text)


def _badges(context: Context, preference: Preference) -> list[str]:
    if preference.is_default:
        return [":gray-badge[Default]"]
    badges = [f":blue-badge[For {plain(preference.scope)}]"] if preference.scope else []
    return badges if preference.retired else [*filter(None, [effect_badge(context, preference)]), *badges]


def effect_badge(context: Context, preference: Preference) -> str:
    """What becomes of a preference on the engine in use. "Enforced" means that code applies it."""
    if preference.example:
        return ":violet-badge[Correction: applies to similar mail]"
    rule = next(iter(rules_of(context, preference)), None) if preference.topic == "triage" else preference.rule
    is_left_to_model = context.model and preference.topic == "response" and not (rule and rule.name == "avoid_phrase")
    if rule and not is_left_to_model:
        name = rule.name.replace("classification", "sort as").replace("_", " ")
        effect = (
            "never ignore" if rule.mails and rule.mails.never_ignore else f"{name}: {plain(rule.value[:40]) or 'none'}"
        )
        return f":green-badge[Enforced · {effect}]"
    if preference.topic == "background":
        return ""
    if preference.topic == "triage" and preference.id.startswith("default-"):
        return ":gray-badge[Edited default]"
    if context.model and not (preference.topic == "triage" and context.settings.builtin_triage):
        return ":gray-badge[Given to the model, not enforced]"
    return ":orange-badge[Kept word for word: only a language model can apply it]"


@st.dialog("Edit preference")
def _edit(context: Context, preference: Preference) -> None:
    with st.form("edit", border=False):
        text = st.text_area("Preference", preference.text, max_chars=MAX_TEXT, label_visibility="collapsed")
        if st.form_submit_button("Save", type="primary"):
            with errors_shown():
                if text != preference.text:
                    scope = preference.scope if preference.topic in SCOPED else ""
                    save_preference(context, preference.topic, text, scope, preference.id)
                st.rerun()
