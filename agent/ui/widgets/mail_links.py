"""Links to the mail that an answer or a draft rests on. A mail is looked up as the page is drawn."""

from collections.abc import Iterable

import streamlit as st

from agent.mail.archive.passages import source_of
from agent.ui.widgets.text import plain
from agent.wiring import AppContext


def link_to_mails(context: AppContext, ids: Iterable[str]) -> None:
    with st.container(gap=None):
        for mail in filter(None, map(context.archive.get, ids)):
            label = plain(source_of(context, mail))
            st.page_link("pages/inbox.py", label=label, icon=":material/mail:", query_params={"mail": mail.id})
