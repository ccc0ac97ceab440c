"""The form of a sorting rule, and the mail that a rule matches."""

from uuid import uuid4

import streamlit as st

from agent.mail.triage.rules import rule_proposal
from agent.memory.preferences import Proposal
from agent.memory.rules import Classification, MailFilter, Rule
from agent.text import counted
from agent.ui.shell.session import errors_shown
from agent.views.preferences import LATEST_MAILS, PreferencesView

SHOWN = 5
NEVER_IGNORE = "Never ignore"
CHOICES: dict[str, Classification] = {
    "Respond": "respond",
    "Notify": "notify",
    "Ignore": "ignore",
    NEVER_IGNORE: "notify",
}
BLANK = Rule(name="classification", value="notify", mails=MailFilter())


def open_rule_form(view: PreferencesView, words: str, rules: list[Rule], replaces: str = "") -> None:
    _dialog(view, words, rules, replaces, uuid4().hex)


def show_matches(view: PreferencesView, rules: list[Rule]) -> None:
    found, has_older = view.matches(rules)
    among = f"among your latest {LATEST_MAILS}" if has_older else "in your inbox"
    st.caption(f"It matches {counted(len(found), 'mail') if found else 'no mail'} {among}.")
    if found:
        st.text("\n".join(" ".join(f"{it.sender_name[:40]}: {it.subject[:70]}".split()) for it in found[:SHOWN]))


@st.dialog("Sorting rule", width="medium")
def _dialog(view: PreferencesView, words: str, rules: list[Rule], replaces: str, key: str) -> None:
    if words:
        st.text(words)
        st.caption("Check that the form says what you meant." if rules else "No rule was found. Fill in the form.")
    forms = [_form(view, rule, f"{key}-{number}") for number, rule in enumerate(rules or [BLANK])]
    with st.container(horizontal=True):
        save = st.button("Save rule", type="primary")
        as_words = bool(words and view.has_model) and st.button("Leave it to the model", help="Keeps only your words.")
    if save or as_words:
        with errors_shown():
            is_as_read = len(rules) == 1 and forms == [(rules[0].value, rules[0].mails)]
            proposals = [] if as_words else [rule_proposal(*form, words if is_as_read else "") for form in forms]
            view.save(proposals or [Proposal(topic="triage", text=words)], replaces)
            st.rerun()


def _form(view: PreferencesView, rule: Rule, key: str) -> tuple[Classification, MailFilter]:
    def field(label: str, value: str, hint: str) -> str:
        return st.text_input(label, value, 600, f"{label}-{key}", placeholder=f"{hint}, separated by commas").strip()

    given = rule.mails or MailFilter()
    with st.container(border=True):
        senders = field("From", given.senders, "Names, addresses or domains")
        topics = field("About", given.topics, "Words in the mail")
        unless = field("Except", given.unless, "Senders or words")
        default = NEVER_IGNORE if given.never_ignore else rule.value.title()
        choice = st.segmented_control("Sort as", list(CHOICES), default=default, required=True, key=f"class-{key}")
        mails = MailFilter(senders=senders, topics=topics, unless=unless, never_ignore=choice == NEVER_IGNORE)
        if choice == "Ignore" and topics and not senders:
            st.caption("Mail on this topic that seems to wait for your answer is still shown to you.")
        if senders or topics:
            show_matches(view, [rule.model_copy(update={"mails": mails})])
    return CHOICES[choice], mails
