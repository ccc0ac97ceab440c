"""The forms of the Settings page."""

from typing import Any
from zoneinfo import available_timezones

import streamlit as st

from agent.assistant import Assistant
from agent.mail.edits import saved_edits
from agent.mail.threads import has_draft
from agent.runtime.visitors import Visitor
from agent.settings import WEEKDAYS
from agent.ui.shell.session import errors_shown
from agent.ui.widgets.text import plain

ZONES = sorted(available_timezones())
PROVIDERS = {"": "None", "gmail": "Gmail", "fastmail": "Fastmail", "icloud": "iCloud"}
DELIVERIES = {"outbox": "Keep in the local outbox", "drafts": "Save to Drafts", "send": "Send"}
UNCHANGED = "Unchanged, unless the address changes"


def owner_form(visitor: Visitor) -> None:
    settings = visitor.assistant.context.settings
    with st.form("owner"):
        st.subheader("You", anchor=False)
        owner = st.text_input("Name and address", settings.owner)
        with st.container(horizontal=True):
            zones = ZONES if settings.timezone in ZONES else [settings.timezone, *ZONES]
            zone = st.selectbox("Time zone", zones, zones.index(settings.timezone))
            city = st.text_input("City", settings.city, placeholder="For lunch and dinner venues")
        days = st.pills(
            "Working days",
            range(7),
            selection_mode="multi",
            default=settings.working_days,
            format_func=lambda day: WEEKDAYS[day][:3],
        )
        with st.container(horizontal=True):
            start, end = st.time_input("From", settings.day_start), st.time_input("Until", settings.day_end)
        _save(
            visitor,
            "you",
            owner=owner,
            timezone=zone,
            city=city,
            working_days=sorted(days),
            day_start=start,
            day_end=end,
        )


def mailbox_form(visitor: Visitor) -> None:
    settings = visitor.assistant.context.settings
    with st.form("mailbox"):
        st.subheader("Mailbox", anchor=False)
        provider = st.radio(
            "Provider", PROVIDERS, list(PROVIDERS).index(settings.mail_provider), PROVIDERS.__getitem__, horizontal=True
        )
        with st.container(horizontal=True):
            username = st.text_input("User name", settings.mail_username, placeholder="Your address")
            password = secret_field("mail_password", "App password", bool(settings.mail_password))
        delivery = st.radio(
            "When I approve",
            DELIVERIES,
            list(DELIVERIES).index(settings.delivery),
            DELIVERIES.__getitem__,
            horizontal=True,
        )
        st.caption("Samples are never really sent. For app passwords and other providers, see docs/mailbox.md.")
        _save(visitor, "mailbox", mail_provider=provider, mail_username=username, delivery=delivery, **password)


def contact_form(visitor: Visitor) -> None:
    with st.form("contact"):
        st.subheader("Restaurant sources", anchor=False)
        contact = st.text_input(
            "Contact for Wikimedia", visitor.assistant.context.settings.contact, placeholder="Your address or a URL"
        )
        st.caption(
            "Wikivoyage allows only 10 requests a minute to a program that names no contact. "
            "It is sent with each request. For Reddit, add your name there: `me@example.org; u/my_name`."
        )
        _save(visitor, "contact", contact=contact.strip())


def workspace_form(visitor: Visitor) -> None:
    settings = visitor.assistant.context.settings
    with st.container(border=True):
        st.subheader("Workspace", anchor=False)
        if settings.workspace:
            place = "PostgreSQL" if "://" in settings.workspace else plain(settings.workspace)
            st.markdown(
                f"Everything is kept in {place}. Set `STEWARD_WORKSPACE` to it in `.env`, and it opens at each start."
            )
            return
        st.caption("Mail, approvals and memory are in memory, and go when Steward stops. A workspace keeps them.")
        target = st.text_input("A new folder, or a postgresql:// URL", "~/steward")
        if st.button("Save as a workspace"):
            with errors_shown(), st.spinner("Saving…"):
                visitor.save_as_workspace(target)
                saved()


def secret_field(name: str, label: str, is_set: bool) -> dict[str, str]:
    """A stored secret is never sent to the browser, so an empty field means no change."""
    typed = st.text_input(label, type="password", placeholder=UNCHANGED if is_set else "", autocomplete="off")
    return {name: typed} if typed else {}


def _save(visitor: Visitor, key: str, **values: Any) -> None:
    if st.form_submit_button("Save", key=f"save-{key}"):
        with errors_shown():
            before = visitor.assistant.context.settings
            visitor.change(**values)
            if key == "you" and visitor.assistant.context.settings.model_dump() != before.model_dump():
                _redraft_for_free(visitor.assistant)
            saved()


def _redraft_for_free(assistant: Assistant) -> None:
    """Drafts carry the owner's name and hours. Those that the owner has edited are left alone, and so are all
    with a language model, where the owner decides which are worth the calls.
    """
    if not assistant.context.model:
        drafts = [
            mail.id
            for mail in assistant.undecided()
            if has_draft(mail) and mail.approval and not saved_edits(mail.approval)
        ]
        assistant.background.start("batch", assistant.redraft, *drafts)


def saved() -> None:
    st.session_state["settings_saved"] = True
    st.rerun()
