"""The Memory page's preferences by topic, to add, edit, delete and restore."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from agent.assistant import Assistant
from agent.dining.tastes import SENTENCES as TASTES
from agent.errors import InputError
from agent.mail.triage.rules import rules_of
from agent.memory.preferences import MAX_TEXT, Origin, Preference, Proposal
from agent.memory.rules import Rule, Tastes, Topic
from agent.storage.records import new_id
from agent.ui.memory.habit_form import SETTINGS, edit_habit, read_scope, show_habit_form
from agent.ui.memory.rule_form import open_rule_form, show_matches
from agent.ui.memory.widgets import TOPICS, action, card, forget_button, paged, text_beside_buttons, when
from agent.ui.restaurants.tastes_form import open_tastes_form, show_tastes_form
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain
from agent.wiring import AppContext

EXAMPLES: dict[Topic, str] = {
    "triage": "Ignore everything from shop.example",
    "response": "Keep replies short and casual",
    "calendar": "No meetings before 10am",
    "background": "My manager is Dana",
    "dining": "I am vegetarian",
}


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
    _add_controls(assistant.context, topic)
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


def save_preference(context: AppContext, topic: Topic, text: str, scope: str = "", replaces: str = "") -> bool:
    """Store the owner's words, with a structured rule where one fits. Returns whether anything changed."""
    scope = read_scope(scope)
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


def _reads_words(context: AppContext, topic: Topic) -> bool:
    """Whether a language model reads what is typed on this topic."""
    return bool(context.model) and not (topic == "triage" and context.settings.builtin_triage)


def _add_controls(context: AppContext, topic: Topic) -> None:
    if topic == "background" or _reads_words(context, topic):
        _words_form(context, topic)
    if topic == "triage" and st.button("Add a sorting rule", icon=":material/add:"):
        open_rule_form(context, "", [])
    elif topic in SETTINGS:
        show_habit_form(context.preferences, topic)
    elif topic == "dining":
        show_tastes_form(context.preferences, context.preferences.typed(Tastes))


def _words_form(context: AppContext, topic: Topic) -> None:
    form = st.form(f"add-{topic}", clear_on_submit=True, border=False)
    with form.container(horizontal=True, vertical_alignment="bottom"):
        hint = f"In your own words, such as “{EXAMPLES[topic]}”"
        label = "Add a fact" if topic == "background" else "Add a preference"
        text = st.text_input(label, placeholder=hint, max_chars=MAX_TEXT)
        scope = st.text_input("Only for", placeholder="Address or domain", width=220) if topic in SETTINGS else ""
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
                edit = _editor(assistant.context, preference, rules)
                if edit and st.button("Edit", f"edit-{id}", icon=":material/edit:", type="tertiary"):
                    edit()
                action("Delete", "delete", id, preferences.retire, id, Origin(summary="You deleted it"))
            if not preference.is_default:
                forget_button(assistant, id, preference.text)


def _editor(context: AppContext, preference: Preference, rules: list[Rule]) -> Callable[[], None] | None:
    """What Edit opens: a form if one fits, and a box for words only where new words would have an effect."""
    topic, name, preferences = preference.topic, preference.rule and preference.rule.name, context.preferences
    if preference.example:  # a correction works by likeness to its mail
        return None
    if topic == "triage" and not preference.id.startswith("default-"):
        return partial(open_rule_form, context, preference.text, rules, preference.id)
    if name in SETTINGS.get(topic, ()):
        return partial(edit_habit, preferences, preference)
    if name in TASTES:
        return partial(open_tastes_form, preferences, preferences.typed(Tastes))
    return partial(_edit, context, preference) if topic == "background" or _reads_words(context, topic) else None


def _badges(context: AppContext, preference: Preference) -> list[str]:
    if preference.is_default:
        return [":gray-badge[Default]"]
    badges = [f":blue-badge[For {plain(preference.scope)}]"] if preference.scope else []
    return badges if preference.retired else [*filter(None, [effect_badge(context, preference)]), *badges]


def effect_badge(context: AppContext, preference: Preference) -> str:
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
    if _reads_words(context, preference.topic):
        return ":gray-badge[Given to the model, not enforced]"
    return ":orange-badge[Kept word for word: only a language model can apply it]"


@st.dialog("Edit preference")
def _edit(context: AppContext, preference: Preference) -> None:
    with st.form("edit", border=False):
        text = st.text_area("Preference", preference.text, max_chars=MAX_TEXT, label_visibility="collapsed")
        if st.form_submit_button("Save", type="primary"):
            with errors_shown():
                if text != preference.text:
                    scope = preference.scope if preference.topic in SETTINGS else ""
                    save_preference(context, preference.topic, text, scope, preference.id)
                st.rerun()
